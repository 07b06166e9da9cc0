"""Tracebacks on demand. No script can crash the interpreter, so `enable` has no fault to wait for."""

import os as _os
import sys as _sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any
del TYPE_CHECKING

_is_enabled = False
_cancellation: Any = None


def _descriptor_of(file: Any) -> int:
    file = _sys.stderr if file is None else file
    if isinstance(file, int):
        return file
    descriptor: int = file.fileno()
    file.flush()
    return descriptor


def enable(file: Any = None, all_threads: bool = True, c_stack: bool = True) -> None:
    """Ask for a traceback on a fatal signal."""
    global _is_enabled
    _descriptor_of(file)
    _is_enabled = True


def disable() -> bool:
    """Undo `enable`, and return whether it was in force."""
    global _is_enabled
    was_enabled, _is_enabled = _is_enabled, False
    return was_enabled


def is_enabled() -> bool:
    """Return whether `enable` is in force."""
    return _is_enabled


def _describe(title: str, frame: Any) -> str:
    lines = [f"{title} (most recent call first):\n"]
    while frame:
        lines.append(f'  File "{frame.f_code.co_filename}", line {frame.f_lineno} in {frame.f_code.co_name}\n')
        frame = frame.f_back
    return "".join(lines)


def _other_threads() -> list[str]:
    from _thread import get_ident

    frames = _sys._current_frames().items()
    return [_describe(f"Thread 0x{ident:016x}", frame) for ident, frame in frames if ident != get_ident()]


def dump_traceback(file: Any = None, all_threads: bool = True) -> None:
    """Write where this thread is, or every thread."""
    from _thread import get_ident

    own = _describe(f"Current thread 0x{get_ident():016x}" if all_threads else "Stack", _sys._getframe(1))
    _os.write(_descriptor_of(file), "\n".join([*(_other_threads() if all_threads else ()), own]).encode())


def dump_traceback_later(timeout: float, repeat: bool = False, file: Any = None, exit: bool = False) -> None:
    """Write where every thread is after some seconds, unless that is cancelled first."""
    global _cancellation
    import datetime
    import threading

    if timeout <= 0:
        raise ValueError("timeout must be greater than 0")
    descriptor = _descriptor_of(file)
    cancel_dump_traceback_later()
    cancellation = _cancellation = threading.Event()

    def watch() -> None:
        while not cancellation.wait(timeout):
            heading = f"Timeout ({datetime.timedelta(seconds=timeout)})!\n"
            _os.write(descriptor, (heading + "\n".join(_other_threads())).encode())
            if exit:
                _os._exit(1)
            if not repeat:
                return

    threading.Thread(target=watch, daemon=True).start()


def cancel_dump_traceback_later() -> None:
    """Undo `dump_traceback_later`."""
    if _cancellation:
        _cancellation.set()
