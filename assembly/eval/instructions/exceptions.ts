// Raising and handling exceptions, and `with`.

import { Frame } from "../frame";
import { chargeForItems } from "../limits";
import { consumeSource, Next } from "../operands";
import { thread } from "../thread";
import { divert, unwindAgain } from "../transfer";
import { RaiseInstruction } from "../../generated/instructions";
import { Owned, release, retain, Value } from "../../heap/references";
import { startBind } from "../../object/attributes";
import { startCall } from "../../object/calls";
import { Deferred, Raised, Truth } from "../../object/declarations";
import { handledException, newException, raise, raiseException, restoreError } from "../../object/errors";
import { lookupType } from "../../object/lookup";
import { hasTypeFlag, isInstance, PyType, TypeFlag } from "../../object/type";
import { cast, None, orNone, typeOf } from "../../object/value";
import { RuntimeError, SystemError, TypeError } from "../../types/exceptions/hierarchy";
import { isException, isExceptionClass, PyException } from "../../types/exceptions/structs";
import { itemCountOf, itemsOf } from "../../types/list/list";
import { newBuilder } from "../../types/str/builder";
import { PyStr } from "../../types/str/string";
import { isTuple } from "../../types/tuple/tuple";
import { qualifiedTypeName } from "../../types/type-names";

/** An exception from a class or an instance, as `raise` takes them. `complaint` is for anything else. */
export function toException(value: Value, complaint: PyStr): PyException | null {
  if (isException(value)) return retain(cast<PyException>(value));
  if (isExceptionClass(value)) return newException(cast<PyType>(value), 0);
  return raise(TypeError, complaint);
}

function raiseGiven(value: Value, cause: Value): Raised {
  using exception = toException(value, "exceptions must derive from BaseException");
  if (!exception) return 0;
  if (cause) {
    const made = cause == None ? null : toException(cause, "exception causes must derive from BaseException");
    if (!made && cause != None) return 0;
    release(exception.cause);
    exception.cause = made;
    exception.suppressesContext = true;
  }
  return raiseException(retain(exception));
}

export function executeRaise(frame: Frame, instruction: RaiseInstruction, exception: Value, cause: Value): Next {
  if (exception) {
    raiseGiven(exception, cause);
    consumeSource(frame, instruction.exception);
    return divert(0);
  }
  const handled = handledException();
  return handled ? executeReraise(frame, handled.value) : divert(raise(RuntimeError, "No active exception to reraise"));
}

export function executeReraise(frame: Frame, exception: Value): Next {
  if (!isException(exception)) return divert(raise(SystemError, "bad bytecode: expected an exception"));
  restoreError(retain(cast<PyException>(exception)));
  return unwindAgain(frame);
}

/** Makes an exception, or else nothing, the one being handled. Gives the one before. */
function exchangeHandled(exception: Value): Owned {
  const state = thread.handlerState;
  const previous = orNone(state.handled);
  state.handled = isException(exception) ? retain(cast<PyException>(exception)) : null;
  return previous;
}

export function executeEnterHandler(exception: Value): Owned {
  return exchangeHandled(exception);
}

export function executeLeaveHandler(saved: Value): Owned {
  return exchangeHandled(saved);
}

/** Whether an `except` clause that names `classes` catches the exception. */
export function executeJumpUnlessMatches(exception: Value, classes: Value): Truth {
  const count = isTuple(classes) ? itemCountOf(classes) : 1;
  chargeForItems(count);
  let matches = false;
  for (let index = 0; index < count; index++) {
    const type = isTuple(classes) ? itemsOf(classes)[index] : classes;
    if (!isExceptionClass(type)) {
      return raise(TypeError, "catching classes that do not inherit from BaseException is not allowed");
    }
    matches = matches || isInstance(exception, cast<PyType>(type));
  }
  return <Truth>matches;
}

export function specialMethodName(method: i32): PyStr {
  return method == 0 ? "__enter__" : method == 1 ? "__exit__" : method == 2 ? "__aenter__" : "__aexit__";
}

function raiseNotContextManager(owner: Value, method: i32): Raised {
  const type = typeOf(owner);
  const isAsync = method >= 2;
  using name = qualifiedTypeName(type);
  if (!name) return 0;
  const message = newBuilder().addOwned(`'${name}' object does not support the ${isAsync ? "asynchronous " : ""}`);
  message.addOwned(`context manager protocol (missed ${specialMethodName(method)} method)`);
  const other = isAsync ? 0 : 2;
  if (lookupType(type, specialMethodName(other)) && lookupType(type, specialMethodName(other + 1))) {
    message.addOwned(` but it supports the ${isAsync ? "" : "asynchronous "}context manager protocol.`);
    message.addOwned(` Did you mean to use '${isAsync ? "" : "async "}with'?`);
  }
  return raise(TypeError, message.finish());
}

export function executeLoadSpecial(owner: Value, method: i32): Deferred {
  const found = lookupType(typeOf(owner), specialMethodName(method));
  if (!found) return raiseNotContextManager(owner, method);
  if (!hasTypeFlag(found, TypeFlag.MethodLike)) return startBind(found, owner, typeOf(owner));
  thread.methodSelf = retain(owner);
  return retain(found);
}

export function executeCallExit(callee: Value, self: Value, exception: Value): Deferred {
  using traceback: Value = retain(isException(exception) ? orNone(cast<PyException>(exception).traceback) : None);
  using type: Value = retain(typeOf(exception).value);
  return self ? startCall(callee, self, type, exception, traceback) : startCall(callee, type, exception, traceback);
}
