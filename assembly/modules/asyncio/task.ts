// `asyncio.Task`: a future that drives a coroutine, one step for each callback of the loop.

import { fuel } from "../../eval/fuel";
import {
  coroutineType,
  discardGenerator,
  isGeneratorLike,
  PyGenerator,
  startSend,
  startThrow,
  takeGeneratorResult,
} from "../../eval/generator";
import { Own, Owned, release, retain, Value } from "../../heap/references";
import { staticData } from "../../heap/static-data";
import {
  addFutureWaiter,
  checkInitialized,
  discardFutureWaiter,
  futureResult,
  FutureState,
  futureType,
  PyFuture,
  replaceValue,
  setCancelMessage,
  startAddDoneCallback,
  startCallSoon,
  startCancelFuture,
  startFinalizeFuture,
  startInitializeFuture,
  startSetFutureException,
  startSetFutureResult,
  takeCancellation,
  toFlag,
} from "./future";
import {
  asyncioModule,
  asyncioState,
  cancelledErrorClass,
  enterTask,
  invalidStateErrorClass,
  leaveTask,
  startCallWithKeyword,
  swapCurrentTask,
} from "./module";
import { copyCurrentContext } from "../contextvars";
import { finishCleanUp } from "../io/support";
import { succeeded } from "../../object/attributes";
import { startCallImported, startCallMethod } from "../../object/calls";
import { wait } from "../../object/continuation";
import { Deferred, defineType, showRepr, Status, statusResult } from "../../object/declarations";
import { raise, restoreError, takeError } from "../../object/errors";
import { newInstance } from "../../object/memory";
import { startStr, startTruth } from "../../object/protocols";
import { Slot } from "../../object/slots";
import { isInstance, TypeFlag } from "../../object/type";
import {
  ABSENT,
  cast,
  False,
  hasType,
  isSmallInt,
  None,
  orNone,
  PyObject,
  tagInt,
  True,
  untagInt,
  valueOf,
} from "../../object/value";
import { KeyboardInterrupt, RuntimeError, StopIteration, SystemExit } from "../../types/exceptions/hierarchy";
import { isException, PyException, PyStopIteration } from "../../types/exceptions/structs";
import { listAppend, newList, PyList } from "../../types/list/list";

@unmanaged
export class PyTask extends PyFuture {
  coroutine: Owned;
  context: Owned;
  /** A tagged int stands for "Task-" and that number. */
  name: Owned;
  /** The future that the coroutine is waiting for, or 0. */
  awaited: Owned;
  /** Its neighbours among the tasks that are not done. They are not owned. */
  older: PyTask | null;
  newer: PyTask | null;
  cancelRequests: i32;
  /** Its next step is to raise CancelledError in the coroutine. */
  @member("_must_cancel")
  mustCancel: bool;
  warnsIfDropped: bool;

  clearContents(): void {
    unlistTask(this);
  }
}

/** A future whose outcome is that of a coroutine, which it runs. */
export const taskType = defineType<PyTask>(
  "_asyncio.Task",
  TypeFlag.Base | TypeFlag.HasDict | TypeFlag.AllowsWeakReferences,
  futureType,
);

@unmanaged
class LiveTasks {
  newest: PyTask | null;
}

const liveTasks = staticData<LiveTasks>();

export function unlistTask(task: PyTask): void {
  const older = task.older;
  const newer = task.newer;
  if (older) older.newer = newer;
  if (newer) newer.older = older;
  else if (liveTasks.newest == task) liveTasks.newest = older;
  task.older = task.newer = null;
}

function listTask(task: PyTask): void {
  unlistTask(task);
  const older = liveTasks.newest;
  if (older) older.newer = task;
  task.older = older;
  liveTasks.newest = task;
}

/** Return the native tasks that are not done. */
@method(asyncioModule, "_live_tasks")
function findLiveTasks(): PyList | null {
  using found = newList();
  for (let task = liveTasks.newest; found && task; task = task.older) if (!listAppend(found, task.value)) return null;
  return found;
}

/** Cancel every task without running any more of it, or any callback. */
@method(asyncioModule, "_discard_tasks")
function discardTasks(): void {
  while (liveTasks.newest) {
    using task = retain(liveTasks.newest!);
    unlistTask(task);
    task.state = FutureState.Cancelled;
    if (isGeneratorLike(task.coroutine)) discardGenerator(cast<PyGenerator>(task.coroutine));
  }
}

