// The calls from compiled code that can run Python. Each gives 0 if the code cannot go on: see `leaveAfterCall`.

import { startFunction } from "../eval/arguments";
import { claimFrame, Frame, hasRoomAbove, linkFrame, ReturnMode, stockFrame } from "../eval/frame";
import { fuel, refuelInPlace } from "../eval/fuel";
import { GeneratorState, generatorType, PyGenerator, startSend, wakeGenerator } from "../eval/generator";
import { makeGenerator } from "../eval/instructions/generators";
import { Instruction } from "../eval/link";
import { finishInInterpreter, runFrame, runUnlessPaused } from "../eval/run";
import { raiseRecursionError, thread } from "../eval/thread";
import { popFrame } from "../eval/transfer";
import { MakeGeneratorInstruction, Op } from "../generated/instructions";
import { tryAllocate } from "../heap/allocator";
import { Contents } from "../heap/blocks";
import { interrupts, OPCODE_MASK } from "../heap/interrupts";
import { Owned, release, releaseInline, retain, Value } from "../heap/references";
import { callUnit, hasRoomFor } from "./entering";
import { isCompiledFrame, ShadowFrame } from "./frames";
import { compiled, CompiledUnit } from "./units";
import { keywordCountOf, startCallVector, startWithFour } from "../object/calls";
import { begin, wait } from "../object/continuation";
import { Deferred } from "../object/declarations";
import { errorOccurred, raiseMemoryError } from "../object/errors";
import { raiseStopIterationFor, startNext, startNextOrStop } from "../object/iteration";
import { dispatcherFor, rejectInitializerResult } from "../object/slot-dispatch";
import { Slot, startEntry } from "../object/slots";
import {
  ABSENT,
  cast,
  hasType,
  Keywords,
  None,
  NotImplemented,
  orNone,
  PENDING,
  PyObject,
  typeOf,
  Vector,
} from "../object/value";
import {
  boundMethodType,
  functionType,
  nativeFunctionType,
  PyBoundMethod,
  PyFunction,
  PyNativeFunction,
} from "../types/functions/callables";
import { PyAsyncStep, startSendToStep } from "../types/generators/asynchronous";
import { PyTuple } from "../types/tuple/tuple";

@inline
const MAX_ARGUMENTS = 16;
/** A call's terms: a bit for each argument that the caller gives up, one for the function, and then their count. */
@inline
export const OWNS_CALLEE: u32 = 1 << MAX_ARGUMENTS;
@inline
export const COUNT_SHIFT: u32 = 24;
const OWNED_ARGUMENTS: u32 = OWNS_CALLEE - 1;

/** The slow part of `outcomeOf`, which compiled code calls itself after a native. */
export function reconsider(result: Owned): Owned {
  if (result == PENDING) result = runUnlessPaused();
  if (result && result != PENDING && isCompiledFrame(thread.frame)) {
    if (interrupts.mask == OPCODE_MASK || (fuel.remaining < 0 && refuelInPlace())) return result;
  }
  thread.result = result;
  return 0;
}

/** For what a `start...` function gave. */
@inline
export function outcomeOf(result: Owned): Owned {
  if (result & ~PENDING && isCompiledFrame(thread.frame) && interrupts.mask == OPCODE_MASK) return result;
  return reconsider(result);
}

/** For what running a frame gave. */
@inline
function outcomeOfRun(result: Owned): Owned {
  if (result != PENDING) return outcomeOf(result);
  thread.result = result;
  return 0;
}

/** If not, the interpreter has to ask for fuel itself, or the JIT would never see that the code is running. */
@inline
function isCompiledAt(pc: usize): bool {
  return <Op>changetype<Instruction>(pc).opcode == Op.EnterCompiled;
}

