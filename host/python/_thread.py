"""Threads and locks."""

import sys as _sys

# The native part of this module.
from _thread import (  # type: ignore[attr-defined]
    _end_others,
    _forget_local,
    _send_signal,
    _spawn,
    allocate_lock,
    get_ident,
)
from _weakref import ref as _ref

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any, NoReturn
del TYPE_CHECKING

error = RuntimeError
TIMEOUT_MAX = 9223372036.0
_stack_size = 0


class _ThreadHandle:
    """The life of one thread."""

    __slots__ = ("_era", "_ident", "_is_daemon", "_is_done", "_running")

    def __init__(self) -> None:
        self._ident = 0
        self._era: int | None = None
        self._is_daemon = True
        self._is_done = False
        # Held from the thread's start to its end.
        self._running = allocate_lock()

    @property
    def ident(self) -> int:
        return self._ident

    def is_done(self) -> bool:
        return self._is_done or self._era not in (None, _era)

    def _set_done(self) -> None:
        if not self._ident:
            raise RuntimeError("thread not started")
        self._is_done = True
        self._running._at_fork_reinit()  # type: ignore[attr-defined]

    def join(self, timeout: float | None = None, /) -> None:
        if not self._ident:
            raise RuntimeError("thread not started")
        if self.is_done():
            return
        if self._ident == get_ident():
            raise RuntimeError("Cannot join current thread")
        if _sys.is_finalizing():
            raise PythonFinalizationError("cannot join thread at interpreter shutdown")
        # Holding the lock proves nothing: a termination frees locks.
        while self._running.acquire(timeout=-1 if timeout is None or timeout < 0 else timeout):
            if self._is_done:
                return self._set_done()

    def __repr__(self) -> str:
        return f"<_thread._ThreadHandle object: ident={self._ident}>"


# The threads that have started and not ended.
_handles: dict[_ThreadHandle, None] = {}
# For each thread but the main one, weak references to the locals that it has used.
_locals: dict[int, dict[int, Any]] = {}
# Rises with each termination, which ends the threads of the era before however many they are.
_era = 0
_is_shut_down = False


def _note_local(local: object) -> None:
    used, key = _locals.setdefault(get_ident(), {}), id(local)
    used[key] = _ref(local, lambda _: used.pop(key, None))


def _forget_locals(ident: int) -> None:
    # What dies here may use a local again.
    while used := _locals.pop(ident, None):
        while used:
            if (local := used.popitem()[1]()) is not None:
                _forget_local(local, ident)


def _make_thread_handle(ident: int, /) -> _ThreadHandle:
    if not isinstance(ident, int):
        raise TypeError("ident must be an integer")
    handle = _ThreadHandle()
    handle._ident = ident
    handle._running.acquire()
    return handle


def _start(handle: _ThreadHandle, is_daemon: bool, function: Any, args: tuple[Any, ...], kwargs: Any) -> None:
    if _is_shut_down:
        raise PythonFinalizationError("can't create new thread at interpreter shutdown")
    if not handle._running.acquire(False) or handle._ident:
        raise RuntimeError("thread already started")

    def run() -> None:
        nonlocal function, args, kwargs
        handle._ident = get_ident()
        try:
            function(*args, **kwargs)
        except SystemExit:
            pass
        except BaseException as failure:
            from _errors import report_unraisable

            report_unraisable(failure, f"Exception ignored in thread started by {function!r}", None)
        finally:
            del function, args, kwargs
            _forget_locals(get_ident())
            del _handles[handle]
            handle._set_done()

    handle._is_daemon, handle._era = is_daemon, _era
    _handles[handle] = None
    try:
        handle._ident = _spawn(run)
    except MemoryError:
        del _handles[handle]
        handle._running.release()
        raise RuntimeError("can't start new thread") from None


def start_joinable_thread(
    function: Callable[[], object], handle: _ThreadHandle | None = None, daemon: bool = True
) -> _ThreadHandle:
    """Start a thread that calls a function, and return its handle."""
    if not callable(function):
        raise TypeError("thread function must be callable")
    if handle is None:
        handle = _ThreadHandle()
    elif type(handle) is not _ThreadHandle:
        raise TypeError("'handle' must be a _ThreadHandle")
    _start(handle, bool(daemon), function, (), {})
    return handle


def start_new_thread(function: Callable[..., object], args: tuple[Any, ...], kwargs: dict[str, Any] = {}, /) -> int:  # noqa: B006
    """Start a thread that calls a function, and return its identity."""
    if not callable(function):
        raise TypeError("first arg must be callable")
    if not isinstance(args, tuple):
        raise TypeError("2nd arg must be a tuple")
    if not isinstance(kwargs, dict):
        raise TypeError("optional 3rd arg must be a dictionary")
    _start(handle := _ThreadHandle(), True, function, args, kwargs)
    return handle.ident


start_new = start_new_thread


def exit() -> NoReturn:
    """End the running thread."""
    raise SystemExit


exit_thread = exit


def interrupt_main(signum: int = 2, /) -> None:
    """Have the main thread act as if a signal had arrived."""
    _send_signal(signum)


def stack_size(size: int = 0, /) -> int:
    """Note a size for new threads' stacks, which need none, and return the last."""
    global _stack_size
    if size < 0:
        raise ValueError("size must be 0 or a positive value")
    if 0 < size < 32768:
        raise ValueError(f"size not valid: {size} bytes")
    previous, _stack_size = _stack_size, size
    return previous


def daemon_threads_allowed() -> bool:
    return True


def _is_main_interpreter() -> bool:
    return True


def _shutdown() -> None:
    """Wait for the threads that are not daemons."""
    ident = get_ident()
    while awaited := [handle for handle in tuple(_handles) if not handle._is_daemon and handle._ident != ident]:
        for handle in awaited:
            handle.join()


def _end_daemons() -> None:
    """For the end of the program. No thread can start afterwards."""
    global _is_shut_down
    _is_shut_down = True
    _end_others()


def _forget_threads() -> None:
    """The core has ended every thread but the main one."""
    global _era
    _era += 1
    _handles.clear()
    if threading := _sys.modules.get("threading"):
        threading._limbo.clear()
        threading._active.clear()
        threading._active[get_ident()] = threading._main_thread
        # The callbacks that would have done this were dropped.
        threading._dangling.data = {each for each in threading._dangling.data if each() is not None}
    for ident in tuple(_locals):
        _forget_locals(ident)
