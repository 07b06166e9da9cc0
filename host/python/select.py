"""Waiting for descriptors. A file is always ready, so only a pipe or a socket of a pair can be waited for."""

import posix as _posix
import stat as _stat
import time as _time
from _operator import index as _index
from _socket import _ends  # type: ignore[attr-defined]

import _natives
import _waiting

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any
del TYPE_CHECKING

error = OSError

_NEVER = float("inf")
_PIPE_ROOM = 65536 - 4096


def _number_of(item: Any) -> int:
    if not isinstance(item, int) and not hasattr(item, "fileno"):
        raise TypeError("argument must be an int, or have a fileno() method.")
    number = _index(item if isinstance(item, int) else item.fileno())
    if number < 0:
        raise ValueError(f"file descriptor cannot be a negative integer ({number})")
    return number


def _is_ready(item: Any, for_writing: bool) -> bool:
    number = item if type(item) is int and item >= 0 else _number_of(item)
    if end := _ends.get(number):
        return end.can_write() if for_writing else end.can_read()  # type: ignore[no-any-return]
    status = _posix.fstat(number)
    # See host/system/pipe.ts.
    if _stat.S_ISFIFO(status.st_mode) and not status.st_dev and status.st_nlink == 2:
        return status.st_size <= _PIPE_ROOM if for_writing else status.st_size > 0
    return True


@_natives.builtin  # type: ignore[misc]
# `selectors` keeps it in a class, where it must not bind.
@staticmethod
def select(
    rlist: Iterable[Any], wlist: Iterable[Any], xlist: Iterable[Any], timeout: float | None = None, /
) -> tuple[list[Any], list[Any], list[Any]]:
    """Wait until something is ready to be read or written, or for `timeout` seconds."""
    if timeout is not None and timeout < 0:
        raise ValueError("timeout must be non-negative")
    # An event loop with work to do only looks, and does so on every turn.
    deadline = _NEVER if timeout is None else timeout and _time.monotonic() + timeout
    readers, writers = list(rlist), list(wlist)
    while True:
        seen = _waiting.serve_tasks()
        readable = [item for item in readers if _is_ready(item, False)]
        writable = [item for item in writers if _is_ready(item, True)]
        if readable or writable or not deadline or (left := deadline - _time.monotonic()) <= 0:
            return readable, writable, []
        _waiting.await_change(seen, left)
