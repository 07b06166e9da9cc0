// Green threads: their records, the queues that they stand in, and switching between them. See docs/concurrency.md.
//
// The running thread's state is at the fixed addresses where the loop and compiled code expect it. A switch copies it
// to the thread's record, and the next thread's out of its own. Frames are in the heap, so nothing else moves.

import { Frame } from "./frame";
import { beginTurn, fuel, requestSwitch, shortenGrant } from "./fuel";
import { initializeThreadState, thread, ThreadState } from "./thread";
import { letThrough, TraceEvent, tracing, updateTracing } from "./tracing";
import { allocateFromReserve, free } from "../heap/allocator";
import { zeroWords } from "../heap/bytes";
import { Interrupt, requestInterrupt } from "../heap/interrupts";
import { Owned, release, retain, Value } from "../heap/references";
import { staticData } from "../heap/static-data";
import { materializeAll } from "../jit/frames";
import { allocateBytes } from "../object/memory";
import { Clock, readClock } from "../system/clocks";
import { asyncHooks, AsyncHooks } from "../types/generators/asynchronous";

export const MAIN_IDENTITY: i64 = 1;
export const NO_DEADLINE: i64 = i64.MAX_VALUE;

//  0 identity | 8 deadline | ... | then its ThreadState and AsyncHooks, while another thread runs
@unmanaged
export class GreenThread {
  identity: i64;
  /** When its wait is over, on the monotonic clock. */
  deadline: i64;
  /** What it is to call, until it first runs. */
  start: Owned;
  tracer: Owned;
  profiler: Owned;
  tracedFrame: Frame | null;
  tracedEvent: TraceEvent;
  /** The queue of ready threads, or of those that wait for one thing. */
  queue: ThreadQueue | null;
  ahead: GreenThread | null;
  behind: GreenThread | null;
  /** Among the threads that have deadlines. */
  sooner: GreenThread | null;
  later: GreenThread | null;
  /** Among all threads. */
  older: GreenThread | null;
  newer: GreenThread | null;
  /** For a call from the host that nests in another: the thread of that one. */
  outerRun: GreenThread | null;
  /** The ticket that it waits for. Waking that ticket clears it. */
  ticket: u32;
  isInTraceCallback: bool;
  /** The events of its next instruction have been reported already. */
  isLetThrough: bool;
  isParked: bool;
  /** Its wait is one that the host is expected to end. */
  awaitsHost: bool;
  /** Other threads run on top of it, on the Wasm stack or in a nested call. It joins no ready queue meanwhile. */
  isBuried: bool;
  /** It has been woken for a lock that was taken again before it could run. */
  wasOvertaken: bool;
  /** Its wait could never have ended, and is to raise an error. */
  isDeadlocked: bool;
  /** It is to unwind without running any more Python. */
  isDoomed: bool;
  /** It runs a call from the host beside the thread whose identity it has. */
  isVisitor: bool;
  hasEnded: bool;

  @inline
  get state(): ThreadState {
    return changetype<ThreadState>(changetype<usize>(this) + STATE_OFFSET);
  }

  @inline
  get hooks(): AsyncHooks {
    return changetype<AsyncHooks>(changetype<usize>(this) + HOOKS_OFFSET);
  }
}

@inline
const STATE_OFFSET: usize = (offsetof<GreenThread>() + 7) & ~7;
@inline
const HOOKS_OFFSET: usize = (STATE_OFFSET + offsetof<ThreadState>() + 7) & ~7;
@inline
const THREAD_SIZE: usize = (HOOKS_OFFSET + offsetof<AsyncHooks>() + 7) & ~7;

/** A zeroed one is empty. Whoever waits in it keeps its owner alive. */
@unmanaged
export class ThreadQueue {
  first: GreenThread | null;
  last: GreenThread | null;

  /** The thread leaves any queue that it is in. */
  add(entrant: GreenThread, goesFirst: bool): void {
    leaveQueue(entrant);
    const ahead = goesFirst ? null : this.last;
    const behind = goesFirst ? this.first : null;
    entrant.queue = this;
    entrant.ahead = ahead;
    entrant.behind = behind;
    if (ahead) ahead.behind = entrant;
    else this.first = entrant;
    if (behind) behind.ahead = entrant;
    else this.last = entrant;
  }

  /** Buried threads come first in a queue, and may be unable to run, so they do not count as the one. */
  wakeOne(): void {
    for (let waiter = this.first; waiter; waiter = this.first) {
      // Otherwise a thread that keeps taking a lock again would starve the waiter.
      if (waiter.wasOvertaken) hurryThread(waiter);
      else wakeThread(waiter);
      if (!waiter.isBuried) break;
    }
  }