/** Return the tasks of a loop, by default the running one, that are not done. */
@method(asyncioModule)
@keywords
function allTasks(loop: Value = None): Deferred {
  return startCallImported("_asyncio", "_all_tasks", loop);
}

const enum StepKind {
  Scheduled,
  /** The callback of the future that the task waits for. */
  Wakeup,
  /** The first step of an eager task, inside whichever task is making it. */
  Eager,
}

/** What a task gives the loop to call. */
@unmanaged
class PyTaskStep extends PyObject {
  @member("__self__")
  task: Own<PyTask>;
  /** To raise in the coroutine. */
  exception: Own<PyException | null>;
  kind: StepKind;
}

const taskStepType = defineType<PyTaskStep>("_asyncio.TaskStepMethWrapper");

function newStep(task: PyTask, kind: StepKind, exception: PyException | null = null): PyTaskStep | null {
  const step = newInstance<PyTaskStep>(taskStepType);
  if (!step) return null;
  step.task = retain(task);
  step.exception = retain(exception);
  step.kind = kind;
  return step;
}

/** A future's repr shows its callbacks by name. */
@getter("__name__", taskStepType)
function getStepName(self: PyTaskStep): Value {
  return (self.kind == StepKind.Wakeup ? "Task.task_wakeup" : "Task.task_step").value;
}

function startScheduleStep(self: PyTask, exception: PyException | null = null): Deferred {
  using step = newStep(self, StepKind.Scheduled, exception);
  return step ? startCallSoon(self, step.value, 0, self.context) : 0;
}

function replaceField(self: PyTask, offset: usize, value: Value): void {
  replaceValue(changetype<usize>(self) + offset, value);
}

function startEagerly(self: PyTask): Deferred {
  using loop: Value = retain(self.loop);
  using step = newStep(self, StepKind.Eager);
  using previous: Value = step ? swapCurrentTask(loop, self.value) : 0;
  if (!step || !previous) return 0;
  using context: Value = retain(self.context);
  listTask(self);
  const result = wait(startCallMethod(context, "run", step.value));
  release(result);
  const error = takeError();
  release(swapCurrentTask(loop, previous));
  if (self.state != FutureState.Pending) replaceField(self, offsetof<PyTask>("coroutine"), 0);
  return statusResult(finishCleanUp(error));
}

@slot(Slot.Initialize, taskType)
@keywords
@keywordOnly("loop")
function initializeTask(
  self: PyTask,
  coro: Value,
  loop: Value = None,
  name: Value = None,
  context: Value = None,
  eagerStart: bool = false,
): Deferred {
  let result = wait(startInitializeFuture(self, loop));
  if (!result) return 0;
  self.warnsIfDropped = false;
  result = wait(hasType(coro, coroutineType) ? None : startCallImported("_asyncio", "_require_coroutine", coro));
  if (!succeeded(result)) return 0;
  using chosen: Value = context == None ? valueOf(copyCurrentContext()) : retain(context);
  if (name == None) asyncioState.tasksNamed++;
  using title = wait(!chosen ? 0 : name == None ? tagInt(asyncioState.tasksNamed) : startStr(name));
  if (!title) return 0;
  replaceField(self, offsetof<PyTask>("context"), chosen);
  replaceField(self, offsetof<PyTask>("name"), title);
  replaceField(self, offsetof<PyTask>("coroutine"), coro);
  replaceField(self, offsetof<PyTask>("awaited"), 0);
  self.cancelRequests = 0;
  self.mustCancel = false;
  self.warnsIfDropped = true;
  using runningLoop: Value = retain(self.loop);
  using isRunning = wait(eagerStart ? startCallMethod(runningLoop, "is_running") : False);
  if (isRunning == True) return startEagerly(self);
  result = wait(isRunning ? startScheduleStep(self) : 0);
  if (result) listTask(self);
  return result;
}

/** The coroutine has raised, or has returned by way of StopIteration. */
function startConcludeWithError(self: PyTask): Deferred {
  if (fuel.isTerminating) return 0;
  using error: PyException = changetype<PyException>(takeError());
  if (isInstance(error.value, StopIteration))
    return startConclude(self, orNone(changetype<PyStopIteration>(error).result));
  if (isInstance(error.value, cancelledErrorClass())) {
    release(self.cancellation);
    self.cancellation = retain(error);
    return startCancelFuture(self);
  }
  const result = wait(startSetFutureException(self, error.value));
  const endsLoop = isInstance(error.value, KeyboardInterrupt) || isInstance(error.value, SystemExit);
  return result && endsLoop ? restoreError(retain(error)) : result;
}

