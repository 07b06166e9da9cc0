// What Python sees of generators and coroutines.

import {
  asyncGeneratorType,
  coroutineType,
  delegateOf,
  GeneratorState,
  generatorType,
  needsUnwinding,
  PyGenerator,
  startClose,
  startSend,
  startThrow,
  unchain,
} from "../../eval/generator";
import { toException } from "../../eval/instructions/exceptions";
import { tracebackType } from "../../eval/transfer";
import { clearObjectAt, Own, Owned, retain, Value } from "../../heap/references";
import { succeeded } from "../../object/attributes";
import { startCall, startCallImported, startCallSpread } from "../../object/calls";
import { settle, wait } from "../../object/continuation";
import { Deferred, defineType, showRepr, Status } from "../../object/declarations";
import { newException, raise, reportUnraisable, restoreError, takeError, warn } from "../../object/errors";
import { PyAwaitingIterator, raiseStopIterationFor } from "../../object/iteration";
import { newInstance } from "../../object/memory";
import { Slot } from "../../object/slots";
import { isInstance, PyType } from "../../object/type";
import { ABSENT, cast, hasType, MISSING, None, orNone, typeName } from "../../object/value";
import { setTraceback } from "../exceptions/base";
import { DeprecationWarning, TypeError } from "../exceptions/hierarchy";
import { isException, isExceptionClass, PyException } from "../exceptions/structs";
import { newBuilder } from "../str/builder";
import { isStr, PyStr } from "../str/string";
import { isTuple, PyTuple } from "../tuple/tuple";

/** Turns the ABSENT of a generator that has returned into StopIteration. */
function stopIfFinished(generator: PyGenerator, result: Owned): Owned {
  return result == ABSENT ? raiseStopIterationFor(generator.value) : result;
}

export function warnOfOldSignature(method: PyStr, value: Value): Status {
  const advice = "is deprecated, use the single-arg signature instead.";
  return !value || warn(DeprecationWarning, `the (type, exc, tb) signature of ${method}() ${advice}`);
}

/** The exception that the arguments of `throw` describe. */
export function toThrown(type: Value, value: Value, traceback: Value): PyException | null {
  if (orNone(traceback) != None && !hasType(traceback, tracebackType)) {
    return raise(TypeError, "throw() third argument must be a traceback object");
  }
  let exception: PyException | null = null;
  if (isException(type)) {
    if (orNone(value) != None) return raise(TypeError, "instance exception may not have a separate value");
    exception = retain(cast<PyException>(type));
  } else if (!isExceptionClass(type)) {
    return raise(
      TypeError,
      `exceptions must be classes or instances deriving from BaseException, not ${typeName(type)}`,
    );
  } else if (value && isInstance(value, cast<PyType>(type))) {
    exception = retain(cast<PyException>(value));
  } else if (isTuple(value)) {
    using made = settle(startCallSpread(type, cast<PyTuple>(value), null));
    exception = made ? toException(made, "exceptions must derive from BaseException") : takeError();
  } else {
    exception = newException(cast<PyType>(type), value == None ? 0 : value);
    if (!exception) exception = takeError();
  }
  if (exception && orNone(traceback) != None) setTraceback(exception, traceback);
  return exception;
}

/** Resume it with a value, and return the next one that it yields. */
@method(generatorType, coroutineType)
function send(self: PyGenerator, value: Value): Deferred {
  const result = wait(startSend(self, value));
  return stopIfFinished(self, result);
}

/** Raise an exception where it is suspended, and return the next value that it yields. */
@method("throw", generatorType, coroutineType)
function throwInto(self: PyGenerator, type: Value, value: Value = MISSING, traceback: Value = MISSING): Deferred {
  using exception: PyException | null = warnOfOldSignature("throw", value) ? toThrown(type, value, traceback) : null;
  if (!exception) return 0;
  const result = wait(startThrow(self, exception!));
  return stopIfFinished(self, result);
}

/** Raise GeneratorExit where it is suspended. */
@method(generatorType, coroutineType)
function close(self: PyGenerator): Deferred {
  return startClose(self);
}

/** Return its size in bytes, with its frame's. */
@method("__sizeof__", generatorType, coroutineType, asyncGeneratorType)
function sizeOfGenerator(self: PyGenerator): u32 {
  return offsetof<PyGenerator>() + (self.frame ? self.code.frameSize : 0);
}

@slot(Slot.NeedsFinalizing, generatorType, coroutineType, asyncGeneratorType)
function needsFinalizing(self: PyGenerator): bool {
  if (self.state == GeneratorState.Finished) return false;
  if (self.type == coroutineType && self.state == GeneratorState.Created) return true;
  return (self.finalizer != 0 && !self.isClosed) || needsUnwinding(self);
}

