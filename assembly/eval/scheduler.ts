// Runs the threads in turn, for a call from the host or for a thread that has to wait under a native frame.

import { beginTurn, fuel, grantFuel, pollHost, requestSwitch, shortenGrant } from "./fuel";
import { enterLoop, RUN_STACK_UNITS, runInterpreter, runPendingFrame, takeRunResult } from "./run";
import { forgetStackTrials } from "./stack";
import { thread } from "./thread";
import {
  doomThreads,
  GreenThread,
  newStandIn,
  NO_DEADLINE,
  noteThreadDuties,
  readyThreads,
  spreadTermination,
  switchThread,
  threads,
  unparkThread,
  wakeDueThreads,
} from "./threads";
import { Owned, release } from "../heap/references";
import { staticData } from "../heap/static-data";
import { startCall } from "../object/calls";
import { begin } from "../object/continuation";
import { clearError } from "../object/errors";
import { None, PENDING } from "../object/value";
import { blockFor, Clock, readClock } from "../system/clocks";
import { noteCallback } from "../system/tickets";

export const enum RunOutcome {
  /** With `thread.result`, or with an exception if that is 0. */
  Finished,
  Paused,
  /** No thread can run yet. */
  Idle,
}

/** A blocked host looks at its limits this often. */
const LONGEST_BLOCK: i64 = 10_000_000;

@unmanaged
class Scheduler {
  /** The core is on the stack, so a call from the host comes from inside a host builtin. */
  isRunning: bool;
  /** How many such calls are under way. */
  callsOnStack: i32;
}

const scheduler = staticData<Scheduler>();

/** Runs the current thread until it ends, parks, has had its turn, or is to pause. */
function runTurn(): void {
  const running = threads.current;
  if (running.start) {
    const start = running.start;
    running.start = 0;
    enterLoop(running.isDoomed ? None : begin(startCall(start)));
    release(start);
  }
  running.hasEnded = runInterpreter();
  spreadTermination();
  if (running.isVisitor) noteCallback();
  if (running.hasEnded && running != threads.run) threads.count--;
  else if (!running.hasEnded && !running.isParked) readyThreads.add(running, !fuel.wantsSwitch);
  if (running.hasEnded || fuel.wantsSwitch) beginTurn();
  fuel.wantsPause = fuel.wantsSwitch = thread.isUnwinding = false;
}

/** Runs the next thread that is ready, and says whether there was one. */
function runNext(): bool {
  const next = readyThreads.first;
  if (!next) return false;
  switchThread(next);
  runTurn();
  wakeDueThreads();
  return true;
}

function runThreads(run: GreenThread): RunOutcome {
  while (!run.hasEnded) {
    if (fuel.hostWantsPause && readyThreads.first && !run.isDoomed) return RunOutcome.Paused;
    if (!runNext()) return RunOutcome.Idle;
  }
  while (run.isDoomed && runNext());
  switchThread(run);
  return RunOutcome.Finished;
}

/** Makes the thread for a call from the host the current one. */
export function beginRun(): void {
  forgetStackTrials();
  if (scheduler.isRunning) {
    scheduler.callsOnStack++;
    return;
  }
  const outer = threads.run;
  fuel.hostWantsPause = false;
  if (outer) {
    switchThread(outer);
    const inner = newStandIn();
    outer.isBuried = true;
    inner.outerRun = outer;
    inner.isDoomed = outer.isDoomed;
    threads.run = inner;
    shortenGrant(0);
    switchThread(inner);
  } else {
    threads.run = threads.main;
    threads.runSerial++;
    grantFuel(0);
    beginTurn();
  }
  scheduler.isRunning = true;
}

/** The host's way in, after `beginRun`: runs whatever `begin(start...())` has started. */
export function runFromHost(started: Owned): RunOutcome {
  if (scheduler.callsOnStack) {
    thread.result = started == PENDING ? runPendingFrame() : started;
    return RunOutcome.Finished;
  }
  enterLoop(started);
  runTurn();
  wakeDueThreads();
  return continueRun();
}