function startConclude(self: PyTask, result: Value): Deferred {
  if (!self.mustCancel) return startSetFutureResult(self, result);
  self.mustCancel = false;
  return startCancelFuture(self, orNone(self.cancelMessage));
}

/** Passes a cancellation on to the awaited future. Gives whether that took it. */
function startCancelAwaited(self: PyTask, message: Value): Deferred {
  using awaited: Value = retain(self.awaited);
  using taken = wait(startCallWithKeyword(awaited, "cancel", 0, 0, asyncioState.messageKeyword, message));
  return taken ? startTruth(taken) : 0;
}

function isPlainFuture(value: Value): bool {
  return hasType(value, futureType) || hasType(value, taskType);
}

/** Arranges the next step, for when what the coroutine has yielded is done. */
function startAwaitYielded(self: PyTask, yielded: Value): Deferred {
  if (yielded == None) return startScheduleStep(self);
  const isPlain: bool = isPlainFuture(yielded);
  const future: PyFuture = cast<PyFuture>(yielded);
  if (isPlain && future.isBlocking && future.loop == self.loop && yielded != self.value) {
    future.isBlocking = false;
  } else {
    using complaint = wait(startCallImported("_asyncio", "_accept_yielded", self.value, yielded));
    if (!complaint) return 0;
    if (isException(complaint)) return startScheduleStep(self, cast<PyException>(complaint));
  }
  using wakeup: PyTaskStep | null = addFutureWaiter(yielded, self.value) ? newStep(self, StepKind.Wakeup) : null;
  if (!wakeup) return 0;
  const added = wait(
    isPlain
      ? startAddDoneCallback(future, wakeup.value, self.context)
      : startCallWithKeyword(yielded, "add_done_callback", wakeup.value, 0, asyncioState.contextKeyword, self.context),
  );
  if (!succeeded(added)) return 0;
  replaceField(self, offsetof<PyTask>("awaited"), yielded);
  const taken = wait(self.mustCancel ? startCancelAwaited(self, orNone(self.cancelMessage)) : False);
  if (taken == True) self.mustCancel = false;
  return statusResult(taken != 0);
}

function startResume(coroutine: Value, exception: PyException | null): Deferred {
  if (!isGeneratorLike(coroutine)) return startCallMethod(coroutine, exception ? "throw" : "send", orNone(exception));
  const generator: PyGenerator = cast<PyGenerator>(coroutine);
  return exception ? startThrow(generator, exception) : startSend(generator, None);
}

function startAdvanceTask(self: PyTask, given: PyException | null): Deferred {
  if (self.state != FutureState.Pending) {
    const details = `__step(): already done: ${showRepr(self.value)} ${showRepr(orNone(given))}`;
    return raise(invalidStateErrorClass(), details);
  }
  const needsCancellation: bool = self.mustCancel && !(given && isInstance(valueOf(given), cancelledErrorClass()));
  using exception: PyException | null = needsCancellation ? takeCancellation(self) : retain(given);
  if (needsCancellation && !exception) return 0;
  self.mustCancel = false;
  replaceField(self, offsetof<PyTask>("awaited"), 0);
  using coroutine: Value = retain(self.coroutine);
  if (!coroutine) return raise(RuntimeError, "uninitialized Task object");
  using yielded = wait(startResume(coroutine, exception));
  if (!yielded) return startConcludeWithError(self);
  if (yielded != ABSENT) return startAwaitYielded(self, yielded);
  using result = takeGeneratorResult(cast<PyGenerator>(coroutine));
  return startConclude(self, result);
}

function startTaskStep(self: PyTask, exception: PyException | null): Deferred {
  using loop: Value = retain(self.loop);
  if (!enterTask(loop, self.value)) return 0;
  const result = wait(startAdvanceTask(self, exception));
  release(result);
  const error = takeError();
  leaveTask(loop, self.value);
  return statusResult(finishCleanUp(error));
}