function callWithFrame(shadow: ShadowFrame, terms: u32): Owned {
  const code = shadow.callee.code;
  const items = shadow.asFrame.registers;
  if (!hasRoomAbove(thread.frame) || (!code.spareFrames && !stockFrame(code))) {
    releaseLent(shadow, terms);
    return errorOccurred() ? 0 : raiseRecursionError();
  }
  const frame = claimFrame(terms & OWNS_CALLEE ? shadow.callee : retain(shadow.callee), code);
  for (let index = 0; index < <i32>(terms >> COUNT_SHIFT); index++) {
    frame.registers[index] = (terms >> index) & 1 ? items[index] : retain(items[index]);
  }
  frame.pc = code.entry;
  linkFrame(frame, thread.frame, ReturnMode.Native);
  const first = changetype<MakeGeneratorInstruction>(frame.pc);
  if (fuel.remaining < 0 && (isCompiledAt(frame.pc) || <Op>first.opcode == Op.MakeGenerator)) refuelInPlace();
  if (<Op>first.opcode != Op.MakeGenerator || interrupts.mask != OPCODE_MASK) return runFrame(frame);
  const generator = makeGenerator(frame, first);
  return generator ? generator : popFrame(frame, 0);
}

@inline
function releaseLent(shadow: ShadowFrame, terms: u32): void {
  if (!(terms & (OWNED_ARGUMENTS | OWNS_CALLEE))) return;
  for (let owned = terms & OWNED_ARGUMENTS; owned; owned &= owned - 1) {
    releaseInline(shadow.asFrame.registers[ctz(owned)]);
  }
  if (terms & OWNS_CALLEE) releaseInline(shadow.callee);
}

@inline
function canRun(unit: CompiledUnit | null, shadow: ShadowFrame, caller: Frame): bool {
  return unit != null && fuel.remaining > 0 && hasRoomFor(unit, changetype<usize>(shadow), caller.depth + 1);
}

/** `concludeShadow` has to follow. */
@inline
function runShadow(unit: CompiledUnit, shadow: ShadowFrame, caller: Frame): Owned {
  fuel.remaining--;
  shadow.real = null;
  shadow.previous = caller;
  shadow.asFrame.depth = caller.depth + 1;
  thread.frame = shadow.asFrame;
  return callUnit(unit, shadow.asFrame, changetype<usize>(shadow));
}

@inline
function concludeShadow(shadow: ShadowFrame, result: Owned): Owned {
  if (result == PENDING) return finishInInterpreter(changetype<Frame>(shadow.real));
  thread.frame = shadow.previous;
  return result;
}

/** Gives the result of the call, 0, or PENDING if its frame is still to be run. */
@inline
function callShadow(shadow: ShadowFrame, terms: u32, unit: CompiledUnit, caller: Frame): Owned {
  if (!canRun(unit, shadow, caller)) return callWithFrame(shadow, terms);
  if (unit.rebound) {
    for (let lent = unit.rebound & ~terms; lent; lent &= lent - 1) retain(shadow.asFrame.registers[ctz(lent)]);
    terms &= ~unit.rebound;
  }
  const result = runShadow(unit, shadow, caller);
  releaseLent(shadow, terms);
  return concludeShadow(shadow, result);
}

@inline
function canRunLent(unit: CompiledUnit | null): bool {
  return canRun(unit, changetype<ShadowFrame>(compiled.top), thread.frame) && !unit!.rebound && !thread.isUnwinding;
}

/** For a function with one to three parameters. What it has no parameter for is 0. */
@inline
function runLent(callee: PyFunction, first: Value, second: Value, third: Value): Deferred {
  const shadow = changetype<ShadowFrame>(compiled.top);
  const registers = shadow.asFrame.registers;
  shadow.callee = retain(callee);
  registers[0] = retain(first);
  if (second) registers[1] = retain(second);
  if (third) registers[2] = retain(third);
  const result = runShadow(changetype<CompiledUnit>(callee.code.direct), shadow, thread.frame);
  releaseInline(first);
  if (second) releaseInline(second);
  if (third) releaseInline(third);
  releaseInline(callee);
  return concludeShadow(shadow, result);
}

/** Calls a function with the arguments before the first that is 0, of which there is at least one. */
export function startWithThree(callee: PyFunction, first: Value, second: Value, third: Value): Deferred {
  const count = !second ? 1 : !third ? 2 : 3;
  if (callee.code.directArity == count && canRunLent(callee.code.direct))
    return runLent(callee, first, second, second ? third : 0);
  return startWithFour(callee, first, second, third, 0);
}

