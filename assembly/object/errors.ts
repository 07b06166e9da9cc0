// The exception that is being raised. Functions report it by their return value; nothing unwinds the Wasm stack.

import { fuel } from "../eval/fuel";
import { beginTermination, chargeSteps, noteHeapExcess } from "../eval/limits";
import { HandlerState, thread } from "../eval/thread";
import { Own, release, retain, Value } from "../heap/references";
import { staticData } from "../heap/static-data";
import { succeeded } from "./attributes";
import { call, callMethod, startCallImported } from "./calls";
import { settle } from "./continuation";
import { Raised, showRepr, Status } from "./declarations";
import { newInstance } from "./memory";
import { isSubtype, PyType, TypeFlag } from "./type";
import { cast, orNone, tagInt, typeName, valueOf } from "./value";
import {
  AttributeError,
  BaseException,
  MemoryError,
  NameError,
  StopIteration,
  TypeError,
} from "../types/exceptions/hierarchy";
import { isException, PyException, PyStopIteration } from "../types/exceptions/structs";
import { PyStr } from "../types/str/string";
import { tupleOf } from "../types/tuple/tuple";

@inline
export function errorOccurred(): bool {
  return thread.exception != null;
}

/** Whether the exception being raised is of this class. A run that is being terminated matches nothing. */
export function errorMatches(type: PyType): bool {
  const exception = thread.exception;
  return exception != null && !fuel.isTerminating && isSubtype(exception.type, type);
}

/** Takes the exception that is being raised, with its reference. */
export function takeError(): PyException | null {
  const exception = thread.exception;
  thread.exception = null;
  return exception;
}

/** Raises an exception again as it is, consuming it. Null clears. */
export function restoreError(exception: PyException | null): Raised {
  const old = thread.exception;
  thread.exception = exception;
  if (old) release(old);
  return 0;
}

export function clearError(): void {
  restoreError(null);
}

/** Clears the exception being raised if it is of this class, and says whether it did. */
export function swallowError(type: PyType): bool {
  if (!errorMatches(type)) return false;
  clearError();
  return true;
}

/** The exception that the innermost `except` or `finally` is handling, borrowed. */
export function handledException(): PyException | null {
  for (let state: HandlerState | null = thread.handlerState; state; state = state.outer) {
    if (state.handled) return state.handled;
  }
  return null;
}

/** Cuts the chain that starts at `context` where it leads to the exception. */
function cutChainAt(exception: PyException, context: PyException): void {
  let length = 0;
  // The chain may have a cycle already. A second walker at half speed finds that.
  let slow = context;
  let isSlowTurn = false;
  for (let link = context; link.context; link = changetype<PyException>(link.context)) {
    const next = link.context;
    if (next == exception) {
      link.context = null;
      release(next);
      break;
    }
    if (next == slow) break;
    if (isSlowTurn) slow = changetype<PyException>(slow.context);
    isSlowTurn = !isSlowTurn;
    length++;
  }
  if (length >= 64) chargeSteps(length >> 3);
}

/** Makes `context`, which is borrowed, the exception's `__context__`, without closing a cycle. */
export function setContext(exception: PyException, context: PyException): void {
  if (exception == context) return;
  if (exception.hasBeenContext) cutChainAt(exception, context);
  context.hasBeenContext = true;
  retain(context);
  release(exception.context);
  exception.context = context;
}

/** Raises an exception object, consuming it. Null means that making it has raised something else. */
export function raiseException(exception: PyException | null): Raised {
  if (!exception) return 0;
  const handled = handledException();
  if (handled) setContext(exception, handled);
  return restoreError(exception);
}

/** Calls an exception class with one borrowed argument, or with none for 0. */
export function newException(type: PyType, argument: Value): PyException | null {
  if (type.has(TypeFlag.Heap) || !hasPlainConstructor(type)) {
    using made = call(type.value, argument);
    if (!made || isException(made)) return cast<PyException | null>(retain(made));
    const expectation = "should have returned an instance of BaseException";
    return raise(TypeError, `calling ${showRepr(type.value)} ${expectation}, not ${typeName(made)}`);
  }
  using exception = newInstance<PyException>(type);
  using args = tupleOf(argument);
  if (!exception || !args) return null;
  exception.args = retain(args!);
  if (type == StopIteration) changetype<PyStopIteration>(exception).result = retain(orNone(argument));
  return exception;
}

function hasPlainConstructor(type: PyType): bool {
  const isKnown = type == AttributeError || type == NameError || type == StopIteration;
  return isKnown || type.basicSize == BaseException.basicSize;
}

/** Raises `type(argument)`. The argument is borrowed; 0 stands for none. */
export function raiseWith(type: PyType, argument: Value): Raised {
  clearError();
  return raiseException(newException(type, argument));
}

/** Raises an exception with a message: a literal or a template, which it consumes. */
export function raise(type: PyType, message: PyStr | null): Raised {
  if (!message) return 0;
  raiseWith(type, message.value);
  release(message);
  return 0;
}

/** Replaces the exception being raised with a new one, whose cause it becomes. */
export function raiseFromCause(type: PyType, message: PyStr | null): Raised {
  using cause = takeError();
  raise(type, message);
  const exception = thread.exception;
  if (!cause || !exception || exception.cause) return 0;
  setContext(exception, cause);
  exception.cause = retain(cause);
  exception.suppressesContext = true;
  return 0;
}

/** Raises an exception that was taken again, with a note if that can be added. It consumes both. */
export function restoreWithNote(exception: PyException | null, note: PyStr | null): Raised {
  if (note) release(callMethod(valueOf(exception), "add_note", note.value));
  release(note);
  return restoreError(exception);
}

@unmanaged
class SpareErrors {
  /** For when there is no memory even for a MemoryError. */
  memoryError: Own<PyException | null>;
  isMakingOne: bool;
}

const spareErrors = staticData<SpareErrors>();

export function prepareSpareErrors(): void {
  spareErrors.memoryError = newException(MemoryError, 0);
}

/** If it was the host's limit that refused the memory, the run is terminated as well. */
export function raiseMemoryError(): Raised {
  if (noteHeapExcess()) beginTermination();
  if (spareErrors.isMakingOne) return 0;
  spareErrors.isMakingOne = true;
  const fresh = newException(MemoryError, 0);
  spareErrors.isMakingOne = false;
  return fresh ? raiseException(fresh) : restoreError(retain(spareErrors.memoryError));
}

/** Issues a warning, consuming the message. It fails if warnings are errors. */
export function warn(category: PyType, message: PyStr | null, stackLevel: i32 = 1): Status {
  using text = message;
  if (!text) return false;
  return succeeded(settle(startCallImported("_warnings", "warn", text.value, category.value, tagInt(stackLevel))));
}

/** Hands the exception being raised, which has nowhere to go, to `sys.unraisablehook`. It consumes the message. */
export function reportUnraisable(message: PyStr | null, object: Value): void {
  using text = message;
  using exception = takeError();
  if (!exception || fuel.isTerminating) return;
  release(settle(startCallImported("_errors", "report_unraisable", exception.value, orNone(text), orNone(object))));
  clearError();
}
