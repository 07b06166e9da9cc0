// `asyncio.Future`, and what awaiting one iterates over.

import { spendFuel } from "../../eval/fuel";
import { clearObjectAt, clearValueAt, Own, Owned, release, retain, Value } from "../../heap/references";
import {
  asyncioModule,
  asyncioState,
  cancelledErrorClass,
  invalidStateErrorClass,
  startCallWithKeyword,
  startGetEventLoop,
} from "./module";
import { PyTask, taskType, unlistTask } from "./task";
import { copyCurrentContext } from "../contextvars";
import { ending } from "../system/exit";
import { succeeded } from "../../object/attributes";
import { call, startCallImported, startCallMethod } from "../../object/calls";
import { wait } from "../../object/continuation";
import { Deferred, defineType, Status, statusResult, Truth } from "../../object/declarations";
import { newException, raise, raiseException, raiseFromCause, restoreError, takeError } from "../../object/errors";
import { PyAwaitingIterator, raiseStopIterationFor } from "../../object/iteration";
import { newInstance } from "../../object/memory";
import { equals } from "../../object/operators";
import { hashOf, truthOf } from "../../object/protocols";
import { PyInstance } from "../../object/shapes";
import { Slot } from "../../object/slots";
import { isInstance, PyType, TypeFlag } from "../../object/type";
import {
  ABSENT,
  cast,
  clearValues,
  False,
  Keywords,
  MISSING,
  None,
  orNone,
  True,
  valueOf,
  Vector,
} from "../../object/value";
import { setTraceback } from "../../types/exceptions/base";
import { AttributeError, RuntimeError, StopIteration, TypeError, ValueError } from "../../types/exceptions/hierarchy";
import { isException, isExceptionClass, PyException } from "../../types/exceptions/structs";
import { toThrown, warnOfOldSignature } from "../../types/generators/methods";
import { listAppend, listAppendOwned, newList, PyList, reserveList } from "../../types/list/list";
import { fillFreshSet, frozenSetType, newSet, PySet, setAdd, setDiscardHashed, setType } from "../../types/set/set";
import { PyStr } from "../../types/str/string";
import { tupleFrom } from "../../types/tuple/tuple";

export const enum FutureState {
  Pending,
  Cancelled,
  Finished,
}

@unmanaged
export class PyFuture extends PyInstance {
  state: FutureState;
  /** 0 until `__init__` has run. */
  loop: Owned;
  /** The result, or the exception if it `hasFailed`. */
  outcome: Owned;
  /** The traceback that the exception came with. Each raise starts again from this. */
  traceback: Owned;
  cancelMessage: Owned;
  /** Where it was made, if the loop is being debugged. */
  sourceTraceback: Owned;
  /** The CancelledError that ended a task, which the first to ask for the result gets. */
  cancellation: Own<PyException | null>;
  /** Each callback, followed by its context. */
  callbacks: Own<PyList | null>;
  /** The futures that wait for it. There is seldom more than one. */
  firstWaiter: Own<PyFuture | null>;
  otherWaiters: Own<PySet | null>;
  hasFailed: bool;
  /** It has been yielded by an `await`, and no task has taken it yet. */
  isBlocking: bool;
  /** Nobody has looked at its exception. */
  isUnheeded: bool;
}

/** The outcome of something that an event loop has yet to finish. */
export const futureType = defineType<PyFuture>(
  "_asyncio.Future",
  TypeFlag.Base | TypeFlag.HasDict | TypeFlag.AllowsWeakReferences,
);

export function checkInitialized(self: PyFuture): Status {
  if (!self.loop) return raise(RuntimeError, "Future object is not initialized.");
  return true;
}

export function replaceValue(field: usize, value: Value): void {
  retain(value);
  clearValueAt(field);
  store<Value>(field, value);
}

function resetFuture(self: PyFuture, loop: Value): void {
  const address = changetype<usize>(self);
  replaceValue(address + offsetof<PyFuture>("loop"), loop);
  clearValues(changetype<Vector>(address + offsetof<PyFuture>("outcome")), 4);
  clearObjectAt(address + offsetof<PyFuture>("cancellation"));
  clearObjectAt(address + offsetof<PyFuture>("callbacks"));
  self.state = FutureState.Pending;
  self.hasFailed = self.isBlocking = self.isUnheeded = false;
}

@slot(Slot.Construct, futureType, taskType)
function construct(type: PyType, _args: Vector, _count: i32, _keywords: Keywords): PyFuture | null {
  return newInstance<PyFuture>(type);
}

