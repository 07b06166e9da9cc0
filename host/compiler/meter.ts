// Lets whoever runs the compiler stop it. Every loop that source can make long calls `tick`.

/** Told of the work since it was last told, and of about how much more memory is held. It throws to stop the work. */
export type Progress = (ticks: number, bytes: number) => void;

/** A tick is at most about 100 ns of work. */
const TICKS_PER_REPORT = 8192;

let listener: Progress | undefined;
let pendingTicks = 0;
let pendingBytes = 0;

export function tick(ticks = 1, bytes = 0): void {
  pendingBytes += bytes;
  if ((pendingTicks += ticks) >= TICKS_PER_REPORT) report();
}

function report(): void {
  const [ticks, bytes] = [pendingTicks, pendingBytes];
  pendingTicks = pendingBytes = 0;
  listener?.(ticks, bytes);
}

/** The count starts afresh, so that the same work always gives the same reports. */
export function metered<Result>(progress: Progress, work: () => Result): Result {
  const outer = [listener, pendingTicks, pendingBytes] as const;
  [listener, pendingTicks, pendingBytes] = [progress, 0, 0];
  try {
    return work();
  } finally {
    [listener, pendingTicks, pendingBytes] = outer;
  }
}
