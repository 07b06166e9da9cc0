// Async generators, and the awaitables that drive them.
//
// One frame does both `yield` and `await`. It has yielded if it stops in the state Suspended, and is awaiting if it
// stops in Delegating. An awaitable passes the second kind through, and ends with the first.

import { asyncGeneratorType, GeneratorState, PyGenerator, startSend, startThrow } from "../../eval/generator";
import { startAwaitIterator } from "../../eval/instructions/awaiting";
import { Own, Owned, retain, Value } from "../../heap/references";
import { staticData } from "../../heap/static-data";
import { startGetAttribute, succeeded } from "../../object/attributes";
import { NO_ARGUMENTS, startCall, startCallMethod, startCallVector } from "../../object/calls";
import { wait } from "../../object/continuation";
import { Deferred, defineType, showRepr, Status } from "../../object/declarations";
import { errorMatches, newException, raise, raiseWith, swallowError, warn } from "../../object/errors";
import { isIterator, PyAwaitingIterator, startNextOrStop } from "../../object/iteration";
import { newInstance } from "../../object/memory";
import { Slot } from "../../object/slots";
import { PyType } from "../../object/type";
import { ABSENT, cast, MISSING, None, orNone, valueOf, Vector } from "../../object/value";
import {
  GeneratorExit,
  RuntimeError,
  RuntimeWarning,
  StopAsyncIteration,
  StopIteration,
} from "../exceptions/hierarchy";
import { PyException } from "../exceptions/structs";
import { toThrown, warnOfOldSignature } from "./methods";
import { itemsOf } from "../list/list";
import { PyStr } from "../str/string";
import { PyTuple, tupleOf } from "../tuple/tuple";

@unmanaged
export class AsyncHooks {
  firstIteration: Owned;
  finalizer: Owned;
  /** How many frames a new coroutine records in `cr_origin`. */
  originDepth: i32;
}

export const asyncHooks = staticData<AsyncHooks>();

const enum Progress {
  Fresh,
  Started,
  Done,
}

@unmanaged
export class PyAsyncStep extends PyAwaitingIterator {
  generator: Own<PyGenerator>;
  progress: Progress;
  /** The value to send, or the three arguments of `athrow()`. For `aclose()` it is 0. */
  operand: Owned;

  get methodName(): PyStr {
    return this.type == sendStepType ? "asend" : this.operand ? "athrow" : "aclose";
  }

  get isClosing(): bool {
    return this.type == throwStepType && !this.operand;
  }
}

export const sendStepType = defineType<PyAsyncStep>("async_generator_asend");
const throwStepType = defineType<PyAsyncStep>("async_generator_athrow");

function startStep(type: PyType, generator: PyGenerator, operand: Value): Deferred {
  if (!generator.hooksAreCalled) {
    generator.hooksAreCalled = true;
    generator.finalizer = retain(asyncHooks.finalizer);
    using hook: Value = retain(asyncHooks.firstIteration);
    const result = wait(hook ? startCall(hook, generator.value) : None);
    if (!succeeded(result)) return 0;
  }
  const step = newInstance<PyAsyncStep>(type);
  if (!step) return 0;
  step.generator = retain(generator);
  step.operand = retain(operand);
  return step.value;
}

@slot(Slot.AsyncIterate, asyncGeneratorType)
@slot(Slot.Await, sendStepType, throwStepType, nextWithDefaultType)
function itself(self: Value): Value {
  return self;
}

@slot(Slot.AsyncNext, asyncGeneratorType)
function startNextStep(self: PyGenerator): Deferred {
  return startStep(sendStepType, self, None);
}

/** Return an awaitable that resumes it with a value. */
@method(asyncGeneratorType)
function asend(self: PyGenerator, value: Value): Deferred {
  return startStep(sendStepType, self, value);
}

