// What crosses between one interpreter and its user: messages, and the things that each side holds of the other's.
import { Mail, MailboxSize, WireTag } from "../../assembly/system/wire.ts";
import type { CoreExports, CoreImports } from "../generated/boundary.ts";
import type { MemoryAccount } from "../system/memory-account.ts";
import { Decoder, type Foreign } from "./decode.ts";
import { Message, type Reference } from "./encode.ts";
import { Mailbox } from "./mailbox.ts";
import type { PythonFunction, PythonHandle } from "./types.ts";

/** An engine without `using` has no such symbol, and compilers then look for this one. */
export const DISPOSE: typeof Symbol.dispose = (Symbol.dispose ?? Symbol.for("Symbol.dispose")) as never;

export type BridgeImports = Pick<
  CoreImports,
  "takeMessage" | "adoptReference" | "dropReference" | "receiveMessage" | "invokeReference"
>;

export interface BridgeOwner {
  /** Python calls one of the host's functions. Without a message, the result is in the mailbox. */
  invoke(reference: Reference, args: unknown[], isAwaited: boolean): Message | undefined;
  /** Python answers one of the host's calls. */
  answer(serial: number, kind: number, payload: unknown): void;
  dropped(reference: Reference): void;
  callPython(callable: PythonFunction, args: unknown[]): unknown;
}

interface Claim {
  bridge: Bridge;
  /** 0 once it has been released. */
  number: number;
}

/** About what the host holds for a handle. */
const HANDLE_COST = 512;
const NOTHING: unknown[] = [];
const claims = new WeakMap<object, Claim>();

function release(handle: object): void {
  const claim = claims.get(handle);
  claim?.bridge.release(claim);
}

export class Handle implements PythonHandle {
  constructor(readonly type: string) {}

  dispose(): void {
    release(this);
  }

  declare [Symbol.dispose]: () => void;
}
Handle.prototype[DISPOSE] = Handle.prototype.dispose;

export class Bridge implements BridgeImports, Foreign {
  /** What Python holds, by number. */
  readonly references = new Map<number, Reference>();
  lastReference = 0;
  liveHandles = 0;
  private core: CoreExports | undefined;
  private mailbox: Mailbox | undefined;
  /** The last that was put in the mailbox, which the core still has. */
  private lastName: string | undefined;
  private bytes: Uint8Array = new Uint8Array(0);
  private readonly decoder = new Decoder(this);
  private outgoing: Message | undefined;
  private offered: Reference[] = [];
  private received: unknown[] | undefined;
  private registry: FinalizationRegistry<Claim> | undefined;

  constructor(
    private readonly owner: BridgeOwner,
    private readonly account: MemoryAccount,
  ) {}

  connect(core: CoreExports | undefined): void {
    this.core = core;
    this.mailbox = core && new Mailbox(core);
    if (core) return;
    this.decoder.forgetMemory();
    this.bytes = new Uint8Array(0);
    this.references.clear();
    this.outgoing = this.received = this.registry = undefined;
  }

  /** A view has no length once its memory has grown. */
  private get memory(): Uint8Array {
    return this.bytes.length ? this.bytes : (this.bytes = new Uint8Array(this.core!.memory.buffer));
  }

  private readonly handleOf = (value: object): number | undefined => {
    const claim = claims.get(value);
    // Another interpreter's function is a JavaScript function like any other.
    if (!claim || (claim.bridge !== this && typeof value === "function")) return undefined;
    if (claim.bridge !== this) throw new TypeError("this Python object belongs to another interpreter");
    if (!claim.number) throw new TypeError("this Python object has been released");
    return claim.number;
  };

  encode(head: unknown[], rest: unknown[] = NOTHING): Message {
    return Message.of(head, rest, this.handleOf);
  }

