// Making generators, `yield` and `yield from`.

import { observedType } from "../caches/adaptive";
import { CodeFlag } from "../code";
import { Frame, hasRoomAbove, lineOfFrame, linkFrame, ReturnMode, SPENT, visibleFrame } from "../frame";
import { fuel } from "../fuel";
import {
  asyncGeneratorType,
  coroutineType,
  GeneratorState,
  generatorType,
  isGeneratorLike,
  PyGenerator,
  startClose,
  startSend,
  startThrow,
  suspendChain,
  suspendGenerator,
  wakeGenerator,
} from "../generator";
import { Instruction } from "../link";
import { Next, readRegister, switchTo, take, transfer, write, writeResult } from "../operands";
import { takeRunResult } from "../run";
import { thread } from "../thread";
import { traceExit } from "../trace-events";
import { TraceEvent, tracing } from "../tracing";
import { deliver, divert, leaveWith, resultForCaller, takeContinuation, YIELD_NOW } from "../transfer";
import {
  CallInstruction,
  ForNextInstruction,
  MakeGeneratorInstruction,
  Op,
  YieldFromInstruction,
  YieldInstruction,
} from "../../generated/instructions";
import { Contents } from "../../heap/blocks";
import { zeroWords } from "../../heap/bytes";
import { interrupts, OPCODE_MASK } from "../../heap/interrupts";
import { Owned, retain, Value } from "../../heap/references";
import { callerOf, currentFrame } from "../../jit/frames";
import { startGetOptionalAttribute, succeeded } from "../../object/attributes";
import { startCall, startCallMethod } from "../../object/calls";
import { begin, wait } from "../../object/continuation";
import { Deferred } from "../../object/declarations";
import {
  clearError,
  errorMatches,
  raise,
  raiseException,
  reportUnraisable,
  setContext,
  takeError,
} from "../../object/errors";
import { isIterator, startIterate, startNext, startNextOrStop, takeDelegateResult } from "../../object/iteration";
import { allocateObject } from "../../object/memory";
import { dispatcherFor } from "../../object/slot-dispatch";
import { Slot } from "../../object/slots";
import { isInstance } from "../../object/type";
import { ABSENT, cast, hasType, None, orNone, tagInt, typeOf, valueOf } from "../../object/value";
import { GeneratorExit, StopIteration, TypeError } from "../../types/exceptions/hierarchy";
import { PyException, PyStopIteration } from "../../types/exceptions/structs";
import { asyncHooks, PyAsyncStep, sendStepType, startSendToStep } from "../../types/generators/asynchronous";
import { listAppendOwned, newList } from "../../types/list/list";
import { tupleFrom, tupleOf } from "../../types/tuple/tuple";

/** The generator that now owns a frame. */
@inline
export function newGenerator(frame: Frame, resumeAt: usize): PyGenerator | null {
  const code = frame.code;
  const type = code.has(CodeFlag.Coroutine)
    ? coroutineType
    : code.has(CodeFlag.AsyncGenerator)
      ? asyncGeneratorType
      : generatorType;
  const generator = allocateObject<PyGenerator>(type, offsetof<PyGenerator>(), Contents.Container);
  if (!generator) return null;
  zeroWords(changetype<usize>(generator) + 8, offsetof<PyGenerator>() - 8);
  generator.frame = frame;
  generator.resumeAt = resumeAt;
  generator.code = retain(code);
  generator.name = retain(frame.callee.name);
  generator.qualifiedName = retain(frame.callee.qualifiedName);
  frame.generator = generator;
  return generator;
}

/** Pops a frame, and gives its generator. */
export function makeGenerator(frame: Frame, instruction: MakeGeneratorInstruction): Owned {
  const generator = newGenerator(frame, instruction.resumeAt ? instruction.resumeAt : instruction.following);
  if (!generator) return 0;
  thread.frame = frame.caller;
  frame.previous = null;
  if (generator.type == coroutineType && asyncHooks.originDepth) generator.origin = describeOrigin(currentFrame());
  return generator.value;
}

export function executeMakeGenerator(frame: Frame, instruction: MakeGeneratorInstruction): Next {
  const generator = makeGenerator(frame, instruction);
  if (!generator) return divert(0);
  const mode = frame.returnMode;
  if (mode >= <usize>ReturnMode.Count && !frame.instance) {
    writeResult(thread.frame, changetype<CallInstruction>(thread.frame.pc).destination, generator);
    return mode;
  }
  const chain = takeContinuation(frame);
  return deliver(resultForCaller(frame, generator), mode, chain);
}

