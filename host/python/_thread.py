"""Threads and locks. Only the main thread exists so far."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, NoReturn, Self

error = RuntimeError
TIMEOUT_MAX = 9223372036.0
_stack_size = 0


class _local:
    """An object whose attributes belong to the thread that set them."""

    def __new__(cls, /, *args: object, **kwargs: object) -> Self:
        if (args or kwargs) and cls.__init__ is object.__init__:
            raise TypeError("Initialization arguments are not supported")
        return super().__new__(cls)

    def __reduce__(self) -> Any:
        raise TypeError(f"cannot pickle '{type(self).__name__}' object")


class _ThreadHandle:
    def __init__(self) -> None:
        self.ident = 0
        self._is_done = False

    def is_done(self) -> bool:
        return self._is_done

    def _set_done(self) -> None:
        self._is_done = True

    def join(self, timeout: float | None = None) -> None:
        if not self._is_done:
            raise RuntimeError("Cannot join current thread" if self.ident else "thread not started")


def _make_thread_handle(ident: int) -> _ThreadHandle:
    handle = _ThreadHandle()
    handle.ident = ident
    return handle


def start_joinable_thread(*args: object, **kwargs: object) -> NoReturn:
    raise RuntimeError("can't start new thread: Krait does not have threads yet")


start_new_thread = start_new = start_joinable_thread


def exit() -> NoReturn:
    raise SystemExit


def interrupt_main(signum: int = 2, /) -> None:
    import _signal

    if callable(_signal.getsignal(signum)):
        _signal.raise_signal(signum)


def stack_size(size: int = 0, /) -> int:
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


def _count() -> int:
    """Return how many threads there are besides the main one."""
    return 0


def _shutdown() -> None:
    """Wait for the other threads, of which there are none."""