/** `startFunction`, which for compiled code needs no frame. Unless `self` is 0 it goes first. */
export function startFunctionDirectly(
  callee: PyFunction,
  self: Value,
  items: Vector,
  count: i32,
  keywords: Keywords,
): Deferred {
  const first = <i32>(self != 0);
  const total = callee.code.directArity;
  const missing = total - count - first;
  const unit = callee.code.direct;
  if (!missing && !keywords && <u32>(total - 1) < 3 && canRunLent(unit)) {
    const rest = items.skip(1 - first);
    return runLent(callee, self ? self : items[0], total > 1 ? rest[0] : 0, total > 2 ? rest[1] : 0);
  }
  const defaults = changetype<PyTuple>(callee.defaults);
  // No tuple reads as an empty one.
  const isSuited = unit != null && !keywords && <u32>missing <= <u32>defaults.length && !thread.isUnwinding;
  if (!isSuited || interrupts.mask != OPCODE_MASK || unit!.stackSize > compiled.end - compiled.top) {
    return startFunction(callee, self, items, count, keywords);
  }
  const shadow = changetype<ShadowFrame>(compiled.top);
  shadow.callee = retain(callee);
  shadow.asFrame.registers[0] = retain(self);
  for (let index = 0; index < count; index++) shadow.asFrame.registers[first + index] = retain(items[index]);
  for (let index = 1; index <= missing; index++)
    shadow.asFrame.registers[total - index] = retain(defaults.items[defaults.length - index]);
  return callShadow(shadow, ((1 << total) - 1) | OWNS_CALLEE | (total << COUNT_SHIFT), unit!, thread.frame);
}

/**
 * Calls the function that compiled code has put in a shadow frame, with a value for each of its parameters. `unit` is
 * that of its code, if there is one, which the caller can load sooner.
 */
export function invoke(shadow: ShadowFrame, terms: u32, unit: CompiledUnit, caller: Frame): Owned {
  const result = callShadow(shadow, terms, unit, caller);
  if (result & ~PENDING && isCompiledFrame(caller) && interrupts.mask == OPCODE_MASK) return result;
  return outcomeOfRun(result);
}

/** The same for a function that may have any parameters. */
export function invokeLoosely(shadow: ShadowFrame, terms: u32, unit: CompiledUnit, caller: Frame): Owned {
  const count = <i32>(terms >> COUNT_SHIFT);
  const total = shadow.callee.code.directArity;
  const registers = shadow.asFrame.registers;
  // No tuple reads as an empty one.
  const defaults = changetype<PyTuple>(shadow.callee.defaults);
  const hasRoom = total <= MAX_ARGUMENTS && registers.skip(total).address < compiled.end;
  if (<u32>(total - count) > <u32>defaults.length || !hasRoom) {
    const started = begin(startFunction(shadow.callee, 0, registers, count, null));
    releaseLent(shadow, terms);
    return outcomeOf(started);
  }
  for (let index = count; index < total; index++) {
    registers[index] = retain(defaults.items[defaults.length - total + index]);
    terms += (1 << COUNT_SHIFT) | (1 << index);
  }
  return invoke(shadow, terms, unit, caller);
}

/** For compiled code that has called a unit itself, and met something unusual. */
export function concludeDirectCall(shadow: ShadowFrame, result: Owned): Owned {
  return outcomeOfRun(concludeShadow(shadow, result));
}

/** The same for the method of an operator's left operand. */
export function invokeOperator(shadow: ShadowFrame, terms: u32, unit: CompiledUnit, caller: Frame): Owned {
  const result = invoke(shadow, terms, unit, caller);
  if (result && result != NotImplemented) return result;
  if (result) thread.result = result;
  compiled.resultMode = ReturnMode.Operator;
  return 0;
}

/** The same for `__init__`. It consumes the instance, which is the first argument and the result. */
export function invokeInitializer(shadow: ShadowFrame, terms: u32, unit: CompiledUnit, caller: Frame): Owned {
  const instance = shadow.asFrame.registers[0];
  const result = callShadow(shadow, terms, unit, caller);
  if (result == None) return outcomeOf(instance);
  if (result == PENDING) thread.pendingFrame.instance = cast<PyObject>(instance);
  else release(instance);
  return outcomeOfRun(result && result != PENDING ? rejectInitializerResult(result) : result);
}

// A native with `*args` may keep their address while it is suspended, so they cannot stay on compiled code's stack.

@inline
function startWithPair(entry: u32, self: Value, first: Value, second: Value, count: i32): Deferred {
  using items: usize = tryAllocate(16, Contents.Bytes);
  if (!items) return raiseMemoryError();
  store<Value>(items, first);
  store<Value>(items, second, 8);
  return startEntry(entry, self, changetype<Vector>(items), count, null);
}