@slot(Slot.Call, taskStepType)
function callStep(self: PyTaskStep, future: Value = None): Deferred {
  if (self.kind == StepKind.Eager) return startAdvanceTask(self.task, null);
  if (self.kind == StepKind.Scheduled) return startTaskStep(self.task, self.exception);
  if (!discardFutureWaiter(future, self.task.value)) return 0;
  const result = wait(
    isPlainFuture(future) ? retain(futureResult(cast<PyFuture>(future))) : startCallMethod(future, "result"),
  );
  if (!succeeded(result) && fuel.isTerminating) return 0;
  using failure: PyException | null = takeError();
  return startTaskStep(self.task, failure);
}

/** Ask for CancelledError to be raised in the coroutine. Return False if the task is done. */
@method
@keywords
function cancel(self: PyTask, msg: Value = None): Deferred {
  self.isUnheeded = false;
  if (self.state != FutureState.Pending) return False;
  self.cancelRequests++;
  const taken = wait(self.awaited ? startCancelAwaited(self, msg) : False);
  if (taken != False) return taken;
  self.mustCancel = true;
  setCancelMessage(self, msg);
  return True;
}

/** Return how many requests to cancel it stand. */
@method
function cancelling(self: PyTask): i32 {
  return self.cancelRequests;
}

/** Withdraw one request to cancel it, and return how many are left. */
@method
function uncancel(self: PyTask): i32 {
  if (self.cancelRequests == 1) self.mustCancel = false;
  self.cancelRequests = max(self.cancelRequests - 1, 0);
  return self.cancelRequests;
}

/** Return its coroutine. */
@method("get_coro")
@getter("_coro")
function getCoroutine(self: PyTask): Value {
  return orNone(self.coroutine);
}

/** Return the context that it runs in. */
@method
function getContext(self: PyTask): Value {
  return orNone(self.context);
}

/** Return its name. */
@method
function getName(self: PyTask): Owned {
  return isSmallInt(self.name) ? valueOf(`Task-${untagInt(self.name)}`) : retain(orNone(self.name));
}

/** Change its name. */
@method
function setName(self: PyTask, value: Value): Deferred {
  using name = wait(startStr(value));
  if (name) replaceField(self, offsetof<PyTask>("name"), name);
  return statusResult(name != 0);
}

/** A task takes its result from its coroutine. */
@method("set_result")
function refuseResult(self: PyTask, result: Value): Status {
  return raise(RuntimeError, "Task does not support set_result operation");
}

/** A task takes its exception from its coroutine. */
@method("set_exception")
function refuseException(self: PyTask, exception: Value): Status {
  return raise(RuntimeError, "Task does not support set_exception operation");
}

/** Return the coroutine's frames, or those of the traceback that it failed with. */
@method
@keywordOnly("limit")
function getStack(self: PyTask, limit: Value = None): Deferred {
  return startCallImported("asyncio.base_tasks", "_task_get_stack", self.value, limit);
}

/** Print what `get_stack` returns. */
@method
@keywordOnly("limit")
function printStack(self: PyTask, limit: Value = None, file: Value = None): Deferred {
  return startCallImported("asyncio.base_tasks", "_task_print_stack", self.value, limit, file);
}

@getter("_fut_waiter")
function getAwaited(self: PyTask): Value {
  return orNone(self.awaited);
}

@getter("_log_destroy_pending")
function getWarnsIfDropped(self: PyTask): bool {
  return self.warnsIfDropped;
}

@setter("_log_destroy_pending")
function setWarnsIfDropped(self: PyTask, value: Value): Status {
  const flag = toFlag(value);
  if (flag >= 0) self.warnsIfDropped = flag > 0;
  return flag >= 0;
}

@slot(Slot.Repr, taskType)
function describeTask(self: PyTask): Deferred {
  return checkInitialized(self) ? startCallImported("asyncio.base_tasks", "_task_repr", self.value) : 0;
}

@slot(Slot.NeedsFinalizing, taskType)
function hasComplaint(self: PyTask): bool {
  return self.isUnheeded || (self.warnsIfDropped && self.state == FutureState.Pending);
}

@slot(Slot.Finalize, taskType)
function finalizeTask(self: PyTask): Deferred {
  if (self.isUnheeded || !hasComplaint(self)) return startFinalizeFuture(self);
  return startCallImported("_asyncio", "_report_dropped", self.value);
}
