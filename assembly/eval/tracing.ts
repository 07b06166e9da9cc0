// `sys.settrace` and `sys.setprofile`, which cost nothing while they are off.
//
// While they are on, the dispatch mask stops the loop at every instruction. After its events, an instruction is let
// through once by clearing its trace bit, which is set again at the next stop.

@unmanaged
class Tracing {
  /** There is a function to call, and none is running. */
  isOn: bool;
  isInCallback: bool;
  tracer: Owned;
  profiler: Owned;
  /** The instruction that was let through, and its code. */
  passed: Instruction | null;
  passedCode: Own<PyCode | null>;
  /** The frame whose line event is being reported. Setting its `f_lineno` moves it. */
  movableFrame: Frame | null;
}

export const tracing = staticData<Tracing>();

function rearm(): void {
  const passed = tracing.passed;
  if (passed) passed.stops |= <u8>(TRACE_BIT >> 8);
  release(tracing.passedCode);
  tracing.passed = null;
  tracing.passedCode = null;
}

export function updateTracing(): void {
  tracing.isOn = !tracing.isInCallback && (tracing.tracer | tracing.profiler) != 0;
  interrupts.mask = tracing.isOn ? interrupts.mask | TRACE_BIT : interrupts.mask & ~TRACE_BIT;
  rearm();
}

/** Installs a trace or profile function, or removes it for None. */
export function setTraceFunction(isProfiler: bool, callback: Value): Status {
  // The frames that are running now were entered unseen, and must not be reported as calls.
  for (let frame = visibleFrame(thread.frame); frame && callback != None; frame = visibleFrame(frame.caller)) {
    const extras = extrasOf(frame);
    if (!extras) return false;
    if (!extras.tracedPc || !(tracing.tracer | tracing.profiler)) extras.tracedPc = frame.pc;
  }
  const old = isProfiler ? tracing.profiler : tracing.tracer;
  if (isProfiler) tracing.profiler = callback == None ? 0 : retain(callback);
  else tracing.tracer = callback == None ? 0 : retain(callback);
  release(old);
  updateTracing();
  return true;
}

function notify(callback: Value, frame: Frame, event: PyStr, argument: Value): Owned {
  using held = retain(callback);
  tracing.isInCallback = true;
  updateTracing();
  const result = call(held, frame.value, event.value, argument);
  tracing.isInCallback = false;
  updateTracing();
  return result;
}

/** A function that raises is removed. */
function notifyTracer(frame: Frame, extras: FrameExtras, event: PyStr, argument: Value): Status {
  const callback = event == "call" ? tracing.tracer : extras.tracer;
  if (!tracing.tracer || !callback) return true;
  const result = notify(callback, frame, event, argument);
  if (result == None) return true;
  release(extras.tracer);
  extras.tracer = result;
  if (!result) setTraceFunction(false, None);
  return result != 0;
}

function notifyProfiler(frame: Frame, event: PyStr, argument: Value): Status {
  if (!tracing.profiler || succeeded(notify(tracing.profiler, frame, event, argument))) return true;
  setTraceFunction(true, None);
  return false;
}

function endProfiledCall(frame: Frame, extras: FrameExtras, event: PyStr): Status {
  using callee = extras.profiledCallee;
  extras.profiledCallee = 0;
  return !callee || notifyProfiler(frame, event, callee);
}

function beginProfiledCall(frame: Frame, extras: FrameExtras, instruction: CallInstruction): Status {
  const callee = read(frame, instruction.callee);
  const self = read(frame, instruction.self);
  if (hasType(callee, nativeFunctionType)) {
    extras.profiledCallee = retain(callee);
  } else if (hasType(callee, methodDescriptorType) && self && isInstance(self, cast<PyDescriptor>(callee).owner)) {
    extras.profiledCallee = valueOf(newNativeFunction(cast<PyMethodDescriptor>(callee).definition, self));
  }
  return extras.profiledCallee ? notifyProfiler(frame, "c_call", extras.profiledCallee) : !errorOccurred();
}