@slot(Slot.Finalize, generatorType, coroutineType, asyncGeneratorType)
function finalize(self: PyGenerator): Deferred {
  if (self.state == GeneratorState.Finished) return None;
  if (self.finalizer && !self.isClosed) return startCall(self.finalizer, self.value);
  const isUnawaited: bool = self.type == coroutineType && self.state == GeneratorState.Created;
  const result = wait(
    isUnawaited ? startCallImported("_warning_filters", "_warn_unawaited", self.value) : startClose(self),
  );
  if (succeeded(result)) return None;
  const error = takeError();
  const activity = isUnawaited ? "finalizing coroutine" : "closing generator";
  const message = `Exception ignored while ${activity} ${showRepr(self.value)}`;
  restoreError(error);
  reportUnraisable(message, None);
  return None;
}

@slot(Slot.Repr, generatorType, coroutineType, asyncGeneratorType)
function represent(self: PyGenerator): PyStr | null {
  return newBuilder()
    .addOwned(`<${self.type.name} object ${self.qualifiedName} at `)
    .addAddress(self.value)
    .add(">")
    .finish();
}

@getter("__name__", generatorType, coroutineType, asyncGeneratorType)
function getName(self: PyGenerator): Value {
  return self.name.value;
}

@getter("__qualname__", generatorType, coroutineType, asyncGeneratorType)
function getQualifiedName(self: PyGenerator): Value {
  return self.qualifiedName.value;
}

function rename(field: usize, attribute: PyStr, name: Value): Status {
  if (!isStr(name)) return raise(TypeError, `${attribute} must be set to a string object`);
  retain(name);
  clearObjectAt(field);
  store<usize>(field, <usize>name);
  return true;
}

@setter("__name__", generatorType, coroutineType, asyncGeneratorType)
function setName(self: PyGenerator, name: Value): Status {
  return rename(changetype<usize>(self) + offsetof<PyGenerator>("name"), "__name__", name);
}

@setter("__qualname__", generatorType, coroutineType, asyncGeneratorType)
function setQualifiedName(self: PyGenerator, name: Value): Status {
  return rename(changetype<usize>(self) + offsetof<PyGenerator>("qualifiedName"), "__qualname__", name);
}

@getter("gi_code", generatorType)
@getter("cr_code", coroutineType)
@getter("ag_code", asyncGeneratorType)
function getCode(self: PyGenerator): Value {
  return self.code.value;
}

@getter("gi_frame", generatorType)
@getter("cr_frame", coroutineType)
@getter("ag_frame", asyncGeneratorType)
function getFrame(self: PyGenerator): Value {
  return orNone(self.frame);
}

@getter("gi_running", generatorType)
@getter("cr_running", coroutineType)
function isRunning(self: PyGenerator): bool {
  return unchain(self).state == GeneratorState.Running;
}

@getter("gi_suspended", generatorType)
@getter("cr_suspended", coroutineType)
@getter("ag_suspended", asyncGeneratorType)
function isSuspended(self: PyGenerator): bool {
  return unchain(self).state == GeneratorState.Suspended || self.state == GeneratorState.Delegating;
}

@getter("gi_yieldfrom", generatorType)
@getter("cr_await", coroutineType)
@getter("ag_await", asyncGeneratorType)
function getDelegate(self: PyGenerator): Value {
  return orNone(delegateOf(self));
}

@getter("cr_origin", coroutineType)
function getOrigin(self: PyGenerator): Value {
  return orNone(self.origin);
}

/** What `coroutine.__await__()` returns. */
@unmanaged
class PyCoroutineWrapper extends PyAwaitingIterator {
  coroutine: Own<PyGenerator>;
}

const coroutineWrapperType = defineType<PyCoroutineWrapper>("coroutine_wrapper");

@slot(Slot.Await, coroutineType)
function wrapCoroutine(self: PyGenerator): PyCoroutineWrapper | null {
  const wrapper = newInstance<PyCoroutineWrapper>(coroutineWrapperType);
  if (wrapper) wrapper.coroutine = retain(self);
  return wrapper;
}

@slot(Slot.Next)
function advanceWrapped(self: PyCoroutineWrapper): Deferred {
  const item = wait(send(self.coroutine, None));
  return self.endIfStopped(item);
}

/** Resume the coroutine with a value, and return the next one that it yields. */
@method("send")
function sendToWrapped(self: PyCoroutineWrapper, value: Value): Deferred {
  return send(self.coroutine, value);
}

/** Raise an exception in the coroutine, and return the next value that it yields. */
@method("throw")
function throwIntoWrapped(
  self: PyCoroutineWrapper,
  type: Value,
  value: Value = MISSING,
  traceback: Value = MISSING,
): Deferred {
  return throwInto(self.coroutine, type, value, traceback);
}

/** Raise GeneratorExit in the coroutine. */
@method("close")
function closeWrapped(self: PyCoroutineWrapper): Deferred {
  return startClose(self.coroutine);
}