@slot(Slot.Initialize, futureType)
@keywordOnly("loop")
export function startInitializeFuture(self: PyFuture, loop: Value = None): Deferred {
  using chosen = wait(loop == None ? startGetEventLoop() : retain(loop));
  if (!chosen) return 0;
  resetFuture(self, chosen);
  using debugs = wait(startCallMethod(chosen, "get_debug"));
  const isDebugging: Truth = debugs ? truthOf(debugs) : -1;
  if (isDebugging <= 0 || ending.isFinalizing) return statusResult(isDebugging >= 0);
  using stack = wait(startCallImported("traceback", "extract_stack"));
  replaceValue(changetype<usize>(self) + offsetof<PyFuture>("sourceTraceback"), stack);
  return statusResult(stack != 0);
}

/** Gives None. */
export function startCallSoon(self: PyFuture, callback: Value, argument: Value, context: Value): Deferred {
  const handle = wait(
    startCallWithKeyword(self.loop, "call_soon", callback, argument, asyncioState.contextKeyword, orNone(context)),
  );
  return statusResult(succeeded(handle));
}

/** Ends a pending future, and has the loop call its callbacks. Gives None. */
function startSettle(self: PyFuture, state: FutureState): Deferred {
  using callbacks: PyList | null = self.callbacks;
  self.callbacks = null;
  self.state = state;
  if (isInstance(self.value, taskType)) unlistTask(changetype<PyTask>(self));
  for (let index = 0; callbacks && index + 1 < callbacks.length; index += 2) {
    const scheduled = wait(startCallSoon(self, callbacks.items[index], self.value, callbacks.items[index + 1]));
    if (!scheduled) return 0;
  }
  return None;
}

function checkPending(self: PyFuture): Status {
  if (self.state != FutureState.Pending) return raise(invalidStateErrorClass(), "invalid state");
  return checkInitialized(self);
}

/** Finish it with a result. */
@method("set_result")
export function startSetFutureResult(self: PyFuture, result: Value): Deferred {
  if (!checkPending(self)) return 0;
  self.outcome = retain(result);
  return startSettle(self, FutureState.Finished);
}

/** StopIteration would end the coroutine that awaits the future as if it had returned. */
function toFutureException(given: Value): PyException | null {
  using made: Value = isExceptionClass(given) ? call(given) : retain(given);
  if (!made) return null;
  if (!isException(made)) return raise(TypeError, "invalid exception object");
  if (!isInstance(made, StopIteration)) return retain(cast<PyException>(made));
  restoreError(retain(cast<PyException>(made)));
  raiseFromCause(RuntimeError, "StopIteration interacts badly with generators and cannot be raised into a Future");
  return takeError();
}

/** Finish it with an exception. */
@method("set_exception")
export function startSetFutureException(self: PyFuture, exception: Value): Deferred {
  using made: PyException | null = checkPending(self) ? toFutureException(exception) : null;
  if (!made || !checkPending(self)) return 0;
  self.outcome = retain(made.value);
  self.traceback = retain(valueOf(made.traceback));
  self.hasFailed = self.isUnheeded = true;
  return startSettle(self, FutureState.Finished);
}

/** Cancel it unless it is done, and return whether it was not. */
@method("cancel")
@keywords
export function startCancelFuture(self: PyFuture, msg: Value = None): Deferred {
  if (!checkInitialized(self)) return 0;
  self.isUnheeded = false;
  if (self.state != FutureState.Pending) return False;
  setCancelMessage(self, msg);
  const settled = wait(startSettle(self, FutureState.Cancelled));
  return settled ? True : 0;
}

/** Return the exception that says that it was cancelled. */
@method("_make_cancelled_error")
export function takeCancellation(self: PyFuture): PyException | null {
  const cancellation = self.cancellation;
  self.cancellation = null;
  if (cancellation) return cancellation;
  using message: Value = retain(self.cancelMessage);
  return newException(cancelledErrorClass(), message == None ? 0 : message);
}

/** For whoever wants its outcome. */
function checkFinished(self: PyFuture, complaint: PyStr): Status {
  if (!self.loop) return raise(invalidStateErrorClass(), "Future object is not initialized.");
  if (self.state == FutureState.Pending) return raise(invalidStateErrorClass(), complaint);
  if (self.state == FutureState.Cancelled) return raiseException(takeCancellation(self)) != 0;
  self.isUnheeded = false;
  return true;
}

/** Return its result, or raise its exception. */
@method("result")
export function futureResult(self: PyFuture): Value {
  if (!checkFinished(self, "Result is not set.")) return 0;
  if (!self.hasFailed) return orNone(self.outcome);
  const exception = cast<PyException>(self.outcome);
  setTraceback(exception, orNone(self.traceback));
  return raiseException(retain(exception));
}