export function callNativeEntry(entry: u32, self: Value, first: Value, second: Value, count: i32): Owned {
  return outcomeOf(begin(startWithPair(entry, self, first, second, count)));
}

@inline
function startWithCopy(callee: Value, self: Value, items: Vector, count: i32, keywords: Keywords): Deferred {
  using copy: usize = tryAllocate((count + 1) << 3, Contents.Bytes);
  if (!copy) return raiseMemoryError();
  for (let index: i32 = 0; index < count; index++) store<Value>(copy + (index << 3), items[index]);
  return startCallVector(callee, self, changetype<Vector>(copy), count - keywordCountOf(keywords), keywords);
}

export function callAnything(callee: Value, self: Value, items: Vector, count: i32, keywords: Keywords): Owned {
  const given = count - keywordCountOf(keywords);
  if (!self && hasType(callee, boundMethodType) && hasType(cast<PyBoundMethod>(callee).callable, functionType)) {
    self = cast<PyBoundMethod>(callee).self;
    callee = cast<PyBoundMethod>(callee).callable;
  }
  if (hasType(callee, functionType))
    return outcomeOf(begin(startFunctionDirectly(cast<PyFunction>(callee), self, items, given, keywords)));
  if (!self && hasType(callee, nativeFunctionType)) {
    const native = cast<PyNativeFunction>(callee);
    if (!native.definition.takesRest)
      return outcomeOf(begin(startEntry(native.definition.entry, native.self, items, given, keywords)));
  }
  return outcomeOf(begin(startWithCopy(callee, self, items, count, keywords)));
}

@inline
function runResumed(generator: PyGenerator): Owned {
  const frame = wakeGenerator(generator, None);
  frame.pc = generator.resumeAt;
  linkFrame(frame, thread.frame, ReturnMode.Native);
  if (fuel.remaining < 0 && isCompiledAt(frame.pc)) refuelInPlace();
  return runFrame(frame);
}

@inline
function send(generator: PyGenerator): Owned {
  if (generator.state >= GeneratorState.Running || !hasRoomAbove(thread.frame)) {
    return outcomeOf(begin(startSend(generator, None)));
  }
  return outcomeOfRun(runResumed(generator));
}

/** `startSend` of None, which for compiled code does not go by way of PENDING. */
export function startResume(generator: PyGenerator): Deferred {
  const isCompiled = generator.state < GeneratorState.Running && isCompiledAt(generator.resumeAt);
  if (!isCompiled || !hasRoomAbove(thread.frame) || thread.isUnwinding || fuel.remaining <= 0)
    return startSend(generator, None);
  return runResumed(generator);
}

/** Gives the next item, or ABSENT. */
export function resumeGenerator(generator: Value): Owned {
  return send(cast<PyGenerator>(generator));
}

/** `next`, for code that would only drop its StopIteration. That is not made unless the code has to leave. */
function startNextOrEnd(iterator: Value): Deferred {
  if (typeOf(iterator).slot(Slot.Next) == dispatcherFor(Slot.Next)) return startNextOrStop(iterator);
  const item = wait(startNext(iterator));
  if (item != ABSENT) return item;
  const hasResult = hasType(iterator, generatorType) && orNone(cast<PyGenerator>(iterator).result) != None;
  const goesOn = !hasResult && isCompiledFrame(thread.frame) && interrupts.mask == OPCODE_MASK;
  return goesOn ? ABSENT : raiseStopIterationFor(iterator);
}

export function nextOrEnd(iterator: Value): Owned {
  return outcomeOf(begin(startNextOrEnd(iterator)));
}

@inline
function unlessWaiting(result: Owned): Owned {
  if (result == ABSENT || !result) return result;
  thread.result = result;
  return 0;
}

/** Gives ABSENT if the coroutine finishes without waiting. */
export function awaitCoroutine(coroutine: Value): Owned {
  return unlessWaiting(resumeGenerator(coroutine));
}

/** The same for an async generator's next item. */
export function awaitItem(step: Value): Owned {
  return unlessWaiting(outcomeOf(begin(startSendToStep(cast<PyAsyncStep>(step), None, true))));
}
