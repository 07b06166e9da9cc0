// Counts a host builtin's work against the run's limits.
import type { MemoryAccount } from "../system/memory-account.ts";
import { PythonException } from "./values.ts";

/** With no cap, this keeps one builtin from filling the engine's own heap, which would end the process. */
const MAX_WORKING_BYTES = 1 << 30;
const TICKS_PER_STEP = 4;

export class Meter {
  /** The steps that have been spent through this meter. */
  spent = 0;
  private held = 0;

  /** `spendSteps` is the core's. It fails, with an exception set, if the run is to be interrupted or terminated. */
  constructor(
    private readonly spendSteps: (steps: number) => number,
    private readonly account: MemoryAccount | undefined,
  ) {}

  /** Throws if the work is to stop. The core's memory may grow meanwhile, which empties every view of it. */
  spend = (steps: number): void => {
    const whole = steps > 0 ? Math.min(steps, 1 << 30) | 0 : 0;
    this.spent += whole;
    if (!this.spendSteps(whole)) throw new PythonException("SystemError", []);
  };

  /** For memory that is in use until the builtin returns. */
  hold = (bytes: number): void => {
    if (this.held + bytes > MAX_WORKING_BYTES) throw new PythonException("MemoryError", []);
    this.account?.charge(bytes);
    this.held += bytes;
  };

  /** For the compiler. */
  progress = (ticks: number, bytes: number): void => {
    this.hold(bytes);
    this.spend(ticks / TICKS_PER_STEP);
  };

  /** Runs one builtin. */
  around<Result>(work: () => Result): Result {
    const before = this.held;
    try {
      return work();
    } finally {
      if (this.held > before) this.account?.release(this.held - before);
      this.held = before;
    }
  }
}
