// Works out a frame's events from the instruction that it has stopped at and the one before.

import { CodeFlag, locationAt, offsetAt, PyCode } from "./code";
import { extrasOf, Frame, FrameExtras, lineOfFrame } from "./frame";
import { fuel } from "./fuel";
import { isGeneratorLike, PyGenerator } from "./generator";
import { executeForNext } from "./instructions/loops";
import { instructionAfter } from "./link";
import { Next, read, readRegister } from "./operands";
import { letThrough, notifyMonitor, notifyProfiler, notifyTracer, rearmTracing, TraceEvent, tracing } from "./tracing";
import { divert } from "./transfer";
import {
  CallInstruction,
  CallStarInstruction,
  ForNextInstruction,
  genericFormOf,
  Op,
  ReturnInstruction,
  YieldFromInstruction,
  YieldInstruction,
} from "../generated/instructions";
import { Owned, release, retain, Value } from "../heap/references";
import { uncompiled } from "../jit/units";
import { keywordCountOf } from "../object/calls";
import { begin } from "../object/continuation";
import { Status } from "../object/declarations";
import { errorOccurred, newException, restoreError, takeError } from "../object/errors";
import { isInstance, TypeFlag } from "../object/type";
import { cast, hasType, None, orNone, tagInt, typeOf, valueOf } from "../object/value";
import { StopIteration } from "../types/exceptions/hierarchy";
import { PyException } from "../types/exceptions/structs";
import {
  boundMethodType,
  functionType,
  nativeFunctionType,
  newNativeFunction,
  PyBoundMethod,
  PyFunction,
} from "../types/functions/callables";
import { methodDescriptorType, PyDescriptor, PyMethodDescriptor } from "../types/functions/descriptors";
import { isExactSequence, itemCountOf, itemsOf } from "../types/list/list";
import { PyStr } from "../types/str/string";
import { isTuple, PyTuple, tupleOf } from "../types/tuple/tuple";

/** A `tracedPc` that is no instruction's, so that the next one starts a line. */
const FIRST_LINE_PENDING: usize = usize.MAX_VALUE;

function opcodeAt(pc: usize): Op {
  return pc == FIRST_LINE_PENDING ? Op.Nop : genericFormOf(load<u8>(pc));
}

function isTraceable(frame: Frame): bool {
  const isInPrologue =
    frame.code.has(CodeFlag.Generator | CodeFlag.Coroutine | CodeFlag.AsyncGenerator) && !frame.generator;
  return !frame.code.has(CodeFlag.Hidden) && !isInPrologue && !fuel.isTerminating;
}

function instructionBefore(code: PyCode, pc: usize): usize {
  let before = code.instructions;
  while (instructionAfter(before) < pc) before = instructionAfter(before);
  return before;
}

/** The yield that a frame goes on from, or 0 if it is starting. */
function lastYieldOf(frame: Frame): usize {
  const generator = frame.generator;
  if (!generator) return 0;
  const resumeAt = uncompiled(generator.resumeAt);
  if (opcodeAt(resumeAt) == Op.YieldFrom) return resumeAt;
  const before = instructionBefore(frame.code, resumeAt);
  return opcodeAt(before) == Op.Yield ? before : 0;
}

/** `thrown` is the exception that a generator is resumed with, or 0. */
function reportEntry(frame: Frame, extras: FrameExtras, thrown: Value): Status {
  if (extras.tracedPc) return true;
  const pc = frame.pc;
  // The event belongs to the `def`, or to the yield.
  frame.pc = lastYieldOf(frame);
  extras.tracedPc = frame.pc ? frame.pc : FIRST_LINE_PENDING;
  const event = thrown ? TraceEvent.Throw : frame.pc ? TraceEvent.Resume : TraceEvent.Start;
  const isReported =
    notifyTracer(frame, event, "call", None) &&
    notifyProfiler(frame, event, "call", None) &&
    notifyMonitor(frame, event, frame.pc, thrown ? thrown : None);
  frame.pc = pc;
  return isReported;
}

