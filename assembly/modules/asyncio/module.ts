import { threads } from "../../eval/threads";
import { Own, Owned, release, retain, Value } from "../../heap/references";
import { staticData } from "../../heap/static-data";
import { futureType } from "./future";
import { taskType } from "./task";
import { findMethod, startGetAttribute, succeeded } from "../../object/attributes";
import { startCallImported, startCallVector } from "../../object/calls";
import { wait } from "../../object/continuation";
import { Deferred, defineModule, showRepr, Status } from "../../object/declarations";
import { errorOccurred, raise } from "../../object/errors";
import { PyType } from "../../object/type";
import { ABSENT, None, tagInt } from "../../object/value";
import { dictDelete, dictGet, dictSet, newDict, PyDict } from "../../types/dict/dict";
import { RuntimeError, TypeError } from "../../types/exceptions/hierarchy";
import { isExceptionClass } from "../../types/exceptions/structs";
import { addToModule, addTypeToModule, PyModule } from "../../types/module";
import { PyStr } from "../../types/str/string";
import { PyTuple, tupleOf } from "../../types/tuple/tuple";

/** Futures, tasks, and each thread's running loop. host/python/_asyncio.py has the rest. */
export const asyncioModule = defineModule("_asyncio");

@unmanaged
class AsyncioState {
  tasksNamed: i64;
  cancelledError: Own<PyType | null>;
  invalidStateError: Own<PyType | null>;
  /** By the identity of each thread that has one. */
  loops: Own<PyDict>;
  tasks: Own<PyDict>;
  /** `("context",)` and `("msg",)`. */
  contextKeyword: Own<PyTuple>;
  messageKeyword: Own<PyTuple>;
}

export const asyncioState = staticData<AsyncioState>();

export function cancelledErrorClass(): PyType {
  const type = asyncioState.cancelledError;
  return type ? type : RuntimeError;
}

export function invalidStateErrorClass(): PyType {
  const type = asyncioState.invalidStateError;
  return type ? type : RuntimeError;
}

/** Say which classes are CancelledError and InvalidStateError. */
@method("_use_errors")
function useErrors(cancelled: PyType, invalidState: PyType): Status {
  if (!isExceptionClass(cancelled.value) || !isExceptionClass(invalidState.value)) {
    return raise(TypeError, "exception classes are needed");
  }
  release(asyncioState.cancelledError);
  release(asyncioState.invalidStateError);
  asyncioState.cancelledError = retain(cancelled);
  asyncioState.invalidStateError = retain(invalidState);
  return true;
}

/** `object.name(first, second, keyword=last)`, where `first` and `second` may be 0. */
export function startCallWithKeyword(
  object: Value,
  name: PyStr,
  first: Value,
  second: Value,
  keyword: PyTuple,
  last: Value,
): Deferred {
  using all: PyTuple | null = !first
    ? tupleOf(object, last)
    : second
      ? tupleOf(object, first, second, last)
      : tupleOf(object, first, last);
  if (!all) return 0;
  const unbound: Value = findMethod(object, name);
  using method = wait(unbound ? retain(unbound) : startGetAttribute(object, name));
  return method ? startCallVector(method, unbound ? object : 0, all.items.skip(1), all.length - 2, keyword) : 0;
}

/** The running thread's entry in one of the state's dicts, borrowed, or None. */
@inline
function entryOfThread(entries: PyDict): Value {
  const entry = dictGet(entries, tagInt(threads.current.identity));
  return entry == ABSENT ? None : entry;
}

/** Return the loop that this thread is running, or None. */
@method("_get_running_loop")
function runningLoop(): Value {
  return entryOfThread(asyncioState.loops);
}

/** Say which loop this thread is running. */
@method("_set_running_loop")
function setRunningLoop(loop: Value): Status {
  const identity = tagInt(threads.current.identity);
  if (loop != None) return dictSet(asyncioState.loops, identity, loop);
  if (entryOfThread(asyncioState.tasks) == None) dictDelete(asyncioState.tasks, identity);
  return dictDelete(asyncioState.loops, identity) >= 0;
}

/** Return the loop that this thread is running. */
@method
function getRunningLoop(): Value {
  const loop = runningLoop();
  return loop == None ? raise(RuntimeError, "no running event loop") : loop;
}

/** Return the running loop, or else the one that has been set for this thread. */
@method("get_event_loop")
export function startGetEventLoop(): Deferred {
  const loop: Value = runningLoop();
  return loop == None ? startCallImported("_asyncio", "_loop_of_policy") : retain(loop);
}

/** Return the task that a loop is running now, or None. */
@method
@keywords
function currentTask(loop: Value = None): Deferred {
  const running: Value = loop == None ? getRunningLoop() : runningLoop();
  if (!running) return 0;
  if (loop == None || loop == running) return retain(entryOfThread(asyncioState.tasks));
  return startCallImported("_asyncio", "_task_of_other_thread", loop);
}

/** Make a task, or None, the current one, and return the one that was. */
@method("_swap_current_task")
@keywords
export function swapCurrentTask(loop: Value, task: Value): Owned {
  if (runningLoop() != loop) return raise(RuntimeError, `${showRepr(loop)} is not the running loop`);
  using previous: Value = retain(entryOfThread(asyncioState.tasks));
  if (!previous || !dictSet(asyncioState.tasks, tagInt(threads.current.identity), task)) return 0;
  return previous;
}

/** Make a task the current one, when there is none. */
@method("_enter_task")
@keywords
export function enterTask(loop: Value, task: Value): Status {
  using current: Value = retain(runningLoop() == loop ? entryOfThread(asyncioState.tasks) : None);
  if (current == None) return succeeded(swapCurrentTask(loop, task));
  if (!current) return false;
  return raise(
    RuntimeError,
    `Cannot enter into task ${showRepr(task)} while another task ${showRepr(current)} is being executed.`,
  );
}

/** Say that the current task has stopped running. */
@method("_leave_task")
@keywords
export function leaveTask(loop: Value, task: Value): Status {
  using current: Value = retain(runningLoop() == loop ? entryOfThread(asyncioState.tasks) : task);
  if (current == task) return succeeded(swapCurrentTask(loop, None));
  if (!current) return false;
  return raise(
    RuntimeError,
    `Invalid attempt to leave task ${showRepr(task)} while task ${showRepr(current)} is entered.`,
  );
}

@moduleSetup
function setUp(module: PyModule): Status {
  if (!asyncioState.loops) asyncioState.loops = changetype<PyDict>(newDict());
  if (!asyncioState.tasks) asyncioState.tasks = changetype<PyDict>(newDict());
  if (!asyncioState.contextKeyword) asyncioState.contextKeyword = changetype<PyTuple>(tupleOf("context".value));
  if (!asyncioState.messageKeyword) asyncioState.messageKeyword = changetype<PyTuple>(tupleOf("msg".value));
  return (
    !errorOccurred() &&
    addTypeToModule(module, futureType) &&
    addTypeToModule(module, taskType) &&
    addToModule(module, "_running_loops", retain(asyncioState.loops.value)) &&
    addToModule(module, "_running_tasks", retain(asyncioState.tasks.value))
  );
}
