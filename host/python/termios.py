"""The terminal's modes. ECHO, ICANON, ISIG and ICRNL have effect, and the other settings are only remembered."""

import errno as _errno
import os as _os

import _host

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any
del TYPE_CHECKING

IGNBRK, BRKINT, IGNPAR, PARMRK, INPCK, ISTRIP, INLCR, IGNCR, ICRNL = (1 << bit for bit in range(9))
IXON, IXANY, IXOFF = 0o2000, 0o4000, 0o10000
OPOST, ONLCR = 1, 4
CSIZE, CS8, CREAD, PARENB = 0o60, 0o60, 0o200, 0o400
ISIG, ICANON, ECHO, ECHOE, ECHOK, ECHONL, NOFLSH, IEXTEN = 1, 2, 0o10, 0o20, 0o40, 0o100, 0o200, 0o100000
VINTR, VQUIT, VERASE, VKILL, VEOF, VTIME, VMIN = range(7)
NCCS = 32
B38400 = 0o17
TCSANOW, TCSADRAIN, TCSAFLUSH = range(3)
TCIFLUSH, TCOFLUSH, TCIOFLUSH = range(3)


class error(Exception):
    """The descriptor is not a terminal's."""


_attributes: list[Any] = [ICRNL | IXON, OPOST | ONLCR, CS8 | CREAD, ISIG | ICANON | ECHO | ECHOE | ECHOK | IEXTEN]
_attributes += [B38400, B38400, list(b"\x03\x1c\x7f\x15\x04\x00\x01".ljust(NCCS, b"\0"))]


def _terminal(file: Any) -> int:
    descriptor: int = file if isinstance(file, int) else file.fileno()
    if not _os.isatty(descriptor):
        raise error(_errno.ENOTTY, _os.strerror(_errno.ENOTTY))
    return descriptor


def tcgetattr(fd: Any, /) -> list[Any]:
    """Return [iflag, oflag, cflag, lflag, ispeed, ospeed, cc]."""
    _terminal(fd)
    *settings, characters = _attributes
    counts = () if settings[3] & ICANON else (VTIME, VMIN)
    return [*settings, [code if index in counts else bytes([code]) for index, code in enumerate(characters)]]


def tcsetattr(fd: Any, when: int, attributes: list[Any], /) -> None:
    """Set what `tcgetattr` returns."""
    _terminal(fd)
    if not isinstance(attributes, list) or len(attributes) != len(_attributes):
        raise TypeError("tcsetattr, arg 3: must be 7 element list")
    *settings, characters = attributes
    mode = [bool(settings[3] & flag) for flag in (ECHO, ICANON, ISIG)]
    try:
        _host.HostObject(("terminal",)).run(b"", 0, *mode, bool(settings[0] & ICRNL))
    except ValueError:
        raise error(_errno.ENOTTY, "the terminal's mode cannot be changed from here") from None
    _attributes[:] = [*settings, [code if isinstance(code, int) else ord(code) for code in characters]]


def tcdrain(fd: Any, /) -> None:
    """Wait for output to be sent, which it always has been."""
    _terminal(fd)


def tcflush(fd: Any, queue: int, /) -> None:
    """Check the descriptor. What has been typed ahead stays."""
    _terminal(fd)


def tcgetwinsize(fd: Any, /) -> tuple[int, int]:
    """Return the terminal's lines and columns."""
    columns, lines = _os.get_terminal_size(_terminal(fd))
    return lines, columns
