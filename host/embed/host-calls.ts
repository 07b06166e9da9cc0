// Calls from Python to the user's host functions.
import { Answer } from "../../assembly/system/wire.ts";
import type { MemoryAccount } from "../system/memory-account.ts";
import type { Bridge } from "./bridge.ts";
import { type Message, Reference } from "./encode.ts";
import type { Waiting } from "../system/tickets.ts";

const MAX_CAUSES = 10;
/** About what the host holds for a call that has not returned. */
const PENDING_COST = 1024;

/** What these calls need of the driver. */
export interface Waits extends Waiting {
  callFunction(reference: Reference, args: unknown[]): unknown;
}

export function isPromiseLike(value: unknown): value is PromiseLike<unknown> {
  return typeof value === "object" && typeof (value as PromiseLike<unknown> | null)?.then === "function";
}

function messageOf(thrown: unknown): string {
  try {
    const { message } = Object(thrown) as { message?: unknown };
    if (typeof message === "string") return message;
    // The text of a function would be its source.
    return typeof thrown === "function" ? "a function was thrown" : String(thrown);
  } catch {
    return "something was thrown that has no message";
  }
}

/** An answer that Python fetches later, by calling this. */
export class Later extends Reference {
  answer: Message | undefined;
  ticket = 0;
  cost = 0;
  isDropped = false;

  constructor() {
    super(undefined);
  }
}

export class HostCalls {
  constructor(
    private readonly bridge: Bridge,
    private readonly account: MemoryAccount,
    private readonly waits: Waits,
  ) {}

  private returning(value: unknown): Message {
    try {
      return this.bridge.encode([Answer.Value, value]);
    } catch (error) {
      return error instanceof TypeError ? this.bridge.encode([Answer.Failure, error.message]) : this.throwing(error);
    }
  }

  private throwing(thrown: unknown): Message {
    const chain = [thrown];
    for (let last = thrown; last instanceof Error && last.cause !== undefined && chain.length < MAX_CAUSES;) {
      if (chain.includes((last = last.cause))) break;
      chain.push(last);
    }
    return this.bridge.encode([Answer.Failure, chain.map((each) => [messageOf(each), new Reference(each, true)])]);
  }

  invoke(reference: Reference, args: unknown[], isAwaited: boolean): Message | undefined {
    if (reference instanceof Later) return this.fetch(reference);
    let answer: Message;
    try {
      const result = this.waits.callFunction(reference, args);
      if (!isAwaited && this.bridge.mailResult(result)) return undefined;
      if (isPromiseLike(result)) return this.promising(result);
      answer = this.returning(result);
    } catch (error) {
      answer = this.throwing(error);
    }
    if (!isAwaited) return answer;
    const later = new Later();
    this.keep(later, answer);
    return this.bridge.encode([Answer.Later, null, later]);
  }

  private promising(promise: PromiseLike<unknown>): Message {
    const later = new Later();
    const settle = (answer: () => Message): void => {
      if (!later.ticket) return;
      if (!later.isDropped) this.keep(later, answer());
      this.waits.tickets.end(later.ticket);
    };
    Promise.resolve(promise).then(
      (value) => settle(() => this.returning(value)),
      (error: unknown) => settle(() => this.throwing(error)),
    );
    if (this.waits.canWait && this.charge(later, PENDING_COST)) later.ticket = this.waits.tickets.begin();
    return this.bridge.encode([Answer.Later, later.ticket, later]);
  }

  private charge(later: Later, bytes: number): boolean {
    try {
      this.account.charge(bytes);
    } catch {
      // The account has stopped any call that is running.
      return false;
    }
    later.cost += bytes;
    return true;
  }

  private keep(later: Later, answer: Message): void {
    if (this.charge(later, answer.size)) later.answer = answer;
  }

  private fetch(later: Later): Message {
    const { answer } = later;
    this.dropped(later);
    return answer ?? this.throwing(new Error("the result of this call is not to be had"));
  }

  dropped(reference: Reference): void {
    if (!(reference instanceof Later) || reference.isDropped) return;
    reference.isDropped = true;
    reference.answer = undefined;
    this.account.release(reference.cost);
    this.waits.tickets.disown(reference.ticket);
  }
}
