// What one call may spend. A driver goes through these steps:
//
//   const budget = new Budget(limits, signal).enforce(runtime.core, account);
//   runtime.scheduler = (stepsTaken) => budget.check(stepsTaken);
//   ... run, pause and wait, until there is an outcome or `budget.hasFailed` ...
//   budget.finish();
//   if (budget.hasFailed) throw budget.failure;
import type { CoreExports } from "../generated/boundary.ts";
import { LimitError } from "../system/limit-error.ts";
import type { MemoryAccount } from "../system/memory-account.ts";
import { STEPS_PER_SLICE, Verdict } from "./runtime.ts";
import type { Limits } from "./types.ts";

export { LimitError, type LimitKind } from "../system/limit-error.ts";
export { MemoryAccount } from "../system/memory-account.ts";

export type { Limits };

/** The library's. A Budget itself sets no limit that it is not given. */
export const DEFAULT_LIMITS: Limits = { timeoutMs: 60_000, maxMemoryBytes: 512 << 20, maxOutputBytes: 64 << 20 };

const LIMIT_NAMES = ["timeoutMs", "maxSteps", "maxMemoryBytes", "maxOutputBytes", "maxRecursionDepth"];
const MAX_DEPTH = 0x7fffffff;
/** A step has no fixed cost, so slices start short, and are sized to take about this long. */
const SLICE_MS = 2;
const FIRST_SLICE_STEPS = 500;
const MIN_SLICE_STEPS = 4;
/** A quick pass over a table or a buffer, such as one step may make without being charged for it. */
const PASSED_BYTES_PER_MS = 50_000_000;
const TOLERABLE_OVERRUN_MS = 50;
const STEPS_WITHOUT_PAUSE = 5000;

/** Lays limits over others. A misspelt name or a bad number throws, since it would otherwise lift a limit unseen. */
export function mergeLimits(base: Limits, changes: Limits | undefined): Limits {
  if (changes === undefined) return base;
  const merged: Record<string, number> = { ...base };
  for (const [name, value] of Object.entries(changes) as [string, unknown][]) {
    if (!LIMIT_NAMES.includes(name)) throw new TypeError(`there is no limit "${name}": use ${LIMIT_NAMES.join(", ")}`);
    if (value === undefined) continue;
    if (typeof value !== "number") throw new TypeError(`limits.${name} must be a number`);
    const least = name === "maxRecursionDepth" ? 1 : 0;
    if (!(value >= least)) throw new RangeError(`limits.${name} must be at least ${least}, not ${value}`);
    merged[name] = value;
  }
  return merged;
}

export class Budget {
  /** Steps that the core has reported. */
  steps = 0;
  private outputBytes = 0;
  private deadline: number;
  private sliceSteps = FIRST_SLICE_STEPS;
  private sliceStart = performance.now();
  private clockStops = 0;
  private stoppedAt = 0;
  /** In a box, because a signal's reason can be any value. */
  private stop: { reason: unknown } | undefined;
  private core: CoreExports | undefined;
  private account: MemoryAccount | undefined;

  constructor(
    readonly limits: Limits,
    readonly signal?: AbortSignal,
  ) {
    this.deadline = this.sliceStart + (limits.timeoutMs ?? Infinity);
  }

  /** Applies the limits on memory and depth. `account` must be watching `core`. */
  enforce(core: CoreExports, account: MemoryAccount): this {
    this.core = core;
    this.account = account;
    account.setCap(this.limits.maxMemoryBytes ?? Infinity);
    account.onExcess = (error) => this.fail(error);
    account.clock = this;
    core.setRecursionCeiling(Math.min(this.limits.maxRecursionDepth ?? 0, MAX_DEPTH));
    return this;
  }

  /** For the end of the call. Nothing fails the budget after this. */
  finish(): void {
    const { account } = this;
    this.core = undefined;
    if (!account) return;
    account.onExcess = account.clock = undefined;
    if (this.hasFailed) account.leaveHeadroom();
    // The heap may have run out as well, after the first reason. That is not the next call's doing.
    account.takeHeapFailure();
    this.account = undefined;
  }

