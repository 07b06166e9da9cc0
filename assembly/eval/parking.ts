// How a native waits for something other than Python.
//
// It parks its thread, and calls an empty Python function. The loop leaves before that frame's first instruction, as it
// would for any pause, and the natives under it save themselves. The frame runs when the thread is woken, so that is
// also where a signal's handler runs, and where a termination starts to unwind.

import { CodeFlag } from "./code";
import { Frame, hasRoomAbove, rootFrame } from "./frame";
import { fuel, refuel, requestSwitch, startInterruptHandler } from "./fuel";
import { runOthersUntilWoken } from "./scheduler";
import { enterNative, leaveNative } from "./stack";
import { thread } from "./thread";
import { hasSignalToHandle, NO_DEADLINE, parkThread, ThreadQueue, threads, unparkThread, wakeThread } from "./threads";
import { hasQueuedFinalizations } from "../heap/finalizers";
import { Interrupt, requestInterrupt } from "../heap/interrupts";
import { Owned, Value } from "../heap/references";
import { staticData } from "../heap/static-data";
import { materializeAll } from "../jit/frames";
import { succeeded } from "../object/attributes";
import { startCall } from "../object/calls";
import { wait } from "../object/continuation";
import { Deferred, Raised, statusResult } from "../object/declarations";
import { raise } from "../object/errors";
import { None } from "../object/value";
import { Clock, readClock } from "../system/clocks";
import { RuntimeError } from "../types/exceptions/hierarchy";

@unmanaged
class Parking {
  /** The empty function, from host/python/_waiting.py. */
  rest: Owned;
}

export const parking = staticData<Parking>();

/** Waits in a queue, or in none, until the thread is woken or the deadline comes. It can end early. Gives None. */
export function startPark(queue: ThreadQueue | null, deadline: i64, awaitsHost: bool = false): Deferred {
  if (fuel.isTerminating || hasSignalToHandle()) return startThreadDuties();
  parkThread(queue, deadline, awaitsHost);
  if (thread.nativeRuns || !parking.rest) return startWaitInPlace();
  requestSwitch();
  const rested = wait(startCall(parking.rest));
  // A native further out may have insisted on the result.
  if (succeeded(rested) && threads.current.isParked) return startWaitInPlace();
  const isDeadlocked = threads.current.isDeadlocked;
  threads.current.isDeadlocked = false;
  unparkThread(threads.current);
  if (!rested) return 0;
  return isDeadlocked ? raise(RuntimeError, "deadlock: every thread is waiting, and nothing can wake one") : None;
}

/**
 * For a long native loop: lets the host have its pause. No step is spent and no other thread or finaliser runs, so the
 * script cannot tell, and what is atomic in CPython, such as `list(mapping)`, stays so. Gives None.
 */
export function startPauseIfAsked(): Deferred {
  if (!fuel.hostWantsPause || thread.nativeRuns || !parking.rest || !hasRoomAbove(thread.frame)) return None;
  const wantsSwitch: bool = fuel.wantsSwitch;
  const wasRunningFinalizers: bool = thread.isRunningFinalizers;
  fuel.wantsSwitch = false;
  thread.isRunningFinalizers = true;
  fuel.remaining++;
  const rested = wait(startCall(parking.rest));
  thread.isRunningFinalizers = wasRunningFinalizers;
  if (hasQueuedFinalizations()) requestInterrupt(Interrupt.Finalize);
  if (wantsSwitch) requestSwitch();
  return statusResult(succeeded(rested));
}

/** `startPauseIfAsked`, which then gives back the value that it has taken over. */
export function startPauseWith(value: Owned): Deferred {
  using held: Value = value;
  const paused = wait(startPauseIfAsked());
  if (!paused) return 0;
  return held;
}

export function failWaitOfRun(): void {
  const run = threads.run!;
  run.isDeadlocked = run.isParked;
  wakeThread(run);
}

function startThreadDuties(): Deferred {
  return fuel.isTerminating ? statusResult(refuel()) : startInterruptHandler();
}

function startWaitInPlace(): Deferred {
  if (!enterNative()) {
    unparkThread(threads.current);
    return 0;
  }
  const wasWoken = runOthersUntilWoken();
  leaveNative();
  return wasWoken ? startThreadDuties() : raiseCannotWait();
}

/** Names the Python function that the innermost native frame is running. */
function raiseCannotWait(): Raised {
  let called: Frame | null = null;
  materializeAll();
  for (let frame = thread.frame; frame != thread.underNative && frame != rootFrame; frame = frame.caller) {
    if (!frame.code.has(CodeFlag.Hidden)) called = frame;
  }
  const reason = "native code called it, and the run cannot pause until it returns";
  if (!called) return raise(RuntimeError, `cannot wait in this function: ${reason}`);
  return raise(RuntimeError, `cannot wait inside ${called.callee.qualifiedName}(): ${reason}`);
}

export function deadlineAfter(duration: i64): i64 {
  const now = readClock(Clock.Monotonic);
  return now + min(duration, NO_DEADLINE - 1 - now);
}

export function hasPassed(deadline: i64): bool {
  return deadline != NO_DEADLINE && readClock(Clock.Monotonic) >= deadline;
}

/** Even a sleep of no length lets the other threads run. Gives None. */
export function startSleep(duration: i64): Deferred {
  if (!duration && !threads.count) return None;
  const deadline: i64 = deadlineAfter(duration);
  do {
    const woken = wait(startPark(null, deadline));
    if (!woken) return 0;
  } while (!hasPassed(deadline));
  return None;
}
