// The asynchronous calls that wait for their turn in an interpreter.
import type { Call } from "./calls.ts";
import type { Surroundings } from "./surroundings.ts";

export class CallQueue {
  private readonly calls = new Set<Call>();
  private isServing = false;

  constructor(
    private readonly surroundings: Surroundings,
    private readonly isBusy: () => boolean,
    private readonly begin: (call: Call) => unknown,
  ) {}

  get size(): number {
    return this.calls.size;
  }

  /** The call leaves the queue again if its signal fires. */
  add(call: Call): Promise<unknown> {
    const signal = call.settings?.signal;
    this.calls.add(call);
    const promise = call.promise();
    if (!signal) return promise;
    const withdraw = (): void => void (this.calls.delete(call) && call.reject(signal.reason));
    signal.addEventListener("abort", withdraw);
    return promise.finally(() => signal.removeEventListener("abort", withdraw));
  }

  /** The next starts after whatever awaited the last one has had the chance to look at the interpreter. */
  serve(): void {
    if (this.isServing || !this.calls.size) return;
    this.isServing = true;
    this.surroundings.nextTurn(() => {
      this.isServing = false;
      const [call] = this.calls;
      if (!call || this.isBusy()) return;
      this.calls.delete(call);
      call.settle(() => this.begin(call));
      if (!this.isBusy()) this.serve();
    });
  }

  rejectAll(makeReason: () => unknown): void {
    for (const call of this.calls) call.reject(makeReason());
    this.calls.clear();
  }
}