/** `event` is Return, Yield or Unwind, whose value is the exception. */
export function traceExit(frame: Frame, event: TraceEvent, value: Value): Status {
  const extras = frame.extras;
  if (!extras || !extras.tracedPc || !isTraceable(frame)) return true;
  const result = event == TraceEvent.Unwind ? None : value;
  const pc = frame.pc;
  using held = retain(value);
  rearmTracing();
  const isReported =
    notifyTracer(frame, event, "return", result) &&
    notifyProfiler(frame, event, "return", result) &&
    notifyMonitor(frame, event, pc, held);
  extras.tracedPc = frame.pc == pc ? 0 : frame.pc;
  return isReported;
}

/** The profiler hears only of native functions, and sees a method as bound. */
function profiledForm(callee: Value, self: Value): Owned {
  if (hasType(callee, nativeFunctionType)) return retain(callee);
  if (!hasType(callee, methodDescriptorType) || !self || !isInstance(self, cast<PyDescriptor>(callee).owner)) return 0;
  return valueOf(newNativeFunction(cast<PyMethodDescriptor>(callee).definition, self));
}

/** `call` is the callee and its first argument, if it has one. */
function reportCallStage(frame: Frame, pc: usize, event: TraceEvent, name: PyStr, call: PyTuple): Status {
  using profiled = tracing.profiler ? profiledForm(call.items[0], call.length > 1 ? call.items[1] : 0) : 0;
  if (profiled ? !notifyProfiler(frame, event, name, profiled) : errorOccurred()) return false;
  return notifyMonitor(frame, event, pc, call.value);
}

function reportCall(frame: Frame, extras: FrameExtras, opcode: Op): Status {
  if (!tracing.profiler && !(tracing.monitored & TraceEvent.Call)) return true;
  let callee: Value;
  let first: Value;
  if (opcode == Op.Call) {
    const instruction = changetype<CallInstruction>(frame.pc);
    callee = read(frame, instruction.callee);
    first = read(frame, instruction.self);
    if (!first && instruction.count > keywordCountOf(instruction.keywords)) first = read(frame, instruction.item(0));
  } else {
    const instruction = changetype<CallStarInstruction>(frame.pc);
    const positional = read(frame, instruction.positional);
    callee = read(frame, instruction.callee);
    first = isExactSequence(positional) && itemCountOf(positional) ? itemsOf(positional)[0] : 0;
  }
  if (opcode == Op.Call && hasType(callee, boundMethodType)) {
    first = cast<PyBoundMethod>(callee).self;
    callee = cast<PyBoundMethod>(callee).callable;
  }
  const isPython = hasType(callee, functionType) || hasType(callee, boundMethodType);
  // The compiler's own calls are not the program's.
  if (hasType(callee, functionType) && cast<PyFunction>(callee).code.has(CodeFlag.Hidden)) return true;
  using call = tupleOf(callee, first);
  if (!call || !reportCallStage(frame, frame.pc, TraceEvent.Call, "c_call", call)) return false;
  if (!isPython) replaceWatched(extras, call.value);
  return true;
}

export function replaceWatched(extras: FrameExtras, value: Value): void {
  const old = extras.watched;
  extras.watched = retain(value);
  release(old);
}

function takeWatched(extras: FrameExtras): Owned {
  const watched = extras.watched;
  extras.watched = 0;
  return watched;
}

function isCall(opcode: Op): bool {
  return opcode == Op.Call || opcode == Op.CallStar;
}

function reportException(frame: Frame, event: TraceEvent, exception: PyException): Status {
  using details = tupleOf(exception.type.value, exception.value, orNone(exception.traceback));
  if (!details || !notifyTracer(frame, event, "exception", details.value)) return false;
  return notifyMonitor(frame, event, frame.pc, exception.value);
}