function reportEntry(frame: Frame, extras: FrameExtras): Status {
  if (extras.tracedPc) return true;
  // The event belongs to the `def`, or to the yield that a generator goes on from.
  const pc = frame.pc;
  const generator = frame.generator;
  const isResuming = generator != null && generator.suspendedAt != 0;
  frame.pc = isResuming ? generator!.suspendedAt : 0;
  extras.tracedPc = isResuming ? frame.pc : pc;
  const isReported = notifyTracer(frame, extras, "call", None) && notifyProfiler(frame, "call", None);
  frame.pc = pc;
  if (!isResuming) extras.tracedPc = FIRST_LINE_PENDING;
  return isReported;
}

/** A `tracedPc` past every instruction, so that the next one counts as a jump backwards and starts a line. */
const FIRST_LINE_PENDING: usize = usize.MAX_VALUE;

function isTraceable(frame: Frame): bool {
  const isInPrologue =
    frame.code.has(CodeFlag.Generator | CodeFlag.Coroutine | CodeFlag.AsyncGenerator) && !frame.generator;
  return !frame.code.has(CodeFlag.Hidden) && !isInPrologue && !fuel.isTerminating;
}

export function traceReturn(frame: Frame, value: Value): Status {
  const extras = frame.extras;
  if (!extras || !extras.tracedPc || !isTraceable(frame)) return true;
  const isReported = notifyTracer(frame, extras, "return", value) && notifyProfiler(frame, "return", value);
  extras.tracedPc = 0;
  const generator = frame.generator;
  if (generator) generator.suspendedAt = frame.pc;
  return isReported;
}

function reportLine(frame: Frame, extras: FrameExtras): Status {
  const previous = extras.tracedPc;
  const line = lineOfFrame(frame);
  extras.tracedPc = frame.pc;
  // `yield from` goes on from its own instruction, which is no jump.
  const isBackwards = frame.pc < previous || (frame.pc == previous && load<u8>(previous) != <u8>Op.YieldFrom);
  if (!line || extras.skipsLines || (!isBackwards && line == locationAt(frame.code, previous).line)) return true;
  tracing.movableFrame = frame;
  const isReported = notifyTracer(frame, extras, "line", None);
  tracing.movableFrame = null;
  extras.tracedPc = frame.pc;
  return isReported;
}

function reportInstruction(frame: Frame): Status {
  const extras = extrasOf(frame);
  if (!extras || !reportEntry(frame, extras) || !endProfiledCall(frame, extras, "c_return")) return false;
  if (!reportLine(frame, extras) || (extras.tracesOpcodes && !notifyTracer(frame, extras, "opcode", None)))
    return false;
  const opcode = genericFormOf(load<u8>(frame.pc));
  if (opcode == Op.Call && tracing.profiler)
    return beginProfiledCall(frame, extras, changetype<CallInstruction>(frame.pc));
  if (opcode != Op.Return && opcode != Op.Yield) return true;
  const source =
    opcode == Op.Return ? changetype<ReturnInstruction>(frame.pc).value : changetype<YieldInstruction>(frame.pc).value;
  return traceReturn(frame, read(frame, source));
}

export function traceInstruction(frame: Frame): Next {
  rearm();
  const isSeen = isTraceable(frame) && load<u8>(frame.pc) != <u8>Op.MakeCell;
  if (isSeen && !reportInstruction(frame)) return divert(0);
  const instruction = changetype<Instruction>(frame.pc);
  rearm();
  instruction.stops &= <u8>~(TRACE_BIT >> 8);
  tracing.passed = instruction;
  tracing.passedCode = retain(frame.code);
  return frame.pc;
}

/** An exception that a callback raises takes the place of the one that is being raised. */
export function traceException(frame: Frame): void {
  if (!isTraceable(frame)) return;
  using exception = takeError()!;
  using details = tupleOf(exception.type.value, exception.value, orNone(exception.traceback));
  const extras = details ? extrasOf(frame) : null;
  if (!extras || !reportEntry(frame, extras) || !endProfiledCall(frame, extras, "c_exception")) return;
  if (notifyTracer(frame, extras, "exception", valueOf(details))) restoreError(retain(exception));
}

export function traceUnwinding(frame: Frame): void {
  using exception = takeError();
  if (traceReturn(frame, None)) restoreError(retain(exception));
}
