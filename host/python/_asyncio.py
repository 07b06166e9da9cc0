"""What the native futures and tasks seldom need."""

# The native part of this module.
from _asyncio import (  # type: ignore[attr-defined]
    _live_tasks,
    _running_loops,
    _running_tasks,
    _use_errors,
    get_running_loop,
)
from _weakrefset import WeakSet as _WeakSet

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any
del TYPE_CHECKING

# Tasks of other classes than ours.
_foreign_tasks: _WeakSet[Any] = _WeakSet()
_foreign_eager_tasks: set[Any] = set()


def _register_task(task: Any) -> None:
    _foreign_tasks.add(task)


def _unregister_task(task: Any) -> None:
    _foreign_tasks.discard(task)


def _register_eager_task(task: Any) -> None:
    _foreign_eager_tasks.add(task)


def _unregister_eager_task(task: Any) -> None:
    _foreign_eager_tasks.discard(task)


def _loop_of(future: Any) -> Any:
    return future.get_loop() if hasattr(future, "get_loop") else future._loop


def _all_tasks(loop: Any) -> set[Any]:
    if loop is None:
        loop = get_running_loop()
    tasks = (*_foreign_eager_tasks, *_foreign_tasks, *_live_tasks())
    return {task for task in tasks if _loop_of(task) is loop and not task.done()}


def _task_of_other_thread(loop: Any) -> Any:
    return next((_running_tasks.get(ident) for ident, each in tuple(_running_loops.items()) if each is loop), None)


def _loop_of_policy() -> Any:
    import asyncio.events

    return asyncio.events._get_event_loop_policy().get_event_loop()  # type: ignore[attr-defined]


def _require_coroutine(candidate: object) -> None:
    from asyncio.coroutines import iscoroutine

    if not iscoroutine(candidate):
        raise TypeError(f"a coroutine was expected, got {candidate!r}")


def _accept_yielded(task: Any, yielded: Any) -> RuntimeError | None:
    """Take a future of any class for a task to wait on, or else return what to raise in its coroutine."""
    from _types import GeneratorType

    is_blocking = getattr(yielded, "_asyncio_future_blocking", None)
    if is_blocking is None and isinstance(yielded, GeneratorType):
        return RuntimeError(f"yield was used instead of yield from for generator in task {task!r} with {yielded!r}")
    if is_blocking is None:
        return RuntimeError(f"Task got bad yield: {yielded!r}")
    if _loop_of(yielded) is not task._loop:
        return RuntimeError(f"Task {task!r} got Future {yielded!r} attached to a different loop")
    if not is_blocking:
        return RuntimeError(f"yield was used instead of yield from in task {task!r} with {yielded!r}")
    if yielded is task:
        return RuntimeError(f"Task cannot await on itself: {task!r}")
    yielded._asyncio_future_blocking = False
    return None


def _report(source: Any, /, **context: object) -> None:
    if source._source_traceback:
        context["source_traceback"] = source._source_traceback
    source._loop.call_exception_handler(context)


def _report_unheeded(future: Any) -> None:
    message = f"{type(future).__name__} exception was never retrieved"
    _report(future, message=message, exception=future._exception, future=future)


def _report_dropped(task: Any) -> None:
    _report(task, message="Task was destroyed but it is pending!", task=task)


# This comes last, since it may import `asyncio`, which imports all of the above.
from asyncio import exceptions as _exceptions  # noqa: E402

_use_errors(_exceptions.CancelledError, _exceptions.InvalidStateError)