/** Reports the StopIteration that an iterator's end stands for. Built-in iterators end without one. */
function reportExhaustion(frame: Frame, previous: usize, iterator: Value): Status {
  const isGenerator = isGeneratorLike(iterator);
  const isLoop = opcodeAt(previous) == Op.ForNext;
  let result: Value = isGenerator ? orNone(cast<PyGenerator>(iterator).result) : None;
  if (!isLoop) result = readRegister(frame, changetype<YieldFromInstruction>(previous).value);
  if (result == None && !typeOf(iterator).has(TypeFlag.Heap) && (isLoop || !isGenerator)) return true;
  using stop = newException(StopIteration, result == None ? 0 : result);
  const pc = frame.pc;
  frame.pc = previous;
  const isReported =
    stop != null && reportException(frame, isGenerator ? TraceEvent.StopIteration : TraceEvent.Raise, stop!);
  if (isReported) frame.pc = pc;
  return isReported;
}

function isBranch(opcode: Op): bool {
  return (opcode >= Op.JumpIf && opcode <= Op.JumpIfCompare) || opcode == Op.ForNext;
}

/** Reports how the last instruction turned out. */
function reportOutcome(frame: Frame, extras: FrameExtras, previous: usize): Status {
  const opcode = opcodeAt(previous);
  const pc = frame.pc;
  using watched = takeWatched(extras);
  if (isTuple(watched) && isCall(opcode)) {
    frame.pc = previous;
    if (!reportCallStage(frame, previous, TraceEvent.NativeReturn, "c_return", cast<PyTuple>(watched))) return false;
    frame.pc = pc;
    return true;
  }
  const fellThrough = previous != FIRST_LINE_PENDING && pc == instructionAfter(previous);
  if (watched && fellThrough && (opcode == Op.ForNext || opcode == Op.YieldFrom)) {
    if (!reportExhaustion(frame, previous, watched)) return false;
  }
  if (!tracing.monitored) return true;
  const destination = tagInt(offsetAt(frame.code, pc));
  if (opcode == Op.Jump || opcode == Op.Loop) return notifyMonitor(frame, TraceEvent.Jump, previous, destination);
  if (!isBranch(opcode)) return true;
  const isLeft = fellThrough != (opcode == Op.ForNext);
  return notifyMonitor(frame, isLeft ? TraceEvent.BranchLeft : TraceEvent.BranchRight, previous, destination);
}

function reportLine(frame: Frame, extras: FrameExtras, previous: usize): Status {
  const pc = frame.pc;
  const line = lineOfFrame(frame);
  // A `for` goes back when it reaches its ForNext from the body, which follows the jump that entered the loop.
  const body = opcodeAt(pc) == Op.ForNext ? changetype<ForNextInstruction>(pc).target : 0;
  const repeatsFor = body != 0 && previous >= body && previous <= pc;
  if (repeatsFor && tracing.monitored & TraceEvent.Jump) {
    const top = tagInt(offsetAt(frame.code, body) - 2);
    if (!notifyMonitor(frame, TraceEvent.Jump, previous, top)) return false;
  }
  const isNew = previous == FIRST_LINE_PENDING || line != locationAt(frame.code, previous).line;
  if (!line || frame.pc != pc || !(isNew || repeatsFor || opcodeAt(previous) == Op.Loop)) return true;
  if (!extras.skipsLines && !notifyTracer(frame, TraceEvent.Line, "line", None)) return false;
  return !isNew || frame.pc != pc || notifyMonitor(frame, TraceEvent.Line, pc, tagInt(line));
}

function wantsSteps(extras: FrameExtras): bool {
  return extras.tracesOpcodes || (tracing.monitored & TraceEvent.Instruction) != 0;
}

function reportStep(frame: Frame, extras: FrameExtras): Status {
  if (!wantsSteps(extras)) return true;
  if (extras.tracesOpcodes && !notifyTracer(frame, TraceEvent.Instruction, "opcode", None)) return false;
  if (!notifyMonitor(frame, TraceEvent.Instruction, frame.pc, None)) return false;
  extras.steppedPc = frame.pc;
  return true;
}

/** `breakpoint()` asks for the next instruction, expecting one on its own line. If there is none, the call stands in. */
function reportEndOfCall(frame: Frame, extras: FrameExtras, previous: usize): Status {
  if (!wantsSteps(extras) || !isCall(opcodeAt(previous)) || extras.steppedPc == previous) return true;
  if (locationAt(frame.code, previous).line == lineOfFrame(frame)) return true;
  const pc = frame.pc;
  frame.pc = previous;
  if (!reportStep(frame, extras)) return false;
  frame.pc = pc;
  return true;
}

