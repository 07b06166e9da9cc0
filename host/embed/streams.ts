// The standard streams of an embedded interpreter.
import { SystemError } from "../system/errors.ts";
import { FileMode, type FileStatus, type OpenFile, Pending } from "../system/platform.ts";
import { Unseekable } from "../system/unseekable.ts";
import type { InputCallback, OutputCallback, Streams } from "./types.ts";

/** The most of a write that is taken at once, so that limits are checked during a long one. */
const LARGEST_WRITE = 16384;
const SHORT_WRITE = 32;
const NOTHING = new Uint8Array(0);

/** What the streams need of the call that is running. */
export interface StreamOwner {
  /** Gives how many of the bytes may be written. */
  chargeOutput(size: number): number;
  /** Runs one of the user's callbacks. If that throws, so does the call. */
  deliver(callback: OutputCallback, text: string): void;
  /** Asks for a line. Gives a ticket if it will come later. */
  askForLine(callback: InputCallback, prompt: string, take: (line: unknown) => void): number;
}

abstract class Stream extends Unseekable implements OpenFile {
  read(_target: Uint8Array): number {
    throw new SystemError("EBADF");
  }

  write(_source: Uint8Array): number {
    throw new SystemError("EBADF");
  }

  status(): FileStatus {
    const mode = BigInt(FileMode.Pipe | 0o600);
    return { mode, ino: 0n, dev: 1n, nlink: 1n, uid: 0n, gid: 0n, size: 0n, atimeNs: 0n, mtimeNs: 0n, ctimeNs: 0n };
  }

  close(): void {}
}

export class Output extends Stream {
  /** The start of a line. */
  private unfinished = "";
  /** Only while it may hold part of a character. */
  private decoder: TextDecoder | undefined;

  constructor(
    private readonly owner: StreamOwner,
    public callback: OutputCallback,
  ) {
    super();
  }

  private decode(bytes: Uint8Array, size: number): string {
    if (size <= SHORT_WRITE && !this.decoder) {
      let text = "";
      for (let index = 0; index < size && bytes[index] < 0x80; index++) text += String.fromCharCode(bytes[index]);
      if (text.length === size) return text;
    }
    const isWhole = bytes[size - 1] < 0x80;
    if (isWhole && !this.decoder) return wholeText.decode(bytes.subarray(0, size));
    const decoder = this.decoder ?? new TextDecoder("utf-8", { ignoreBOM: true });
    this.decoder = isWhole ? undefined : decoder;
    return decoder.decode(bytes.subarray(0, size), { stream: true });
  }

  override write(source: Uint8Array): number {
    const size = Math.min(source.length, LARGEST_WRITE);
    const text = this.decode(source, this.owner.chargeOutput(size));
    let start = 0;
    for (let end; (end = text.indexOf("\n", start) + 1); start = end) {
      const line = this.takeUnfinished() + text.slice(start, end);
      this.owner.deliver(this.callback, line);
    }
    this.unfinished += text.slice(start);
    return size;
  }

  private takeUnfinished(): string {
    const text = this.unfinished;
    this.unfinished = "";
    return text;
  }

  flush(): void {
    if (this.unfinished) this.owner.deliver(this.callback, this.takeUnfinished());
  }

  /** For the end of a call. Half a character is dropped, as a limit can leave one. */
  finish(): void {
    this.decoder = undefined;
    this.flush();
  }
}

const wholeText = new TextDecoder("utf-8", { ignoreBOM: true });

/** Where input comes from, and what is left of it. */
class InputSource {
  readonly callback: InputCallback | undefined;
  unread: Uint8Array;
  /** The callback has said that there is no more. That holds for one read, as on a terminal. */
  hasEnded = false;
  /** While a line is on its way. */
  ticket = 0;

  constructor(given: string | InputCallback | null | undefined) {
    this.callback = typeof given === "function" ? given : undefined;
    this.unread = typeof given === "string" ? new TextEncoder().encode(given) : NOTHING;
  }

  take = (line: unknown): void => {
    this.ticket = 0;
    this.hasEnded = line === null || line === undefined;
    if (typeof line === "string") this.unread = new TextEncoder().encode(line.endsWith("\n") ? line : `${line}\n`);
    else if (!this.hasEnded)
      throw new TypeError(`stdin must give a string or null, not a value of type ${typeof line}`);
  };
}

export class Input extends Stream {
  /** What `input` was last given, if the callback is to show it. */
  prompt = "";

  constructor(
    private readonly owner: StreamOwner,
    public source: InputSource,
  ) {
    super();
  }

  override read(target: Uint8Array): number {
    const { source, prompt } = this;
    this.prompt = "";
    if (source.callback && !source.unread.length && !source.hasEnded) {
      source.ticket ||= this.owner.askForLine(source.callback, prompt, source.take);
      if (source.ticket) throw new Pending(source.ticket);
    }
    source.hasEnded = false;
    const part = source.unread.subarray(0, target.length);
    source.unread = source.unread.subarray(part.length);
    target.set(part);
    return part.length;
  }
}

/** The three streams, which lead to the interpreter's callbacks unless the present call has its own. */
export class StandardStreams {
  readonly files: [Input, Output, Output];
  private readonly lastingInput: InputSource;

  constructor(
    owner: StreamOwner,
    readonly lasting: Streams & Required<Pick<Streams, "stdout" | "stderr">>,
  ) {
    this.lastingInput = new InputSource(lasting.stdin);
    this.files = [
      new Input(owner, this.lastingInput),
      new Output(owner, lasting.stdout),
      new Output(owner, lasting.stderr),
    ];
  }

  /** For the start of a call. It gives something if Python has to be told that its input has changed. */
  select(own: Streams | undefined): { isLasting: boolean } | undefined {
    const { files, lasting, lastingInput } = this;
    files[1].callback = own?.stdout ?? lasting.stdout;
    files[2].callback = own?.stderr ?? lasting.stderr;
    const source = own?.stdin === undefined ? lastingInput : new InputSource(own.stdin);
    if (source === files[0].source) return undefined;
    files[0].source = source;
    return { isLasting: source === lastingInput };
  }

  /** Whether the callback for input will show the prompt. */
  offerPrompt(prompt: string): boolean {
    const [input] = this.files;
    if (input.source.callback) input.prompt = prompt;
    return input.source.callback !== undefined;
  }

  flush(): void {
    this.files[1].flush();
    this.files[2].flush();
  }

  finish(): void {
    this.files[0].prompt = "";
    this.files[1].finish();
    this.files[2].finish();
  }

  /** After a termination, which has ended whatever waited for a line. */
  forgetWaits(): void {
    this.lastingInput.ticket = 0;
    this.lastingInput.hasEnded = false;
  }
}