  /** Puts a call in the mailbox, if it fits. The core must then be given it. */
  mailCall(target: string | object, args: unknown[]): boolean {
    if (args.length >= MailboxSize.Slots) return false;
    const mailbox = this.mailbox!.open();
    for (let index = 0; index < args.length; index++) if (!mailbox.put(index + 1, args[index])) return false;
    if (typeof target !== "string") {
      const handle = this.handleOf(target);
      if (handle) mailbox.putDouble(0, WireTag.Handle, handle);
      return handle !== undefined;
    }
    if (!mailbox.put(0, target === this.lastName ? null : target)) return false;
    this.lastName = target;
    return true;
  }

  /** After a quick call that has failed, perhaps before it had read the name. */
  forgetName(): void {
    this.lastName = undefined;
  }

  mailResult(result: unknown): boolean {
    return this.mailbox!.open().put(0, result);
  }

  takeMailedResult(): unknown {
    return this.mailbox!.open().get(0);
  }

  /** Makes a message the one that the core takes next, and gives its size. */
  post(message: Message): number {
    this.outgoing = message;
    return message.size;
  }

  takeMessage(address: number): void {
    this.offered = this.outgoing!.moveTo(this.memory, address >>> 0);
    this.outgoing = undefined;
  }

  adoptReference(index: number): number {
    const reference = this.offered[index];
    if (index === this.offered.length - 1) this.offered = [];
    do this.lastReference = (this.lastReference % 0x7fffffff) + 1;
    while (this.references.has(this.lastReference));
    this.references.set(this.lastReference, reference);
    return reference.isOpaque ? -this.lastReference : this.lastReference;
  }

  dropReference(number: number): void {
    const reference = this.references.get(number);
    this.references.delete(number);
    if (reference) this.owner.dropped(reference);
  }

  /** A message starts with 0 if it has the arguments for a reference, or with the negated serial number of a call. */
  receiveMessage(address: number, textAddress: number, textSize: number, firstHandle: number): number {
    try {
      const message = this.decoder.decode(this.memory, address >>> 0, textAddress >>> 0, textSize, firstHandle);
      const head = message[0] as number;
      if (!head) this.received = message.slice(1);
      else this.owner.answer(-head, message[1] as number, message[2]);
      return 1;
    } catch {
      return 0;
    }
  }

  invokeReference(number: number, count: number, isAwaited: number): number {
    try {
      const args = count < 0 ? this.received! : [];
      const mailbox = this.mailbox!.open();
      this.received = undefined;
      for (let index = 0; index < count; index++) args.push(mailbox.get(index));
      const answer = this.owner.invoke(this.references.get(number)!, args, isAwaited !== 0);
      return answer ? this.post(answer) : Mail.Answered;
    } catch {
      // There was not even the stack to describe an error.
      return 0;
    }
  }

  checkSize(bytes: number): void {
    this.account.checkCopy(bytes);
  }

  referenced(number: number): unknown {
    return this.references.get(number)?.value;
  }

  handleFor(number: number, name: string, isCallable: boolean): unknown {
    this.account.charge(HANDLE_COST);
    const handle = isCallable ? this.newFunction(name) : new Handle(name);
    const claim = { bridge: this, number };
    claims.set(handle, claim);
    this.liveHandles++;
    // Without a registry, an object that is not released by hand lasts as long as the interpreter.
    if (typeof FinalizationRegistry === "function") this.registry ??= new FinalizationRegistry(releaseClaim);
    this.registry?.register(handle, claim, claim);
    return handle;
  }

  private newFunction(name: string): PythonFunction {
    const callable = ((...args: unknown[]) => this.owner.callPython(callable, args)) as PythonFunction;
    const dispose = { value: () => release(callable) };
    return Object.defineProperties(callable, { name: { value: name }, dispose, [DISPOSE]: dispose });
  }

  /** Dropping a reference runs no Python, so this is safe at any moment. */
  release(claim: Claim): void {
    if (!claim.number) return;
    this.registry?.unregister(claim);
    this.core?.releaseHandle(claim.number);
    this.liveHandles--;
    this.account.release(HANDLE_COST);
    claim.number = 0;
  }
}

function releaseClaim(claim: Claim): void {
  claim.bridge.release(claim);
}