  get hasFailed(): boolean {
    if (this.stop) return true;
    const excess = this.account?.takeHeapFailure();
    if (excess) this.stop = { reason: excess };
    else if (this.signal?.aborted) this.stop = { reason: this.signal.reason };
    return this.stop !== undefined;
  }

  /** The LimitError or the signal's reason, once there is one. */
  get failure(): unknown {
    return this.hasFailed ? this.stop!.reason : undefined;
  }

  /** Ends the call. If the core is waiting for the host's answer, it runs no more Python. The first reason stands. */
  fail(reason: unknown): void {
    if (!this.hasFailed) this.stop = { reason };
    this.core?.terminate();
  }

  /** For the scheduler: how many steps to take next. `check(0)` after a wait finds out whether time is up. */
  check(stepsTaken: number): number | Verdict {
    const { maxSteps = Infinity, timeoutMs } = this.limits;
    const now = performance.now();
    const remaining = this.remainingAt(now);
    this.steps += stepsTaken;
    if (this.hasFailed) return Verdict.Terminate;
    if (this.steps > maxSteps) this.stop = { reason: new LimitError("steps", maxSteps) };
    else if (remaining <= 0) this.stop = { reason: new LimitError("time", timeoutMs!) };
    if (this.stop) return Verdict.Terminate;
    if (stepsTaken > 0) {
      const fitting = (stepsTaken * SLICE_MS) / (now - this.sliceStart);
      this.sliceSteps = Math.max(Math.min(fitting, this.sliceSteps * 4, STEPS_PER_SLICE), MIN_SLICE_STEPS) | 0;
    }
    this.sliceStart = now;
    // The last steps say nothing of the next, so the slice must end in time even if each passes over all the memory.
    const affordable = ((remaining + TOLERABLE_OVERRUN_MS) * PASSED_BYTES_PER_MS) / (this.account?.used ?? 0);
    return Math.min(this.sliceSteps, Math.ceil(affordable), Math.floor(maxSteps - this.steps)) || Verdict.Step;
  }

  /** Steps take far longer in a loop that calls the host or its disk, so that is checked by the clock. */
  endSliceIfLong(now = performance.now()): void {
    if (now - this.sliceStart > SLICE_MS) this.core?.expireFuel();
  }

  /** The core takes some steps unasked on its way to a pause, which near the limit would move the point of the stop. */
  get mayPause(): boolean {
    return (this.limits.maxSteps ?? Infinity) - this.steps > STEPS_WITHOUT_PAUSE;
  }

  /** Gives how many of the bytes may be written. If that is not all of them, the call has failed. */
  chargeOutput(bytes: number): number {
    const { maxOutputBytes = Infinity } = this.limits;
    const allowed = this.hasFailed ? 0 : Math.min(bytes, Math.floor(maxOutputBytes - this.outputBytes));
    this.outputBytes += allowed;
    if (allowed < bytes) this.fail(new LimitError("output", maxOutputBytes));
    return allowed;
  }

  get remainingMilliseconds(): number {
    return Math.max(this.remainingAt(performance.now()), 0);
  }

  /** When `check` last read the clock. */
  get checkedAt(): number {
    return this.sliceStart;
  }

  /** Gives back time that has passed in the host. */
  excuse(milliseconds: number): void {
    this.deadline += milliseconds;
    this.sliceStart += milliseconds;
  }

  /** For a wait that is the host's doing, and so does not count. Stops may nest. */
  stopClock(): void {
    if (!this.clockStops++) this.stoppedAt = performance.now();
  }

  startClock(): void {
    if (!--this.clockStops) this.excuse(performance.now() - this.stoppedAt);
  }

  async whileWaitingForHost<T>(wait: PromiseLike<T>): Promise<T> {
    this.stopClock();
    try {
      return await wait;
    } finally {
      this.startClock();
    }
  }

  private remainingAt(now: number): number {
    return this.deadline - (this.clockStops ? this.stoppedAt : now);
  }
}