/** Return its exception, or None if it has a result. */
@method
function exception(self: PyFuture): Value {
  return checkFinished(self, "Exception is not set.") ? getException(self) : 0;
}

/** Have the loop call a function with the future, once that is done. */
@method("add_done_callback")
@keywordOnly("context")
export function startAddDoneCallback(self: PyFuture, fn: Value, context: Value = None): Deferred {
  if (!self.loop) return raise(RuntimeError, "uninitialized Future object");
  using chosen: Value = context == None ? valueOf(copyCurrentContext()) : retain(context);
  if (!chosen) return 0;
  if (self.state != FutureState.Pending) return startCallSoon(self, fn, self.value, chosen);
  if (!self.callbacks) self.callbacks = newList(2);
  const callbacks: PyList | null = self.callbacks;
  if (!callbacks || !reserveList(callbacks, callbacks.length + 2)) return 0;
  return statusResult(listAppend(callbacks, fn) && listAppend(callbacks, chosen));
}

/** Remove a function from its callbacks, and return how many times it was there. */
@method
function removeDoneCallback(self: PyFuture, fn: Value): i32 {
  if (!checkInitialized(self)) return -1;
  using callbacks = retain(self.callbacks);
  if (!callbacks) return 0;
  using kept = newList();
  if (!kept) return -1;
  let removed = 0;
  for (let index = 0; index + 1 < callbacks.length; index += 2) {
    using callback: Value = retain(callbacks.items[index]);
    using context: Value = retain(callbacks.items[index + 1]);
    const isSame = spendFuel(1) ? equals(callback, fn) : -1;
    if (isSame < 0 || (!isSame && !(listAppend(kept, callback) && listAppend(kept, context)))) return -1;
    removed += isSame;
  }
  // A comparison may have finished the future, or changed its callbacks.
  if (self.callbacks != callbacks) return 0;
  self.callbacks = retain(kept);
  release(callbacks);
  return removed;
}

/** Return whether it was cancelled. */
@method
function cancelled(self: PyFuture): bool {
  return self.state == FutureState.Cancelled;
}

/** Return whether it has a result or an exception, or was cancelled. */
@method
function done(self: PyFuture): bool {
  return self.state != FutureState.Pending;
}

/** Return the loop that it belongs to. */
@method
function getLoop(self: PyFuture): Value {
  return checkInitialized(self) ? self.loop : 0;
}

@getter("_loop")
function getLoopOrNone(self: PyFuture): Value {
  return orNone(self.loop);
}

@getter("_state")
function getState(self: PyFuture): Value {
  if (!checkInitialized(self)) return 0;
  return (self.state == FutureState.Pending ? "PENDING" : cancelled(self) ? "CANCELLED" : "FINISHED").value;
}

@getter("_result")
function getResult(self: PyFuture): Value {
  return self.hasFailed ? None : orNone(self.outcome);
}

@getter("_exception")
function getException(self: PyFuture): Value {
  return self.hasFailed ? orNone(self.outcome) : None;
}

@getter("_source_traceback")
function getSourceTraceback(self: PyFuture): Value {
  return orNone(self.sourceTraceback);
}

@getter("_cancel_message")
function getCancelMessage(self: PyFuture): Value {
  return orNone(self.cancelMessage);
}

@setter("_cancel_message")
export function setCancelMessage(self: PyFuture, message: Value): Status {
  if (!message) return raise(AttributeError, "cannot delete attribute");
  replaceValue(changetype<usize>(self) + offsetof<PyFuture>("cancelMessage"), message);
  return true;
}

export function toFlag(value: Value): Truth {
  if (!value) return raise(AttributeError, "cannot delete attribute");
  return truthOf(value);
}

@getter("_asyncio_future_blocking")
function getBlocking(self: PyFuture): bool {
  return self.isBlocking;
}

@setter("_asyncio_future_blocking")
function setBlocking(self: PyFuture, value: Value): Status {
  const flag = toFlag(value);
  if (flag >= 0) self.isBlocking = flag > 0;
  return flag >= 0;
}

@getter("_log_traceback")
function getUnheeded(self: PyFuture): bool {
  return self.isUnheeded;
}

@setter("_log_traceback")
function setUnheeded(self: PyFuture, value: Value): Status {
  const flag = toFlag(value);
  if (flag > 0) return raise(ValueError, "_log_traceback can only be set to False");
  if (!flag) self.isUnheeded = false;
  return !flag;
}

