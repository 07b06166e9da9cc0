// The functions that `sys.settrace`, `sys.setprofile` and `sys.monitoring` install, which cost nothing while there are
// none.
//
// While there are any, the dispatch mask stops the loop at every instruction. After its events, an instruction is let
// through once by clearing its trace bit, which is set again at the next stop.

import { offsetAt, PyCode } from "./code";
import { extrasOf, Frame, FrameExtras, visibleFrame } from "./frame";
import { Instruction } from "./link";
import { Next } from "./operands";
import { replaceWatched } from "./trace-events";
import { interrupts, TRACE_BIT } from "../heap/interrupts";
import { Own, Owned, release, retain, Value } from "../heap/references";
import { staticData } from "../heap/static-data";
import { callerOf, currentFrame } from "../jit/frames";
import { succeeded } from "../object/attributes";
import { call } from "../object/calls";
import { runtimeModule } from "../object/core-modules";
import { Status } from "../object/declarations";
import { None, tagInt } from "../object/value";
import { PyStr } from "../types/str/string";

/** As in `sys.monitoring.events`. */
export const enum TraceEvent {
  Start = 1 << 0,
  Resume = 1 << 1,
  Return = 1 << 2,
  Yield = 1 << 3,
  Call = 1 << 4,
  Line = 1 << 5,
  Instruction = 1 << 6,
  Jump = 1 << 7,
  BranchLeft = 1 << 8,
  BranchRight = 1 << 9,
  StopIteration = 1 << 10,
  Raise = 1 << 11,
  Handled = 1 << 12,
  Unwind = 1 << 13,
  Throw = 1 << 14,
  Reraise = 1 << 15,
  NativeReturn = 1 << 16,
  NativeRaise = 1 << 17,
}

@unmanaged
class Tracing {
  /** There is a function to call, and none is running. */
  isOn: bool;
  isInCallback: bool;
  tracer: Owned;
  profiler: Owned;
  /** The events that some tool of `sys.monitoring` wants for some code, and the function that hands them out. */
  monitored: u32;
  monitor: Owned;
  /** The instruction that was let through, and its code. */
  passed: Instruction | null;
  passedCode: Own<PyCode | null>;
  /** What is being reported, and of which frame. */
  event: TraceEvent;
  frame: Frame | null;
}

export const tracing = staticData<Tracing>();

/** Sets the trace bit of the instruction that was let through, in case it is also the next to run. */
export function rearmTracing(): void {
  const passed = tracing.passed;
  if (passed) passed.stops |= <u8>(TRACE_BIT >> 8);
  release(tracing.passedCode);
  tracing.passed = null;
  tracing.passedCode = null;
}

/** Lets a frame's instruction run without another stop. */
export function letThrough(frame: Frame): Next {
  const instruction = changetype<Instruction>(frame.pc);
  rearmTracing();
  instruction.stops &= <u8>~(TRACE_BIT >> 8);
  tracing.passed = instruction;
  tracing.passedCode = retain(frame.code);
  return frame.pc;
}

function hasListeners(): bool {
  return (tracing.tracer | tracing.profiler) != 0 || tracing.monitored != 0;
}

export function updateTracing(): void {
  tracing.isOn = !tracing.isInCallback && hasListeners();
  interrupts.mask = tracing.isOn ? interrupts.mask | TRACE_BIT : interrupts.mask & ~TRACE_BIT;
  rearmTracing();
}

/** The frames that are running now may have been entered unseen, and must not be reported as calls. */
export function adoptFramesFrom(innermost: Frame, wereWatched: bool): Status {
  for (let frame = visibleFrame(innermost); frame; frame = visibleFrame(callerOf(frame!))) {
    const extras = extrasOf(frame);
    if (!extras) return false;
    if (!wereWatched) replaceWatched(extras, 0);
    if (frame.pc && (!extras.tracedPc || !wereWatched)) extras.tracedPc = frame.pc;
  }
  return true;
}

function adoptRunningFrames(): Status {
  return adoptFramesFrom(currentFrame(), hasListeners());
}

/** Installs a trace or profile function, or removes it for None. */
export function setTraceFunction(isProfiler: bool, callback: Value): Status {
  if (callback != None && !adoptRunningFrames()) return false;
  const old = isProfiler ? tracing.profiler : tracing.tracer;
  if (isProfiler) tracing.profiler = callback == None ? 0 : retain(callback);
  else tracing.tracer = callback == None ? 0 : retain(callback);
  release(old);
  updateTracing();
  return true;
}

/** Have `function(code, event, offset, argument)` called for these events. */
@method(runtimeModule)
function setMonitor(function_: Value, events: i32): Status {
  if (events && !hasListeners() && !adoptRunningFrames()) return false;
  retain(function_);
  release(tracing.monitor);
  tracing.monitor = function_;
  tracing.monitored = events;
  updateTracing();
  return true;
}

function notify(callback: Value, frame: Frame, event: TraceEvent, a: Value, b: Value, c: Value, d: Value = 0): Owned {
  using held = retain(callback);
  const outerEvent = tracing.event;
  const outerFrame = tracing.frame;
  tracing.event = event;
  tracing.frame = frame;
  tracing.isInCallback = true;
  updateTracing();
  const result = call(held, a, b, c, d);
  tracing.event = outerEvent;
  tracing.frame = outerFrame;
  tracing.isInCallback = false;
  updateTracing();
  return result;
}

/** A function that raises is removed. */
export function notifyTracer(frame: Frame, event: TraceEvent, name: PyStr, argument: Value): Status {
  const extras = changetype<FrameExtras>(frame.extras);
  const callback = name == "call" ? tracing.tracer : extras.tracer;
  if (!tracing.tracer || !callback) return true;
  const result = notify(callback, frame, event, frame.value, name.value, argument);
  if (result == None) return true;
  release(extras.tracer);
  extras.tracer = result;
  if (!result) setTraceFunction(false, None);
  return result != 0;
}

export function notifyProfiler(frame: Frame, event: TraceEvent, name: PyStr, argument: Value): Status {
  if (!tracing.profiler) return true;
  if (succeeded(notify(tracing.profiler, frame, event, frame.value, name.value, argument))) return true;
  setTraceFunction(true, None);
  return false;
}

/** `pc` is the instruction that the event belongs to. */
export function notifyMonitor(frame: Frame, event: TraceEvent, pc: usize, argument: Value): Status {
  if (!(tracing.monitored & event)) return true;
  const offset = tagInt(offsetAt(frame.code, pc));
  return succeeded(notify(tracing.monitor, frame, event, frame.code.value, tagInt(event), offset, argument));
}