/** Reports what an instruction is about to do. */
function reportIntent(frame: Frame, extras: FrameExtras): Status {
  const pc = frame.pc;
  if (!reportStep(frame, extras)) return false;
  const opcode = opcodeAt(pc);
  if (isCall(opcode)) return reportCall(frame, extras, opcode);
  if (opcode == Op.Return)
    return traceExit(frame, TraceEvent.Return, read(frame, changetype<ReturnInstruction>(pc).value));
  if (opcode == Op.Yield)
    return traceExit(frame, TraceEvent.Yield, read(frame, changetype<YieldInstruction>(pc).value));
  if (opcode == Op.ForNext) replaceWatched(extras, readRegister(frame, changetype<ForNextInstruction>(pc).iterator));
  if (opcode == Op.YieldFrom)
    replaceWatched(extras, readRegister(frame, changetype<YieldFromInstruction>(pc).iterator));
  return true;
}

function reportInstruction(frame: Frame): Status {
  const extras = extrasOf(frame);
  const generator = frame.generator;
  if (!extras || !reportEntry(frame, extras, generator ? valueOf(generator.thrown) : 0)) return false;
  const previous = extras.tracedPc;
  let pc = frame.pc;
  extras.tracedPc = pc;
  if (!reportOutcome(frame, extras, previous) || !reportEndOfCall(frame, extras, previous)) return false;
  if (frame.pc == pc && !reportLine(frame, extras, previous)) return false;
  // A callback may move the frame at a yield too.
  do {
    pc = frame.pc;
    extras.tracedPc = pc;
    if (!reportIntent(frame, extras)) return false;
  } while (frame.pc != pc);
  return true;
}

export function traceInstruction(frame: Frame): Next {
  const isSeen = isTraceable(frame) && load<u8>(frame.pc) != <u8>Op.MakeCell;
  const extras = frame.extras;
  // Letting go of a call's argument may queue a finaliser, which has to run before the instruction's own events.
  if (isSeen && extras && extras.watched && isCall(opcodeAt(extras.tracedPc)))
    return reportOutcome(frame, extras, extras.tracedPc) ? frame.pc : divert(0);
  if (isSeen && !reportInstruction(frame)) return divert(0);
  const loop = changetype<ForNextInstruction>(frame.pc);
  // A loop with no body would never stop again if it were let through.
  if (isSeen && opcodeAt(frame.pc) == Op.ForNext && loop.target == frame.pc)
    return divert(begin(executeForNext(readRegister(frame, loop.iterator))));
  return letThrough(frame);
}

// In each of the following, an exception that a callback raises takes the place of the one that is being raised.

export function traceException(frame: Frame): void {
  if (!isTraceable(frame)) return;
  using exception = takeError()!;
  const extras = extrasOf(frame);
  if (!extras || !reportEntry(frame, extras, exception.value)) return;
  using watched = takeWatched(extras);
  if (isTuple(watched) && isCall(opcodeAt(frame.pc))) {
    if (!reportCallStage(frame, frame.pc, TraceEvent.NativeRaise, "c_exception", cast<PyTuple>(watched))) return;
  }
  if (reportException(frame, TraceEvent.Raise, exception)) restoreError(retain(exception));
}

/** `event` is Reraise, or Handled with the address of the handler. */
export function traceUnwindingStep(frame: Frame, event: TraceEvent, pc: usize): void {
  if (!isTraceable(frame)) return;
  using exception = takeError()!;
  if (notifyMonitor(frame, event, pc, exception.value)) restoreError(retain(exception));
}

export function traceEnd(frame: Frame, hasRaised: bool): void {
  rearmTracing();
  if (!hasRaised) return;
  using exception = takeError()!;
  if (traceExit(frame, TraceEvent.Unwind, exception.value)) restoreError(retain(exception));
}
