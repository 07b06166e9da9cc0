"""Waiting for the host: asyncio's side of tickets, top-level `await`, and tidying up after a termination."""

import _thread
import sys

# The native part of this module.
from _waiting import (  # type: ignore[attr-defined]
    _await_change,
    _callback_count,
    _heed,
    _rest_in,
    _take_due,
    change_count,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from asyncio import AbstractEventLoop, Future
    from collections.abc import Coroutine
    from typing import Any

_LONGEST_WAIT = 1e9

# The futures that wait for each ticket.
_futures: dict[int, list[Future[None]]] = {}
# The loop of top-level `await`. It outlives each call, and so do its tasks.
_top_level_loop: AbstractEventLoop | None = None


def _rest() -> None:
    """See assembly/eval/parking.ts."""


_rest_in(_rest)


async def woken(ticket: int) -> None:
    """Suspend the task until the host wakes a ticket."""
    from asyncio import get_running_loop

    future = get_running_loop().create_future()
    waiting = _futures.setdefault(ticket, [])
    waiting.append(future)
    try:
        if _heed(ticket):
            await future
    finally:
        waiting.remove(future)
        if not waiting:
            _futures.pop(ticket, None)


def _resolve(future: Future[None]) -> None:
    if not future.done():
        future.set_result(None)


def serve_tasks() -> int:
    """Pass woken tickets on to their tasks' loops. Return what `await_change` takes."""
    seen: int = change_count()
    for ticket in _take_due() or ():
        for future in tuple(_futures.get(ticket, ())):
            if not (loop := future.get_loop()).is_closed():
                loop.call_soon_threadsafe(_resolve, future)
    return seen


def await_change(seen: int, seconds: float) -> None:
    """Wait until a pipe, a socket or a ticket may have changed since `serve_tasks` returned `seen`."""
    native: Any = sys.modules.get("_asyncio")
    loop, callbacks = native and native._get_running_loop(), _callback_count()
    _await_change(seen, -1 if seconds > _LONGEST_WAIT else seconds, bool(loop and _futures))
    # The host has called back meanwhile, as this very thread, and may have given the loop something to do.
    if loop and callbacks != _callback_count():
        loop.call_soon_threadsafe(int)


async def _outcome_of(coroutine: Coroutine[Any, Any, Any]) -> tuple[Any, BaseException | None]:
    """Keeps the loop's frames out of the traceback."""
    try:
        return await coroutine, None
    except BaseException as error:
        return None, error


def _run_inside(outer: Any, wrapped: Coroutine[Any, Any, Any]) -> Any:
    """A synchronous call from the host holds up the loop that is running, so it needs one of its own."""
    import asyncio

    interrupted = asyncio.tasks._swap_current_task(outer, None)  # type: ignore[attr-defined]
    asyncio._set_running_loop(None)
    loop = asyncio.new_event_loop()
    try:
        loop.run_until_complete(task := loop.create_task(wrapped))
        return task
    finally:
        loop.close()
        asyncio._set_running_loop(outer)
        asyncio.tasks._swap_current_task(outer, interrupted)  # type: ignore[attr-defined]


def run_top_level(coroutine: Coroutine[Any, Any, Any]) -> Any:
    """Run a coroutine to its end, and with it the tasks that earlier ones have left."""
    global _top_level_loop
    import asyncio

    if outer := asyncio._get_running_loop():
        task = _run_inside(outer, _outcome_of(coroutine))
    else:
        if _top_level_loop is None or _top_level_loop.is_closed():
            _top_level_loop = asyncio.new_event_loop()
        task = _top_level_loop.create_task(_outcome_of(coroutine))
        try:
            _top_level_loop.run_until_complete(task)
        finally:
            # If the loop itself has failed, the coroutine must not go on in a later call.
            task.cancel()
        # As with any other top-level code, what it has set stays set.
        for variable, value in task.get_context().items():
            variable.set(value)
    result, error = task.result()
    del task
    if error is None:
        return result
    try:
        raise error
    finally:
        del error


def _forget_imports() -> None:
    machinery: Any = sys.modules["_frozen_importlib"]
    for name in tuple(machinery._module_locks):
        spec = getattr(sys.modules.get(name), "__spec__", None)
        if getattr(spec, "_initializing", False):
            del sys.modules[name]
        parent, _, child = name.rpartition(".")
        unfinished = getattr(getattr(sys.modules.get(parent), "__spec__", None), "_uninitialized_submodules", [])
        if child in unfinished:
            unfinished.remove(child)
    machinery._module_locks.clear()
    machinery._blocking_on.clear()


def _forget_tasks(native: Any) -> None:
    global _top_level_loop
    loop: Any = _top_level_loop
    _top_level_loop = None
    native._running_loops.clear()
    native._running_tasks.clear()
    sys.set_asyncgen_hooks(None, None)
    native._discard_tasks()
    if loop is not None:
        # Otherwise its finaliser would run, and might complain, in some later call.
        loop._thread_id = None
        loop.close()


def _recover() -> None:
    """A termination has unwound every thread, and has run no `finally` on the way."""
    _forget_imports()
    _futures.clear()
    if "_asyncio" in sys.modules:
        _forget_tasks(sys.modules["_asyncio"])
    _thread._forget_threads()  # type: ignore[attr-defined]
