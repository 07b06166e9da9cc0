// An outermost call while it is under way: its waits, and the calls that nest in it.
import type { Answer } from "../../assembly/system/wire.ts";
import type { Call, Manner } from "./calls.ts";
import type { Budget } from "./limits.ts";

/** A shorter time in the host is just the cost of a call, and counts. Otherwise a loop of calls would outlast its limit. */
const SHORTEST_EXCUSED_MS = 1;
const LONGEST_TIMER_MS = 0x7fffffff;

export class Session {
  /** The nested calls that are waiting for their answers, by serial number. */
  nested: Map<number, Call> | undefined = undefined;
  /** How many of those are threads of their own. */
  visitors = 0;
  /** For the end of the last of them. */
  visitorsTicket = 0;
  /** Ends the present wait. */
  wake: (() => void) | undefined = undefined;
  stopped: AbortController | undefined = undefined;

  constructor(
    readonly call: Call,
    readonly budget: Budget,
    public manner: Manner,
  ) {}

  /** For time that is the host's, and not the script's. */
  excuse(milliseconds: number): void {
    if (milliseconds >= SHORTEST_EXCUSED_MS) this.budget.excuse(milliseconds);
  }

  /** Until `wake` is called, or the time is up. */
  async wait(milliseconds: number, isExcused: boolean): Promise<void> {
    const began = performance.now();
    let timer: ReturnType<typeof setTimeout> | undefined;
    await new Promise<void>((resolve) => {
      this.wake = () => {
        if (isExcused) this.excuse(performance.now() - began);
        this.wake = undefined;
        resolve();
      };
      if (milliseconds < Infinity)
        timer = setTimeout(() => this.wake?.(), Math.ceil(Math.min(milliseconds, LONGEST_TIMER_MS)));
    });
    clearTimeout(timer);
  }

  /** Passes on what Python says to one of the calls. Gives whether `visitorsTicket` is now due. */
  answer(serial: number, kind: Answer, payload: unknown): boolean {
    if (this.budget.hasFailed) return false;
    const call = serial === this.call.serial ? this.call : this.nested?.get(serial);
    call?.note(kind, payload);
    if (call === this.call || !call?.isAnswered || !call.isPromised) return false;
    this.nested!.delete(serial);
    call.settle(() => call.result());
    return !--this.visitors && this.visitorsTicket !== 0;
  }

  failNested(reason: unknown): void {
    this.nested?.forEach((call) => call.reject(reason));
    this.stopped?.abort(reason);
  }
}