@inline
function suspendInYieldFrom(frame: Frame): Frame {
  return suspendGenerator(frame, GeneratorState.Delegating, frame.pc, changetype<YieldFromInstruction>(frame.pc).value);
}

/** Passes a value on from a frame that has just been suspended, and through every `yield from` that is waiting. */
export function passYielded(frame: Frame, value: Owned): Next {
  if (frame.returnMode == ReturnMode.Delegate && !tracing.isOn) {
    const innermost = thread.frame;
    for (frame = innermost; frame.returnMode == ReturnMode.Delegate;) frame = frame.caller;
    if (frame != innermost) frame.generator!.chain = innermost;
    suspendInYieldFrom(frame);
  }
  return deliver(value, frame.returnMode, takeContinuation(frame));
}

/** Gives the caller's frame. */
@inline
export function suspendAtYield(frame: Frame, instruction: YieldInstruction): Frame {
  const resumeAt = instruction.resumeAt ? instruction.resumeAt : instruction.following;
  return suspendGenerator(frame, GeneratorState.Suspended, resumeAt, instruction.destination);
}

@fastPath(Op.Yield)
function yieldValue(frame: Frame, instruction: YieldInstruction): Next {
  const value = take(frame, instruction.value);
  frame.pc = instruction.address;
  instruction.valueType = observedType(value);
  const caller = suspendAtYield(frame, instruction);
  if (frame.returnMode != ReturnMode.ForNext) {
    if (frame.returnMode == ReturnMode.Native && !frame.continuation) return transfer(leaveWith(value));
    return transfer(passYielded(frame, value));
  }
  const loop = changetype<ForNextInstruction>(caller.pc);
  write(caller, loop.destination, value);
  return switchTo(caller, loop.target);
}

/** Suspends a frame whose `finishYieldFrom` asked to yield, and gives the value. */
export function yieldDelegated(frame: Frame): Owned {
  const value = takeRunResult();
  if (tracing.isOn && !traceExit(frame, TraceEvent.Yield, value))
    reportUnraisable("Exception ignored in a trace function", None);
  suspendInYieldFrom(frame);
  return value;
}

/** Gives ABSENT for an iterator that has raised StopIteration, and puts its value in the instruction's register. */
function catchStop(frame: Frame, instruction: YieldFromInstruction, result: Owned): Owned {
  if (result || !errorMatches(StopIteration)) return result;
  using stop = changetype<PyStopIteration>(takeError());
  write(frame, instruction.value, retain(orNone(stop.result)));
  return ABSENT;
}

/** Closes the iterator that a generator delegates to. */
function startCloseDelegate(iterator: Value): Deferred {
  if (isGeneratorLike(iterator)) return startClose(cast<PyGenerator>(iterator));
  using close = wait(startGetOptionalAttribute(iterator, "close"));
  if (!close) reportUnraisable("Exception ignored while closing generator", iterator);
  return close && close != ABSENT ? startCall(close) : None;
}

/** What comes back out of a delegate has the exception that the generator is handling as its context. */
function chainToHandled(generator: PyGenerator, outcome: Owned): Owned {
  const handled = generator.handled;
  if (!outcome && handled) setContext(changetype<PyException>(thread.exception), handled);
  return outcome;
}

function startThrowIntoDelegate(frame: Frame, instruction: YieldFromInstruction, iterator: Value): Deferred {
  const generator: PyGenerator = changetype<PyGenerator>(frame.generator);
  using exception: PyException = changetype<PyException>(generator.thrown);
  generator.thrown = null;
  // An async generator that is being closed may still await, so its GeneratorExit is thrown in like any other.
  if (isInstance(exception.value, GeneratorExit) && generator.type != asyncGeneratorType) {
    const closed = wait(startCloseDelegate(iterator));
    return succeeded(closed) ? raiseException(retain(exception)) : 0;
  }
  if (isGeneratorLike(iterator)) {
    const outcome = wait(startThrow(cast<PyGenerator>(iterator), exception));
    return chainToHandled(generator, outcome);
  }
  using method = wait(startGetOptionalAttribute(iterator, "throw"));
  if (!method || method == ABSENT) return method ? raiseException(retain(exception)) : 0;
  const result = wait(startCall(method, exception.value));
  return chainToHandled(generator, catchStop(frame, instruction, result));
}

