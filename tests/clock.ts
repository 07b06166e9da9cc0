import { onTestFinished } from "vitest";

/** Until the test ends, the library's clock moves only when told to, and by `tick` milliseconds each time it is read. */
export function useOwnClock(tick = 0): (milliseconds: number) => void {
  const real = process.hrtime;
  const [start] = real();
  let elapsed = 1000;
  const own = (): [number, number] => ((elapsed += tick), [start + Math.floor(elapsed / 1000), (elapsed % 1000) * 1e6]);
  process.hrtime = Object.assign(own, { bigint: real.bigint });
  onTestFinished(() => void (process.hrtime = real));
  return (milliseconds) => void (elapsed += milliseconds);
}