/** Return an awaitable that raises an exception where it is suspended. */
@method(asyncGeneratorType)
function athrow(self: PyGenerator, type: Value, value: Value = MISSING, traceback: Value = MISSING): Deferred {
  using parts: PyTuple | null = warnOfOldSignature("athrow", value)
    ? tupleOf(type, orNone(value), orNone(traceback))
    : null;
  return parts ? startStep(throwStepType, self, valueOf(parts)) : 0;
}

/** Return an awaitable that raises GeneratorExit where it is suspended. */
@method(asyncGeneratorType)
function aclose(self: PyGenerator): Deferred {
  return startStep(throwStepType, self, 0);
}

@getter("ag_running", asyncGeneratorType)
function isRunning(self: PyGenerator): bool {
  return self.isRunningAsync;
}

/** What the awaitable makes of the generator's stopping with `result`. */
function conclude(step: PyAsyncStep, result: Owned, isAwaited: bool = false): Owned {
  const generator = step.generator;
  if (result && result != ABSENT && generator.state == GeneratorState.Delegating) return result;
  using yielded = result;
  generator.isRunningAsync = false;
  step.progress = Progress.Done;
  if (yielded && yielded != ABSENT) {
    if (step.isClosing) return raise(RuntimeError, "async generator ignored GeneratorExit");
    return isAwaited ? step.endWith(retain(yielded)) : raiseWith(StopIteration, yielded == None ? 0 : yielded);
  }
  if (yielded) raiseWith(StopAsyncIteration, 0);
  if (!errorMatches(StopAsyncIteration) && !errorMatches(GeneratorExit)) return 0;
  generator.isClosed = true;
  return step.isClosing ? raiseWith(StopIteration, 0) : 0;
}

function checkUsable(step: PyAsyncStep): Status {
  if (step.progress == Progress.Done) {
    const methods = step.type == sendStepType ? "__anext__()/asend()" : "aclose()/athrow()";
    return raise(RuntimeError, `cannot reuse already awaited ${methods}`);
  }
  if (step.progress == Progress.Started || !step.generator.isRunningAsync) return true;
  step.progress = Progress.Done;
  return raise(
    RuntimeError,
    `${step.type == sendStepType ? "anext" : step.methodName}(): asynchronous generator is already running`,
  );
}

function exceptionFor(step: PyAsyncStep): PyException | null {
  if (!step.operand) return newException(GeneratorExit, 0);
  const parts = itemsOf(step.operand);
  const exception = toThrown(parts[0], parts[1], parts[2]);
  if (!exception) step.progress = Progress.Done;
  return exception;
}

function startThrowing(step: PyAsyncStep, exception: PyException): Deferred {
  step.progress = Progress.Started;
  step.generator.isRunningAsync = true;
  const result = wait(startThrow(step.generator, exception));
  return conclude(step, result);
}

/** Resume the generator, and return what it awaits next. */
@method(sendStepType, throwStepType)
function send(self: PyAsyncStep, value: Value): Deferred {
  return startSendToStep(self, value, false);
}

export function startSendToStep(self: PyAsyncStep, value: Value, isAwaited: bool): Deferred {
  const generator: PyGenerator = self.generator;
  if (self.type == throwStepType && self.progress != Progress.Done && generator.state == GeneratorState.Finished) {
    self.progress = Progress.Done;
    return raiseWith(StopIteration, 0);
  }
  if (!checkUsable(self)) return 0;
  if (self.progress == Progress.Fresh && self.type == throwStepType) {
    if (generator.isClosed) {
      self.progress = Progress.Done;
      return raiseWith(StopAsyncIteration, 0);
    }
    if (value != None) return raise(RuntimeError, "can't send non-None value to a just-started coroutine");
    generator.isClosed = self.isClosing;
    using exception: Value = valueOf(exceptionFor(self));
    return exception ? startThrowing(self, cast<PyException>(exception)) : 0;
  }
  const sent: Value = self.progress == Progress.Fresh && value == None ? self.operand : value;
  self.progress = Progress.Started;
  generator.isRunningAsync = true;
  const result = wait(startSend(generator, sent));
  return conclude(self, result, isAwaited);
}

