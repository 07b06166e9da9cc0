// Suspending and resuming the frame of a generator, a coroutine or an async generator.

import { PyCode } from "./code";
import { Frame, hasRoomAbove, pushFrame, retireFrame, ReturnMode } from "./frame";
import { findHandler } from "./link";
import { readRegister, write } from "./operands";
import { HandlerState, raiseRecursionError, thread } from "./thread";
import { tracing } from "./tracing";
import { YieldFromInstruction } from "../generated/instructions";
import { Own, Owned, release, retain, Value } from "../heap/references";
import { wait } from "../object/continuation";
import { Deferred, defineType, Status } from "../object/declarations";
import {
  errorMatches,
  newException,
  raise,
  raiseFromCause,
  restoreError,
  setContext,
  swallowError,
} from "../object/errors";
import { Slot } from "../object/slots";
import { TypeFlag } from "../object/type";
import { ABSENT, clearValues, hasType, None, orNone, PyObject } from "../object/value";
import {
  GeneratorExit,
  RuntimeError,
  StopAsyncIteration,
  StopIteration,
  TypeError,
  ValueError,
} from "../types/exceptions/hierarchy";
import { PyException } from "../types/exceptions/structs";
import { PyStr } from "../types/str/string";

export const enum GeneratorState {
  Created,
  /** At a `yield`. */
  Suspended,
  /** In a `yield from` or an `await`. */
  Delegating,
  Running,
  Finished,
}

@unmanaged
export class PyGenerator extends PyObject {
  state: GeneratorState;
  /** Null once it has finished. */
  frame: Own<Frame | null>;
  resumeAt: usize;
  /** The register that gets the value that is sent in, or 0. */
  sentTo: u32;
  /** Its HandlerState. */
  handled: Own<PyException | null>;
  outerState: HandlerState | null;
  code: Own<PyCode>;
  name: Own<PyStr>;
  qualifiedName: Own<PyStr>;
  /** What it returned, until someone takes it. */
  result: Owned;
  /** An exception on its way to the iterator that it delegates to. */
  thrown: Own<PyException | null>;

  /**
   * When an item has come up through a chain of `yield from`, only its ends are suspended. The frames between stay
   * linked, as if they were running, and this is the innermost. Call `unchain` before trusting a state of Running.
   */
  chain: Frame | null;

  // For an async generator.
  hooksAreCalled: bool;
  isClosed: bool;
  isRunningAsync: bool;
  finalizer: Owned;
  /** For a coroutine: where it was made, if that is being recorded. */
  origin: Owned;

  @inline
  get handlerState(): HandlerState {
    return changetype<HandlerState>(changetype<usize>(this) + offsetof<PyGenerator>("handled"));
  }

  clearContents(): void {
    const frame = this.frame;
    if (frame) suspendChain(unchain(this));
    if (frame) frame.generator = null;
    this.state = GeneratorState.Finished;
  }
}

export const generatorType = defineType<PyGenerator>("generator", TypeFlag.AllowsWeakReferences);
export const coroutineType = defineType<PyGenerator>("coroutine", TypeFlag.AllowsWeakReferences);
export const asyncGeneratorType = defineType<PyGenerator>("async_generator", TypeFlag.AllowsWeakReferences);

/** A generator or a coroutine: what `yield from` and `await` can resume directly. */
@inline
export function isGeneratorLike(value: Value): bool {
  return hasType(value, generatorType) || hasType(value, coroutineType);
}

/** Really suspends the frames of the generator's `chain`, if it has one. */
@inline
export function suspendChain(generator: PyGenerator): void {
  if (generator.chain) suspendLinkedFrames(generator);
}

@cold
function suspendLinkedFrames(outermost: PyGenerator): void {
  for (let frame = outermost.chain!; frame != outermost.frame;) {
    const caller = frame.caller;
    frame.generator!.state = GeneratorState.Delegating;
    frame.previous = null;
    frame = caller;
  }
  outermost.chain = null;
}

/** Really suspends a generator that is part of another's `chain`. */
export function unchain(generator: PyGenerator): PyGenerator {
  for (
    let outer = generator;
    outer.state == GeneratorState.Running && outer.frame!.returnMode == ReturnMode.Delegate;
  ) {
    outer = outer.frame!.caller.generator!;
    suspendChain(outer);
    if (generator.state != GeneratorState.Running) break;
  }
  return generator;
}

function generatorKindName(generator: PyGenerator): PyStr {
  return generator.type == asyncGeneratorType ? "async generator" : generator.type.name;
}

/** Marks a generator as running, and gives its frame, for the caller to link. */
@inline
export function wakeGenerator(generator: PyGenerator, sent: Value): Frame {
  const frame = changetype<Frame>(generator.frame);
  generator.state = GeneratorState.Running;
  generator.outerState = thread.handlerState;
  thread.handlerState = generator.handlerState;
  if (generator.sentTo) write(frame, generator.sentTo, retain(sent));
  return frame;
}