  wakeAll(): void {
    for (let waiter = this.first; waiter; waiter = this.first) wakeThread(waiter);
  }
}

function leaveQueue(leaver: GreenThread): void {
  const queue = leaver.queue;
  if (!queue) return;
  const ahead = leaver.ahead;
  const behind = leaver.behind;
  if (ahead) ahead.behind = behind;
  else queue.first = behind;
  if (behind) behind.ahead = ahead;
  else queue.last = ahead;
  leaver.queue = null;
}

@unmanaged
class Threads {
  lastIdentity: i64;
  /** A bit for each signal that has arrived, and that the main thread has not handled yet. */
  signals: u64;
  current: GreenThread;
  main: GreenThread;
  /** The thread of the innermost call from the host, which counts as the main one. Null between calls. */
  run: GreenThread | null;
  newest: GreenThread | null;
  soonest: GreenThread | null;
  latest: GreenThread | null;
  /** How many that a script started have not ended. */
  count: i32;
  /** How many parked ones await the host. */
  awaitingHost: i32;
  stepsPerTurn: i32;
  /** Counts the calls from the host that do not nest. */
  runSerial: u32;
}

export const threads = staticData<Threads>();
export const readyThreads = staticData<ThreadQueue>();

/** About what CPython does in its own interval of 5 ms. */
export const DEFAULT_STEPS_PER_TURN = 100_000;

/** A thread with an empty stack, which is in no queue. It takes over `memory`, or gives null for 0. */
function setUpThread(memory: usize, identity: i64): GreenThread | null {
  if (!memory) return null;
  zeroWords(memory, THREAD_SIZE);
  const made = changetype<GreenThread>(memory);
  made.identity = identity;
  made.deadline = NO_DEADLINE;
  initializeThreadState(made.state);
  const older = threads.newest;
  if (older) older.newer = made;
  made.older = older;
  threads.newest = made;
  return made;
}

export function initializeThreads(): void {
  threads.lastIdentity = MAIN_IDENTITY;
  threads.stepsPerTurn = DEFAULT_STEPS_PER_TURN;
  threads.current = threads.main = setUpThread(allocateFromReserve(THREAD_SIZE), MAIN_IDENTITY)!;
}

/** A thread that will call `start` when its turn comes. */
export function spawnThread(start: Value): GreenThread | null {
  const made = setUpThread(allocateBytes(THREAD_SIZE), threads.lastIdentity + 1);
  if (!made) return null;
  threads.lastIdentity++;
  made.start = retain(start);
  readyThreads.add(made, false);
  threads.count++;
  if (threads.count == 1) beginTurn();
  return made;
}

/** A thread that stands in for the current one, with its identity and its context. */
export function newStandIn(): GreenThread {
  const made = setUpThread(allocateFromReserve(THREAD_SIZE), threads.current.identity)!;
  made.state.context = retain(thread.context);
  made.hooks.firstIteration = retain(asyncHooks.firstIteration);
  made.hooks.finalizer = retain(asyncHooks.finalizer);
  return made;
}

/** The thread has no frames, and is not the current one. */
function freeThread(ended: GreenThread): void {
  const older = ended.older;
  const newer = ended.newer;
  if (older) older.newer = newer;
  if (newer) newer.older = older;
  else threads.newest = older;
  const state = ended.state;
  release(state.exception);
  release(state.handled);
  release(state.result);
  release(state.context);
  state.activeReprs.reset();
  release(ended.hooks.firstIteration);
  release(ended.hooks.finalizer);
  release(ended.tracer);
  release(ended.profiler);
  free(changetype<usize>(ended));
}

function saveState(leaving: GreenThread): void {
  memory.copy(changetype<usize>(leaving.state), changetype<usize>(thread), offsetof<ThreadState>());
  memory.copy(changetype<usize>(leaving.hooks), changetype<usize>(asyncHooks), offsetof<AsyncHooks>());
  leaving.tracer = tracing.tracer;
  leaving.profiler = tracing.profiler;
  leaving.tracedFrame = tracing.frame;
  leaving.tracedEvent = tracing.event;
  leaving.isInTraceCallback = tracing.isInCallback;
  leaving.isLetThrough = tracing.passed != null && changetype<usize>(tracing.passed) == thread.frame.pc;
}

function loadState(next: GreenThread): void {
  // These two describe the Wasm stack, which all threads share.
  next.state.nativeHeadroom = thread.nativeHeadroom;
  next.state.nativeFloor = thread.nativeFloor;
  memory.copy(changetype<usize>(thread), changetype<usize>(next.state), offsetof<ThreadState>());
  memory.copy(changetype<usize>(asyncHooks), changetype<usize>(next.hooks), offsetof<AsyncHooks>());
  tracing.tracer = next.tracer;
  tracing.profiler = next.profiler;
  tracing.frame = next.tracedFrame;
  tracing.event = next.tracedEvent;
  tracing.isInCallback = next.isInTraceCallback;
  updateTracing();
  if (next.isLetThrough) letThrough(thread.frame);
}