function startSendToDelegate(frame: Frame, instruction: YieldFromInstruction, iterator: Value, sent: Value): Deferred {
  if (isGeneratorLike(iterator)) return startSend(cast<PyGenerator>(iterator), sent);
  if (hasType(iterator, sendStepType)) return startSendToStep(cast<PyAsyncStep>(iterator), sent, true);
  const isNative: bool = isIterator(iterator) && typeOf(iterator).slot(Slot.Next) != dispatcherFor(Slot.Next);
  const result = wait(
    sent != None || !isIterator(iterator)
      ? startCallMethod(iterator, "send", sent)
      : isNative
        ? startNext(iterator)
        : startNextOrStop(iterator),
  );
  return catchStop(frame, instruction, result);
}

export function executeYieldFrom(frame: Frame, instruction: YieldFromInstruction, value: Value, iterator: Value): Next {
  const own = changetype<PyGenerator>(frame.generator);
  const generator = cast<PyGenerator>(iterator);
  if (own.chain && value == None && !own.thrown && resumeChain(own, generator))
    return resumeDelegates(thread.frame.generator!);
  suspendChain(own);
  if (own.thrown) return divert(begin(startThrowIntoDelegate(frame, instruction, iterator)));
  const canResume = isGeneratorLike(iterator) && generator.state < GeneratorState.Running && hasRoomAbove(frame);
  if (!canResume || (generator.state == GeneratorState.Created && value != None)) {
    return divert(begin(startSendToDelegate(frame, instruction, iterator, value)));
  }
  // It may become part of a chain, which only changes its state.
  own.resumeAt = instruction.address;
  own.sentTo = instruction.value;
  linkFrame(wakeGenerator(generator, value), frame, ReturnMode.Delegate);
  write(frame, instruction.value, None);
  return value == None && generator.sentTo ? resumeDelegates(generator) : generator.resumeAt;
}

/** Has all the frames of a generator's `chain` run again at once, unless one of them would have to be looked at. */
@inline
function resumeChain(outermost: PyGenerator, delegate: PyGenerator): bool {
  const innermost = outermost.chain!;
  const depth = thread.frame.depth;
  const steps = innermost.depth - depth;
  if (delegate.frame!.depth != depth + 1 || fuel.remaining < steps || !hasRoomAbove(innermost)) return false;
  if (interrupts.mask != OPCODE_MASK) return false;
  fuel.remaining -= steps;
  outermost.chain = null;
  thread.frame = innermost;
  thread.handlerState = innermost.generator!.handlerState;
  return true;
}

/** Goes straight down a chain of `yield from` that has been sent None, as running each in turn would. */
function resumeDelegates(generator: PyGenerator): Next {
  while (<Op>changetype<Instruction>(generator.resumeAt).opcode == Op.YieldFrom && interrupts.mask == OPCODE_MASK) {
    const frame = thread.frame;
    const iterator = readRegister(frame, changetype<YieldFromInstruction>(generator.resumeAt).iterator);
    const inner = cast<PyGenerator>(iterator);
    if (frame.pc != generator.resumeAt) break;
    if (!isGeneratorLike(iterator) || inner.state >= GeneratorState.Running || !hasRoomAbove(frame)) break;
    linkFrame(wakeGenerator(inner, None), frame, ReturnMode.Delegate);
    generator = inner;
  }
  return generator.resumeAt;
}

export function finishYieldFrom(frame: Frame, instruction: YieldFromInstruction, result: Owned): Next {
  if (result != ABSENT) {
    thread.result = result;
    return YIELD_NOW;
  }
  const iterator = readRegister(frame, instruction.iterator);
  const returned = takeDelegateResult(iterator);
  if (returned) write(frame, instruction.value, returned);
  write(frame, instruction.iterator, SPENT);
  return instruction.resumeAt ? instruction.resumeAt : instruction.following;
}

export function executeGetYieldFromIterator(frame: Frame, iterable: Value): Deferred {
  if (!hasType(iterable, coroutineType)) return startIterate(iterable);
  if (frame.code.has(CodeFlag.Coroutine | CodeFlag.IterableCoroutine)) return retain(iterable);
  return raise(TypeError, "cannot 'yield from' a coroutine object in a non-coroutine generator");
}

/** A coroutine's `cr_origin`. It is only an aid, so without memory it is left out. */
function describeOrigin(caller: Frame): Owned {
  using places = newList();
  let frame = visibleFrame(caller);
  for (; places && frame && places.length < asyncHooks.originDepth; frame = visibleFrame(callerOf(frame!))) {
    const place = tupleOf(frame.code.filename.value, tagInt(lineOfFrame(frame)), frame.code.name.value);
    if (!listAppendOwned(places, valueOf(place))) break;
  }
  const origin = places ? tupleFrom(places.items, places.length) : null;
  clearError();
  return valueOf(origin);
}
