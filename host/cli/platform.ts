// What the command shows Python: the user's files, streams and environment.
import type { WriteStream } from "node:tty";
import { loadBuiltin } from "../node/builtins.ts";
import { SystemError } from "../system/errors.ts";
import { Clock, type Platform } from "../system/platform.ts";
import { NodeFile, nodeFiles } from "../node/files.ts";
import { sleep } from "../node/interrupts.ts";

/** What to add to the monotonic clock to get the time of day, which Date gives only to the millisecond. */
let realTimeOffset = 0n;
/** The two are compared at most once in a millisecond. */
let nextComparison = 0n;

const screens: (WriteStream & { _refreshSize?(): void })[] = [];

const readMonotonicClock = process.hrtime.bigint;

function now(clock: Clock): bigint {
  if (clock === Clock.Process || clock === Clock.Thread) {
    const { user, system } = process.cpuUsage();
    return BigInt(user + system) * 1000n;
  }
  const monotonic = readMonotonicClock();
  if (clock === Clock.Monotonic) return monotonic;
  if (monotonic < nextComparison) return monotonic + realTimeOffset;
  nextComparison = monotonic + 1_000_000n;
  const coarse = BigInt(Date.now()) * 1_000_000n;
  const drift = monotonic + realTimeOffset - coarse;
  if (drift < -100_000n || drift > 2_000_000n) realTimeOffset = coarse - monotonic;
  return monotonic + realTimeOffset;
}

export function nodePlatform(): Platform {
  return {
    files: nodeFiles,
    streams: [0, 1, 2].map((descriptor) => new NodeFile(descriptor)),
    environment: process.env,
    processId: process.pid,
    processorCount: () => loadBuiltin("node:os").availableParallelism(),
    terminalSize(descriptor) {
      const tty = loadBuiltin("node:tty");
      if (descriptor < 0 || !tty.isatty(descriptor)) throw new SystemError("ENOTTY");
      // A stream keeps a descriptor of its own, and learns of a new size only in the event loop.
      const screen = (screens[descriptor] ??= new tty.WriteStream(descriptor));
      screen._refreshSize?.();
      return screen.getWindowSize();
    },
    exit: (status) => process.exit(status),
    now,
    sleep,
    fillRandom: (target) => void loadBuiltin("node:crypto").randomFillSync(target),
  };
}