/** Makes a thread the current one. The one before is freed if it has ended, unless a call still has to report that. */
export function switchThread(next: GreenThread): void {
  const leaving = threads.current;
  if (!next.isParked) leaveQueue(next);
  spreadTermination();
  if (next != leaving) {
    // Changes and collections find compiled code only through the frames of the thread that is running.
    materializeAll();
    saveState(leaving);
    loadState(next);
    threads.current = next;
    if (leaving.hasEnded && leaving != threads.run && !leaving.isBuried) freeThread(leaving);
  }
  noteThreadDuties();
}

/** Has the current thread stop at its next safe point, if it is to unwind or has a signal to handle. */
export function noteThreadDuties(): void {
  fuel.isTerminating = threads.current.isDoomed;
  if (fuel.isTerminating) {
    shortenGrant(-1);
    requestInterrupt(Interrupt.Fuel);
  } else if (hasSignalToHandle()) requestInterrupt(Interrupt.Signal);
}

function removeDeadline(sleeper: GreenThread): void {
  if (sleeper.deadline == NO_DEADLINE) return;
  const sooner = sleeper.sooner;
  const later = sleeper.later;
  if (sooner) sooner.later = later;
  else threads.soonest = later;
  if (later) later.sooner = sooner;
  else threads.latest = sooner;
  sleeper.deadline = NO_DEADLINE;
}

function addDeadline(sleeper: GreenThread, deadline: i64): void {
  const soonest = threads.soonest;
  let sooner = soonest && deadline < soonest.deadline ? null : threads.latest;
  while (sooner && sooner.deadline > deadline) sooner = sooner.sooner;
  const later = sooner ? sooner.later : soonest;
  sleeper.deadline = deadline;
  sleeper.sooner = sooner;
  sleeper.later = later;
  if (sooner) sooner.later = sleeper;
  else threads.soonest = sleeper;
  if (later) later.sooner = sleeper;
  else threads.latest = sleeper;
}

/** Puts the current thread in a queue, if one is given, until it is woken or the deadline comes. */
export function parkThread(queue: ThreadQueue | null, deadline: i64, awaitsHost: bool): void {
  const parker = threads.current;
  unparkThread(parker);
  parker.isParked = true;
  parker.awaitsHost = awaitsHost;
  threads.awaitingHost += <i32>awaitsHost;
  if (queue) queue.add(parker, parker.wasOvertaken);
  if (deadline != NO_DEADLINE) addDeadline(parker, deadline);
}

export function unparkThread(parked: GreenThread): void {
  leaveQueue(parked);
  removeDeadline(parked);
  threads.awaitingHost -= <i32>parked.awaitsHost;
  parked.isParked = parked.awaitsHost = false;
}

/** Every wait looks again at what it is waiting for, so a needless wake does no harm. */
export function wakeThread(parked: GreenThread): void {
  if (!parked.isParked) return;
  unparkThread(parked);
  if (!parked.isBuried) readyThreads.add(parked, false);
}

export function wakeDueThreads(): void {
  if (!threads.soonest) return;
  const now = readClock(Clock.Monotonic);
  for (let due = threads.soonest; due && due.deadline <= now; due = threads.soonest) wakeThread(due);
}

/** Wakes a thread, and has the current one give way to it. */
function hurryThread(next: GreenThread): void {
  wakeThread(next);
  if (next == threads.current || next.isBuried || next.hasEnded) return;
  readyThreads.add(next, true);
  requestSwitch();
}

/** Has every thread but `spared` unwind when it next runs. */
export function doomThreads(spared: GreenThread | null): void {
  for (let each = threads.newest; each; each = each.older) {
    if (each == spared) continue;
    each.isDoomed = true;
    wakeThread(each);
  }
}

/** A limit that one thread has met ends them all. */
export function spreadTermination(): void {
  if (fuel.isTerminating && !threads.current.isDoomed) doomThreads(null);
}

export const SIGNAL_INTERRUPT = 2;

/** Only the main thread handles signals. */
export function sendSignal(signal: i32): void {
  threads.signals |= (<u64>1) << (signal - 1);
  const run = threads.run;
  if (run) hurryThread(run);
  if (hasSignalToHandle()) requestInterrupt(Interrupt.Signal);
}

export function hasSignalToHandle(): bool {
  return threads.signals != 0 && threads.current == threads.run;
}
