"""Signal handlers. Ctrl-C is the only signal that arrives from outside."""

import _thread
import sys as _sys

import _system

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, NoReturn
del TYPE_CHECKING

SIG_DFL = 0
SIG_IGN = 1
NSIG = 65
SIGINT = 2
SIGILL = 4
SIGABRT = 6
SIGFPE = 8
SIGSEGV = 11
SIGTERM = 15

_DESCRIPTIONS = {
    SIGINT: "Interrupt",
    SIGILL: "Illegal instruction",
    SIGABRT: "Aborted",
    SIGFPE: "Floating point exception",
    SIGSEGV: "Segmentation fault",
    SIGTERM: "Terminated",
}


# Like a native function, it does not bind when a class keeps it.
@staticmethod  # type: ignore[misc]
def default_int_handler(signalnum: int, frame: object, /) -> NoReturn:
    """Raise KeyboardInterrupt."""
    raise KeyboardInterrupt


_handlers: dict[int, Any] = {SIGINT: default_int_handler}
_wakeup_descriptor = -1


def _require_main_thread(function: str) -> None:
    if _thread.get_ident() != _thread._get_main_thread_ident():  # type: ignore[attr-defined]
        raise ValueError(f"{function} only works in main thread of the main interpreter")


def getsignal(signalnum: int, /) -> Any:
    """Return a signal's handler."""
    if not 0 < range(signalnum).stop < NSIG:
        raise ValueError("signal number out of range")
    return _handlers.get(signalnum, SIG_DFL)


def signal(signalnum: int, handler: Any, /) -> Any:
    """Set a signal's handler, and return the old one."""
    _require_main_thread("signal")
    previous = getsignal(signalnum)
    if not callable(handler) and handler not in (SIG_DFL, SIG_IGN):
        raise TypeError("signal handler must be signal.SIG_IGN, signal.SIG_DFL, or a callable object")
    _handlers[signalnum] = handler
    _system.use_interrupt_handler(_handlers[SIGINT] is not default_int_handler)
    return previous


def set_wakeup_fd(fd: int, /, *, warn_on_full_buffer: bool = True) -> int:
    """Have the number of each signal that is handled written to a descriptor, and return the old one."""
    global _wakeup_descriptor
    import posix
    from _socket import _ends  # type: ignore[attr-defined]

    _require_main_thread("set_wakeup_fd")
    if fd != -1 and fd not in _ends and posix.get_blocking(fd):
        raise ValueError(f"the fd {fd} must be in non-blocking mode")
    previous, _wakeup_descriptor = _wakeup_descriptor, fd
    return previous


def siginterrupt(signalnum: int, flag: int, /) -> None:
    """Every wait goes on after a handler has returned, whatever this says."""
    getsignal(signalnum)


def _write_wakeup(data: bytes) -> None:
    import posix
    from _socket import _ends  # type: ignore[attr-defined]

    if end := _ends.get(_wakeup_descriptor):
        end.deliver(data)
        return
    try:
        posix.write(_wakeup_descriptor, data)
    except OSError:
        # The handler has to run all the same.
        return


def _handle(signalnum: int) -> None:
    """The core calls this in the main thread."""
    if callable(handler := getsignal(signalnum)):
        if _wakeup_descriptor != -1:
            _write_wakeup(bytes([signalnum]))
        handler(signalnum, _sys._getframe())


def raise_signal(signalnum: int, /) -> None:
    """Act as if a signal had arrived."""
    if getsignal(signalnum) == SIG_DFL:
        import posix

        posix._exit(128 + signalnum)
    _thread.interrupt_main(signalnum)  # type: ignore[arg-type]


def strsignal(signalnum: int, /) -> str | None:
    """Return the text for a signal."""
    getsignal(signalnum)
    return _DESCRIPTIONS.get(signalnum)


def valid_signals() -> set[int]:
    """Return the signals that have names."""
    return set(_DESCRIPTIONS)