@slot(Slot.Next, sendStepType, throwStepType)
function advance(self: PyAsyncStep): Deferred {
  const item = wait(send(self, None));
  return self.endIfStopped(item);
}

/** Raise an exception in the generator, and return what it awaits next. */
@method("throw", sendStepType, throwStepType)
function throwInto(self: PyAsyncStep, type: Value, value: Value = MISSING, traceback: Value = MISSING): Deferred {
  using exception: PyException | null = warnOfOldSignature("throw", value) ? toThrown(type, value, traceback) : null;
  return exception && checkUsable(self) ? startThrowing(self, exception!) : 0;
}

/** Give the awaitable up, raising GeneratorExit in the generator. */
@method(sendStepType, throwStepType)
function close(self: PyAsyncStep): Deferred {
  if (self.progress == Progress.Done) return None;
  using result = wait(throwInto(self, GeneratorExit.value));
  if (result) return raise(RuntimeError, "coroutine ignored GeneratorExit");
  return swallowError(StopIteration) || swallowError(StopAsyncIteration) || swallowError(GeneratorExit) ? None : 0;
}

@slot(Slot.NeedsFinalizing, sendStepType, throwStepType)
function wasNeverAwaited(self: PyAsyncStep): bool {
  return self.progress == Progress.Fresh;
}

@slot(Slot.Finalize, sendStepType, throwStepType)
function warnOfNeglect(self: PyAsyncStep): Status {
  if (self.progress != Progress.Fresh) return true;
  const name = self.generator.qualifiedName.value;
  return warn(RuntimeWarning, `coroutine method '${self.methodName}' of ${showRepr(name)} was never awaited`);
}

/** What `anext(iterator, default)` returns. */
@unmanaged
class PyNextWithDefault extends PyAwaitingIterator {
  awaitable: Owned;
  fallback: Owned;
}

const nextWithDefaultType = defineType<PyNextWithDefault>("anext_awaitable");

function startForwarding(self: PyNextWithDefault, method: PyStr, args: Vector, count: i32): Deferred {
  using iterator = wait(startAwaitIterator(self.awaitable));
  using bound = wait(iterator ? startGetAttribute(iterator, method) : 0);
  const result = wait(bound ? startCallVector(bound, 0, args, count, null) : 0);
  return !result && swallowError(StopAsyncIteration) ? raiseWith(StopIteration, self.fallback) : result;
}

@slot(Slot.Next)
function advanceWithDefault(self: PyNextWithDefault): Deferred {
  using iterator = wait(startAwaitIterator(self.awaitable));
  const result = wait(
    !iterator ? 0 : isIterator(iterator) ? startNextOrStop(iterator) : startCallMethod(iterator, "send", None),
  );
  return !result && swallowError(StopAsyncIteration) ? self.endWith(retain(self.fallback)) : self.endIfStopped(result);
}

/** Resume the awaitable with a value. */
@method("send")
function sendWithDefault(self: PyNextWithDefault, args: Vector, count: i32): Deferred {
  return startForwarding(self, "send", args, count);
}

/** Raise an exception in the awaitable. */
@method("throw")
function throwWithDefault(self: PyNextWithDefault, args: Vector, count: i32): Deferred {
  return startForwarding(self, "throw", args, count);
}

/** Raise GeneratorExit in the awaitable. */
@method("close")
function closeWithDefault(self: PyNextWithDefault): Deferred {
  return startForwarding(self, "close", NO_ARGUMENTS, 0);
}

export function newNextWithDefault(awaitable: Value, fallback: Value): Owned {
  const made = newInstance<PyNextWithDefault>(nextWithDefaultType);
  if (!made) return 0;
  made.awaitable = retain(awaitable);
  made.fallback = retain(fallback);
  return made.value;
}