/** A new list of pairs, or None. */
@getter("_callbacks")
function getCallbacks(self: PyFuture): Owned {
  const callbacks = self.callbacks;
  if (!checkInitialized(self)) return 0;
  if (!callbacks || !callbacks.length) return None;
  using pairs = newList();
  for (let index = 0; pairs && index + 1 < callbacks.length; index += 2) {
    if (!listAppendOwned(pairs, valueOf(tupleFrom(callbacks.items.skip(index), 2)))) return 0;
  }
  return retain(valueOf(pairs));
}

/** Record, for call graphs, that one future waits for another. */
@method(asyncioModule, "future_add_to_awaited_by")
export function addFutureWaiter(fut: Value, waiter: Value): Status {
  if (!isInstance(fut, futureType) || !isInstance(waiter, futureType)) return true;
  const awaited = cast<PyFuture>(fut);
  if (!awaited.firstWaiter) awaited.firstWaiter = retain(cast<PyFuture>(waiter));
  if (valueOf(awaited.firstWaiter) == waiter) return true;
  if (!awaited.otherWaiters) awaited.otherWaiters = newSet(setType);
  return awaited.otherWaiters != null && setAdd(awaited.otherWaiters!, waiter);
}

/** Record that one future no longer waits for another. */
@method(asyncioModule, "future_discard_from_awaited_by")
export function discardFutureWaiter(fut: Value, waiter: Value): Status {
  if (!isInstance(fut, futureType) || !isInstance(waiter, futureType)) return true;
  const awaited = cast<PyFuture>(fut);
  if (valueOf(awaited.firstWaiter) == waiter) clearObjectAt(<usize>fut + offsetof<PyFuture>("firstWaiter"));
  const hash = awaited.otherWaiters ? hashOf(waiter) : 0;
  return !awaited.otherWaiters || (hash != -1 && setDiscardHashed(awaited.otherWaiters!, waiter, hash) >= 0);
}

@getter("_asyncio_awaited_by")
function getWaiters(self: PyFuture): Owned {
  if (!self.firstWaiter && !self.otherWaiters) return None;
  using waiters = newSet(frozenSetType);
  if (!waiters || (self.otherWaiters && !fillFreshSet(waiters, self.otherWaiters!))) return 0;
  using first: Value = retain(valueOf(self.firstWaiter));
  if (first && !setAdd(waiters, first)) return 0;
  return waiters.value;
}

@slot(Slot.Repr, futureType)
function describeFuture(self: PyFuture): Deferred {
  return checkInitialized(self) ? startCallImported("asyncio.base_futures", "_future_repr", self.value) : 0;
}

@slot(Slot.NeedsFinalizing, futureType)
function hasUnheededException(self: PyFuture): bool {
  return self.isUnheeded;
}

@slot(Slot.Finalize, futureType)
export function startFinalizeFuture(self: PyFuture): Deferred {
  if (!self.isUnheeded) return None;
  self.isUnheeded = false;
  return startCallImported("_asyncio", "_report_unheeded", self.value);
}

@unmanaged
class PyFutureIterator extends PyAwaitingIterator {
  /** Null once it has been closed. */
  future: Own<PyFuture | null>;
}

const futureIteratorType = defineType<PyFutureIterator>("_asyncio.FutureIter");

@slot(Slot.Await, Slot.Iterate, futureType)
function awaitFuture(self: PyFuture): PyFutureIterator | null {
  const iterator = checkInitialized(self) ? newInstance<PyFutureIterator>(futureIteratorType) : null;
  if (iterator) iterator.future = retain(self);
  return iterator;
}

@slot(Slot.Next)
function advanceFuture(self: PyFutureIterator): Owned {
  const future = self.future;
  if (!future) return ABSENT;
  if (future.state == FutureState.Pending) {
    if (future.isBlocking) return raise(RuntimeError, "await wasn't used with future");
    future.isBlocking = true;
    return retain(future.value);
  }
  const result = futureResult(future);
  return result ? self.endWith(retain(result)) : 0;
}

/** The same as `next`. */
@method
function send(self: PyFutureIterator, value: Value): Owned {
  const item = advanceFuture(self);
  return item == ABSENT ? raiseStopIterationFor(self.value) : item;
}

/** Let go of the future, and raise an exception. */
@method("throw")
function throwInto(self: PyFutureIterator, type: Value, value: Value = MISSING, traceback: Value = MISSING): Owned {
  const exception = warnOfOldSignature("throw", value) ? toThrown(type, value, traceback) : null;
  if (!exception) return 0;
  close(self);
  return restoreError(exception);
}

/** Let go of the future. */
@method
function close(self: PyFutureIterator): void {
  clearObjectAt(changetype<usize>(self) + offsetof<PyFutureIterator>("future"));
}
