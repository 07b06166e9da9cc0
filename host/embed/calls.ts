// One call into Python: what it asks, and what has come of it.
import { Answer } from "../../assembly/system/wire.ts";
import type { Message } from "./encode.ts";
import { type Description, errorFrom, simpleError } from "./errors.ts";
import type { CallSettings } from "./types.ts";

export const enum Manner {
  /** It returns its result, and cannot wait for a promise. */
  Synchronous,
  /** It returns a promise. */
  Asynchronous,
  /** It returns its result if it never has to wait, and otherwise a promise. */
  Either,
}

let lastSerial = 0;

export function nextSerial(): number {
  return (lastSerial = (lastSerial % 0x3fffffff) + 1);
}

export class Call {
  /** Python has said all that it will. */
  isAnswered = false;
  private kind: Answer | undefined = undefined;
  private payload: unknown = undefined;
  private traceback: unknown = undefined;
  private settlers: { resolve(value: unknown): void; reject(reason: unknown): void } | undefined = undefined;

  constructor(
    /** A call from the mailbox has none. */
    readonly message: Message | undefined,
    readonly manner: Manner,
    readonly settings?: CallSettings,
    readonly serial = nextSerial(),
  ) {}

  /** The script's own part is over, and only the formatting of its traceback may be left. */
  get hasRaised(): boolean {
    return this.kind === Answer.Failure && Array.isArray(this.payload);
  }

  get isPromised(): boolean {
    return this.settlers !== undefined;
  }

  note(kind: Answer, payload: unknown): void {
    this.isAnswered = kind !== Answer.Failure;
    if (kind === Answer.Traceback) this.traceback = payload;
    else {
      this.kind = kind;
      this.payload = payload;
    }
  }

  /** Gives the result, or throws the script's error. */
  result(): unknown {
    const { kind, payload } = this;
    if (kind === Answer.Value) return payload;
    if (Array.isArray(payload)) throw errorFrom(payload as Description[], this.traceback);
    // It takes a full stack to keep Python from saying anything.
    const type = typeof payload === "string" ? payload : "RecursionError";
    throw simpleError(type, type === "RecursionError" ? "maximum recursion depth exceeded" : "(no description)");
  }

  promise(): Promise<unknown> {
    return new Promise((resolve, reject) => (this.settlers = { resolve, reject }));
  }

  /** Settles the promise with what `outcome` gives or throws. */
  settle(outcome: () => unknown): void {
    try {
      this.settlers?.resolve(outcome());
    } catch (error) {
      this.reject(error);
    }
  }

  reject(reason: unknown): void {
    this.settlers?.reject(reason);
  }
}
