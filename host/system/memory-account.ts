// One cap over all that an interpreter holds: the core's heap, its files and the host's buffers.
import { LimitError } from "./limit-error.ts";

/** The core's exports for its heap. */
export interface Heap {
  heapUsed(): number;
  setHeapLimit(bytes: number): void;
  /** Whether the heap has ended a run for want of room, since this was last asked. */
  takeHeapExcess(): number;
}

const NO_HEAP_LIMIT = 0xffffffff;
/** A stopped script's variables may still fill the cap. Later calls share this much more, so that they can run. */
const OVERDRAFT = 32 << 20;
const OVERDRAFT_SHARE = 1 / 8;
/** On the slow side, for a heap that is all small containers. */
const COLLECTED_BYTES_PER_MS = 1 << 19;
const TOLERABLE_DELAY_MS = 20;

interface Clock {
  readonly remainingMilliseconds: number;
  endSliceIfLong(): void;
}

export class MemoryAccount {
  /** Called when `charge` is about to throw. */
  onExcess: ((error: LimitError) => void) | undefined;
  /** That of the call which is under way. */
  clock: Clock | undefined;
  /** That of the call which last put off a collection. */
  private putOffBy: Clock | undefined;
  private heap: Heap | undefined;
  private hostBytes = 0;
  /** What `used` may reach: the cap, and any overdraft. */
  private ceiling: number;

  constructor(private cap = Infinity) {
    this.ceiling = cap;
  }

  /** Puts a core under the cap, once its memory has been restored. */
  watch(heap: Heap | undefined): void {
    this.heap = heap;
    this.tellHeap();
  }

  get used(): number {
    return this.hostBytes + ((this.heap?.heapUsed() ?? 0) >>> 0);
  }

  get available(): number {
    return Math.max(this.ceiling - this.used, 0);
  }

  /** For the start of a call. An overdraft shrinks as the memory is given back. */
  setCap(cap: number): void {
    if (cap === this.cap && cap === this.ceiling) return;
    this.ceiling = cap === this.cap ? Math.min(this.ceiling, this.ceilingWithOverdraft()) : cap;
    this.cap = cap;
    this.tellHeap();
  }

  /** For the end of a call that was stopped. */
  leaveHeadroom(): void {
    this.ceiling = this.ceilingWithOverdraft();
    this.tellHeap();
  }

  /** For bytes that the host is about to hold. It throws a LimitError if they do not fit. */
  charge(bytes: number): void {
    if (bytes > this.available) this.refuse();
    this.hostBytes += bytes;
    this.tellHeap();
  }

  /** Whether the call has time to look for cycles in so many bytes. What one call puts off, the next may not. */
  mayCollect(bytes: number): boolean {
    const { clock, putOffBy } = this;
    if (putOffBy !== clock) this.putOffBy = undefined;
    if (!clock || (putOffBy && putOffBy !== clock)) return true;
    if (bytes / COLLECTED_BYTES_PER_MS < clock.remainingMilliseconds + TOLERABLE_DELAY_MS) return true;
    this.putOffBy = clock;
    return false;
  }

  /** For a value that leaves the interpreter. It is not charged, but must be no larger than the cap. */
  checkCopy(bytes: number): void {
    if (bytes > this.cap) this.refuse();
  }

  private refuse(): never {
    const error = new LimitError("memory", this.cap);
    this.onExcess?.(error);
    throw error;
  }

  release(bytes: number): void {
    this.hostBytes -= bytes;
    this.tellHeap();
  }

  /** The error for a run that the heap has ended, once. */
  takeHeapFailure(): LimitError | undefined {
    return this.heap?.takeHeapExcess() ? new LimitError("memory", this.cap) : undefined;
  }

  private ceilingWithOverdraft(): number {
    const { cap, used } = this;
    return Math.max(cap, used + (cap + OVERDRAFT - used) * OVERDRAFT_SHARE);
  }

  private tellHeap(): void {
    this.heap?.setHeapLimit(Math.min(Math.max(this.ceiling - this.hostBytes, 0), NO_HEAP_LIMIT));
  }
}
