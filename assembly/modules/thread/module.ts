import { visibleFrame } from "../../eval/frame";
import { startInterruptHandler } from "../../eval/fuel";
import { startSleep } from "../../eval/parking";
import { thread, ThreadState } from "../../eval/thread";
import { doomThreads, GreenThread, MAIN_IDENTITY, sendSignal, spawnThread, threads } from "../../eval/threads";
import { adoptFramesFrom, setTraceFunction } from "../../eval/tracing";
import { release, retain, Value } from "../../heap/references";
import { materializeAll } from "../../jit/frames";
import { sysModule } from "../sys/module";
import { threadLocalType } from "./local";
import { freeAbandonedLocks, lockType, reentrantLockType } from "./locks";
import { wait } from "../../object/continuation";
import { Deferred, defineModule, Status } from "../../object/declarations";
import { raise } from "../../object/errors";
import { None, orNone, tagInt, valueOf } from "../../object/value";
import { dictSet, newDict, PyDict } from "../../types/dict/dict";
import { ValueError } from "../../types/exceptions/hierarchy";
import { PyFunction } from "../../types/functions/callables";
import { addToModule, addTypeToModule, PyModule } from "../../types/module";

/** Threads and locks. host/python/_thread.py has the rest. */
export const threadModule = defineModule("_thread");

/** Return a number that identifies the running thread. */
@method("get_ident", "get_native_id")
function getIdentity(): i64 {
  return threads.current.identity;
}

/** Return the number that identifies the main thread. */
@method("_get_main_thread_ident")
function getMainIdentity(): i64 {
  return MAIN_IDENTITY;
}

/** Return how many threads there are besides the main one. */
@method("_count")
function countThreads(): i32 {
  return threads.count;
}

/** Start a thread that calls a function and ignores the outcome, and return its identity. */
@method("_spawn")
function spawn(start: PyFunction): i64 {
  const made = spawnThread(start.value);
  return made ? made.identity : -1;
}

/** Have the main thread handle a signal. */
@method("_send_signal")
function signalMainThread(signal: i32): Deferred {
  if (signal < 1 || signal > 64) return raise(ValueError, "signal number out of range");
  sendSignal(signal);
  return startInterruptHandler();
}

/** End every other thread where it stands, as the end of the program does. */
@method("_end_others")
function endOthers(): Deferred {
  if (threads.current != threads.main || thread.nativeRuns || !threads.count) return None;
  doomThreads(threads.main);
  while (threads.count) {
    const slept = wait(startSleep(0));
    if (!slept) return 0;
  }
  freeAbandonedLocks(false);
  return None;
}

function stateOf(each: GreenThread): ThreadState {
  return each == threads.current ? thread : each.state;
}

function currentFrameOf(each: GreenThread): Value {
  return valueOf(visibleFrame(stateOf(each).frame));
}

/** A saved chain of handler states ends at the address that the thread's own has while it runs. */
function handledExceptionOf(each: GreenThread): Value {
  for (let state = stateOf(each).handlerState; state.outer; state = state.outer!) {
    if (state.handled) return valueOf(state.handled);
  }
  return orNone(stateOf(each).handled);
}

/** A dict from each thread's identity to what `describe` gives for it, which is borrowed, or 0 to leave it out. */
function describeThreads(describe: (each: GreenThread) => Value): PyDict | null {
  using dict = newDict();
  // A stand-in is newer than the thread whose identity it has, and so takes its place.
  for (let each: GreenThread | null = threads.main; dict && each; each = each.newer) {
    const value = each.hasEnded ? 0 : describe(each);
    if (value && !dictSet(dict, tagInt(each.identity), value)) return null;
  }
  return dict;
}

/** Return a dict of each thread's current frame. */
@method(sysModule, "_current_frames")
function currentFrames(): PyDict | null {
  materializeAll();
  return describeThreads(currentFrameOf);
}

/** Return a dict of the exception that each thread is handling. */
@method(sysModule, "_current_exceptions")
function currentExceptions(): PyDict | null {
  return describeThreads(handledExceptionOf);
}

function traceAllThreads(isProfiler: bool, callback: Value): Status {
  const caller = threads.current;
  let isDone = true;
  for (let each = threads.newest; isDone && each; each = each.older) {
    if (each == caller) continue;
    isDone = adoptFramesFrom(each.state.frame, (each.tracer | each.profiler) != 0);
    const old = isProfiler ? each.profiler : each.tracer;
    if (isProfiler) each.profiler = callback == None ? 0 : retain(callback);
    else each.tracer = callback == None ? 0 : retain(callback);
    release(old);
  }
  return isDone && setTraceFunction(isProfiler, callback);
}

/** Like `settrace`, for every thread. */
@method(sysModule, "_settraceallthreads")
function setTraceOfAll(function_: Value): Status {
  return traceAllThreads(false, function_);
}

/** Like `setprofile`, for every thread. */
@method(sysModule, "_setprofileallthreads")
function setProfileOfAll(function_: Value): Status {
  return traceAllThreads(true, function_);
}

@moduleSetup
function setUp(module: PyModule): Status {
  return (
    addTypeToModule(module, lockType) &&
    addTypeToModule(module, reentrantLockType) &&
    addTypeToModule(module, threadLocalType) &&
    addToModule(module, "LockType", lockType.value)
  );
}