export function resumeFromHost(): RunOutcome {
  forgetStackTrials();
  scheduler.isRunning = true;
  fuel.hostWantsPause = false;
  wakeDueThreads();
  if (!readyThreads.first && !threads.run!.hasEnded) pollHost();
  return continueRun();
}

function continueRun(): RunOutcome {
  const outcome = runThreads(threads.run!);
  // Describing the result may run Python, so a finished run goes on until `endRun`.
  scheduler.isRunning = outcome == RunOutcome.Finished;
  return outcome;
}

/** Once the result has been taken. A termination lasts until the outermost call has ended. */
export function endRun(): void {
  if (scheduler.callsOnStack) {
    scheduler.callsOnStack--;
    return;
  }
  const run = threads.current;
  const outer = run.outerRun;
  scheduler.isRunning = false;
  threads.run = outer;
  if (outer) {
    switchThread(outer);
    outer.isBuried = false;
    if (!outer.isParked) readyThreads.add(outer, true);
    noteCallback();
  } else {
    run.hasEnded = run.isDoomed = fuel.isTerminating = fuel.isAnswerOwed = false;
    threads.signals = 0;
  }
}

/** Unwinds every thread, in every call. From inside a host builtin it can only set that going, and gives false. */
export function endEveryThread(): bool {
  doomThreads(null);
  noteThreadDuties();
  if (scheduler.isRunning) return false;
  if (!threads.run) {
    threads.run = threads.main;
    threads.main.hasEnded = true;
  }
  while (threads.run) {
    resumeFromHost();
    release(takeRunResult());
    clearError();
    endRun();
  }
  return true;
}

/** Nanoseconds until the earliest deadline, or NO_DEADLINE. */
export function timeUntilDeadline(): i64 {
  const soonest = threads.soonest;
  return soonest ? max<i64>(soonest.deadline - readClock(Clock.Monotonic), 0) : NO_DEADLINE;
}

/**
 * For a parked thread that cannot leave the Wasm stack: runs the others on top of it, and blocks the host while none is
 * ready. False means that only the host could end the wait, or nothing could.
 */
export function runOthersUntilWoken(): bool {
  const waiter = threads.current;
  const queue = waiter.queue;
  // A buried thread may be unable to act on a wake, so it must not stand behind one that could take the only one.
  if (queue) queue.add(waiter, true);
  waiter.isBuried = true;
  thread.nativeHeadroom -= RUN_STACK_UNITS;
  fuel.wantsPause = fuel.wantsSwitch = false;
  do {
    if (runNext()) continue;
    if (waiter.awaitsHost || (waiter.deadline == NO_DEADLINE && (threads.awaitingHost || !threads.soonest))) break;
    blockFor(min(timeUntilDeadline(), LONGEST_BLOCK));
    pollHost();
    wakeDueThreads();
  } while (waiter.isParked);
  thread.nativeHeadroom += RUN_STACK_UNITS;
  const wasWoken = !waiter.isParked;
  unparkThread(waiter);
  waiter.isBuried = false;
  switchThread(waiter);
  return wasWoken;
}

/** Runs a new thread, and no other, on top of the current one until it ends or parks. Says whether it parked. */
export function runUntilParked(visitor: GreenThread): bool {
  const interrupted = threads.current;
  const wantsSwitch = fuel.wantsSwitch;
  interrupted.isBuried = true;
  thread.nativeHeadroom -= RUN_STACK_UNITS;
  fuel.wantsPause = fuel.wantsSwitch = false;
  do {
    switchThread(visitor);
    runTurn();
  } while (!visitor.hasEnded && !visitor.isParked);
  thread.nativeHeadroom += RUN_STACK_UNITS;
  const isParked = visitor.isParked;
  switchThread(interrupted);
  interrupted.isBuried = false;
  if (wantsSwitch) requestSwitch();
  return isParked;
}