/** Pops a generator's frame at a yield, and gives the caller's. */
@inline
export function suspendGenerator(frame: Frame, state: GeneratorState, resumeAt: usize, sentTo: u32): Frame {
  const generator = changetype<PyGenerator>(frame.generator);
  const caller = frame.caller;
  generator.state = state;
  generator.resumeAt = resumeAt;
  generator.sentTo = sentTo;
  thread.handlerState = changetype<HandlerState>(generator.outerState);
  frame.previous = null;
  thread.frame = caller;
  return caller;
}

/** Ends a generator whose frame has returned, or raised if `result` is 0. Gives ABSENT or 0. */
export function finishGenerator(generator: PyGenerator, result: Owned): Owned {
  const frame = changetype<Frame>(generator.frame);
  suspendChain(generator);
  frame.generator = null;
  frame.previous = null;
  generator.frame = null;
  generator.state = GeneratorState.Finished;
  generator.result = result;
  thread.handlerState = changetype<HandlerState>(generator.outerState);
  if (result) return ABSENT;
  if (errorMatches(StopIteration))
    return raiseFromCause(RuntimeError, `${generatorKindName(generator)} raised StopIteration`);
  if (generator.type != asyncGeneratorType || !errorMatches(StopAsyncIteration)) return 0;
  return raiseFromCause(RuntimeError, "async generator raised StopAsyncIteration");
}

export function takeGeneratorResult(generator: PyGenerator): Owned {
  const result = orNone(generator.result);
  generator.result = 0;
  return result;
}

function checkResumable(generator: PyGenerator): Status {
  if (unchain(generator).state == GeneratorState.Running) {
    return raise(ValueError, `${generatorKindName(generator)} already executing`);
  }
  if (generator.state == GeneratorState.Finished && generator.type == coroutineType) {
    return raise(RuntimeError, "cannot reuse already awaited coroutine");
  }
  if (!hasRoomAbove(thread.frame)) return raiseRecursionError();
  return true;
}

/** Sends a value in. Gives what is yielded, or ABSENT once it has returned: see `takeGeneratorResult`. */
export function startSend(generator: PyGenerator, sent: Value): Deferred {
  if (generator.state >= GeneratorState.Running || !hasRoomAbove(thread.frame)) {
    if (!checkResumable(generator)) return 0;
  }
  if (generator.state == GeneratorState.Finished) {
    release(takeGeneratorResult(generator));
    return ABSENT;
  }
  if (generator.state == GeneratorState.Created && sent != None) {
    return raise(TypeError, `can't send non-None value to a just-started ${generatorKindName(generator)}`);
  }
  const frame = wakeGenerator(generator, sent);
  frame.pc = generator.resumeAt;
  return pushFrame(frame);
}

/**
 * Raises a borrowed exception where the generator is suspended, and gives what `startSend` gives. It goes first to the
 * iterator that the generator delegates to, which GeneratorExit closes instead.
 */
export function startThrow(generator: PyGenerator, exception: PyException): Deferred {
  if (!checkResumable(generator)) return 0;
  if (generator.state == GeneratorState.Finished) return restoreError(retain(exception));
  if (generator.state == GeneratorState.Delegating) {
    generator.thrown = retain(exception);
  } else {
    const handled = generator.handled;
    if (handled) setContext(exception, handled);
    restoreError(retain(exception));
  }
  return pushFrame(wakeGenerator(generator, None));
}

/** Ends a generator that is not running, and runs none of it. */
export function discardGenerator(generator: PyGenerator): void {
  if (generator.state >= GeneratorState.Running) return;
  generator.clearContents();
  const frame = changetype<Frame>(generator.frame);
  generator.frame = null;
  clearValues(frame.registers, frame.registerCount);
  retireFrame(frame);
}

/** Closes a generator or a coroutine, and gives what it returned. */
export function startClose(generator: PyGenerator): Deferred {
  if (!needsUnwinding(generator)) {
    discardGenerator(generator);
    return None;
  }
  using exit: PyException | null = newException(GeneratorExit, 0);
  if (!exit) return 0;
  using result = wait(startThrow(generator, changetype<PyException>(exit)));
  if (!result) return swallowError(GeneratorExit) ? None : 0;
  if (result == ABSENT) return takeGeneratorResult(generator);
  return raise(RuntimeError, `${generatorKindName(generator)} ignored GeneratorExit`);
}

/** Whether closing it could run any code, or has to be shown to a tracer. */
export function needsUnwinding(generator: PyGenerator): bool {
  if (generator.state == GeneratorState.Created || generator.state == GeneratorState.Finished) return false;
  const frame = changetype<Frame>(generator.frame);
  return generator.state != GeneratorState.Suspended || tracing.isOn || findHandler(frame.code, frame.pc) != null;
}

/** The iterator that a generator is delegating to, borrowed, or 0. */
export function delegateOf(generator: PyGenerator): Value {
  if (unchain(generator).state != GeneratorState.Delegating) return 0;
  const frame = changetype<Frame>(generator.frame);
  return readRegister(frame, changetype<YieldFromInstruction>(frame.pc).iterator);
}

@slot(Slot.Next, generatorType)
function nextFromGenerator(self: PyGenerator): Deferred {
  return startSend(self, None);
}
