"""There is no network. What works is what needs none: constants, addresses as text, and pairs of sockets in memory.

An event loop wakes itself through such a pair.
"""

import errno as _errno
from _weakref import ref as _ref

from _waiting import announce_change as _announce_change  # type: ignore[attr-defined]

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, NoReturn
del TYPE_CHECKING

AF_UNSPEC, AF_INET, AF_INET6 = 0, 2, 10
SOCK_STREAM, SOCK_DGRAM, SOCK_RAW = 1, 2, 3
SOL_SOCKET, SOL_IP, SOL_TCP, SOL_UDP = 1, 0, 6, 17
SO_REUSEADDR, SO_TYPE, SO_ERROR, SO_BROADCAST, SO_SNDBUF, SO_RCVBUF, SO_KEEPALIVE, SO_LINGER = 2, 3, 4, 6, 7, 8, 9, 13
IPPROTO_IP, IPPROTO_ICMP, IPPROTO_TCP, IPPROTO_UDP, IPPROTO_IPV6 = 0, 1, 6, 17, 41
AI_PASSIVE, AI_CANONNAME, AI_NUMERICHOST, AI_ADDRCONFIG, AI_NUMERICSERV = 1, 2, 4, 32, 1024
NI_NUMERICHOST, NI_NUMERICSERV = 1, 2
EAI_NONAME, EAI_AGAIN, EAI_FAIL = -2, -3, -4
MSG_PEEK, MSG_DONTWAIT = 2, 64
SHUT_RD, SHUT_WR, SHUT_RDWR = 0, 1, 2
INADDR_ANY, INADDR_LOOPBACK = 0, 0x7F000001
TCP_NODELAY = 1
SOMAXCONN = 4096
has_ipv6 = False

error = OSError
timeout = TimeoutError
herror = type("herror", (OSError,), {"__module__": "socket"})
gaierror = type("gaierror", (OSError,), {"__module__": "socket"})

_NO_NETWORK = "Krait has no network sockets"
_BUFFER_SIZE = 1 << 18
_default_timeout: float | None = None
_ends_until_sweep = 0


def _refuse(*args: object, **options: object) -> NoReturn:
    raise OSError(_errno.ENOTSUP, _NO_NETWORK)


def _refuse_lookup(*args: object, **options: object) -> NoReturn:
    raise gaierror(EAI_FAIL, _NO_NETWORK)


getaddrinfo = getnameinfo = gethostbyname = gethostbyname_ex = gethostbyaddr = _refuse_lookup
getservbyname = getservbyport = getprotobyname = dup = _refuse


class _Claim:
    """Lives as long as whatever is to close an end."""


class _End:
    """One side of a pair. Its number is far above those of files."""

    last_number = 1 << 24
    peer: _End

    def __init__(self, claim: _Claim) -> None:
        self.claim: _ref[_Claim] | None = _ref(claim)
        self.number = _End.last_number = _End.last_number + 1
        self.received = bytearray()
        self.is_writing = self.is_reading = True
        _ends[self.number] = self

    def can_read(self) -> bool:
        return bool(self.received) or not (self.is_reading and self.peer.is_writing)

    def deliver(self, data: bytes | memoryview) -> None:
        self.peer.received += data
        _announce_change()

    def can_write(self) -> bool:
        return len(self.peer.received) < _BUFFER_SIZE or not (self.is_writing and self.peer.is_reading)


_ends: dict[int, _End] = {}


def _find_end(number: int) -> _End:
    if number not in _ends:
        raise OSError(_errno.EBADF, "Bad file descriptor")
    return _ends[number]


def _close_abandoned_ends() -> None:
    """A limit frees sockets without running their finalisers."""
    global _ends_until_sweep
    _ends_until_sweep -= 2
    if _ends_until_sweep > 0:
        return
    for number in list(_ends):
        if (end := _ends.get(number)) and end.claim and not end.claim():
            close(number)
    _ends_until_sweep = len(_ends) // 2


def _checked_timeout(seconds: Any) -> float | None:
    if seconds is not None and seconds < 0:
        raise ValueError("Timeout value out of range")
    return None if seconds is None else float(seconds)


class socket:
    """One of a pair from `socketpair`."""

    __slots__ = ("_claim", "_number", "_timeout")
    _number: int
    _timeout: float | None
    family = property(lambda self: AF_INET)
    proto = property(lambda self: 0)
    timeout = property(lambda self: self._timeout)
    type = property(lambda self: SOCK_STREAM)
    bind = connect = connect_ex = listen = _accept = sendto = recvfrom = recvfrom_into = _refuse
    getsockopt = setsockopt = _refuse

    def __new__(cls, *args: object, **options: object) -> Any:
        self = object.__new__(cls)
        self._number, self._timeout = -1, None
        return self

    def __init__(self, family: int = -1, type: int = -1, proto: int = -1, fileno: int | None = None) -> None:
        if fileno is None:
            _refuse()
        end = _find_end(fileno)
        self._claim = _Claim()
        self._number, end.claim = end.number, _ref(self._claim)
        self._timeout = _default_timeout

    def __del__(self) -> None:
        # It keeps its number, which a dropped event loop's own finaliser may still ask for.
        if self._number in _ends:
            close(self._number)

    def fileno(self) -> int:
        return self._number

    def detach(self) -> int:
        number, self._number = self._number, -1
        if end := _ends.get(number):
            end.claim = None
        return number

    def close(self) -> None:
        number, self._number = self._number, -1
        if number in _ends:
            close(number)

    def shutdown(self, how: int, /) -> None:
        end = _find_end(self._number)
        end.is_reading &= how == SHUT_WR
        end.is_writing &= how == SHUT_RD
        _announce_change()

    def getsockname(self) -> str:
        return ""

    getpeername = getsockname

    def gettimeout(self) -> float | None:
        return self._timeout

    def settimeout(self, seconds: float | None, /) -> None:
        self._timeout = _checked_timeout(seconds)

    def getblocking(self) -> bool:
        return self._timeout != 0

    def setblocking(self, flag: bool, /) -> None:
        self._timeout = None if flag else 0.0

    def _wait(self, flags: int, reading: list[int], writing: list[int]) -> _End:
        from select import select

        end = _find_end(self._number)
        seconds = 0 if flags & MSG_DONTWAIT else self._timeout
        if any(select(reading, writing, (), seconds)):
            return end
        raise TimeoutError("timed out") if seconds else OSError(_errno.EAGAIN, "Resource temporarily unavailable")

    def recv(self, size: int, flags: int = 0, /) -> bytes:
        if size < 0:
            raise ValueError("negative buffersize in recv")
        received = self._wait(flags, [self._number], []).received
        data = bytes(received[:size])
        if not flags & MSG_PEEK:
            del received[: len(data)]
            _announce_change()
        return data

    def recv_into(self, buffer: Any, nbytes: int = 0, flags: int = 0) -> int:
        view = memoryview(buffer).cast("B")
        if nbytes > len(view):
            raise ValueError("buffer too small for requested bytes")
        data = socket.recv(self, nbytes or len(view), flags)
        view[: len(data)] = data
        return len(data)

    def send(self, data: Any, flags: int = 0, /) -> int:
        view = memoryview(data).cast("B")
        end = self._wait(flags, [], [self._number])
        if not (end.is_writing and end.peer.is_reading):
            raise OSError(_errno.EPIPE, "Broken pipe")
        part = view[: _BUFFER_SIZE - len(end.peer.received)]
        end.deliver(part)
        return len(part)

    def sendall(self, data: Any, flags: int = 0, /) -> None:
        view = memoryview(data).cast("B")
        while view:
            view = view[socket.send(self, view, flags) :]


SocketType = socket


def socketpair(family: int = AF_INET, type: int = SOCK_STREAM, proto: int = 0, /) -> tuple[socket, socket]:
    if type != SOCK_STREAM:
        _refuse()
    _close_abandoned_ends()
    claim = _Claim()
    first, second = _End(claim), _End(claim)
    first.peer, second.peer = second, first
    return socket(fileno=first.number), socket(fileno=second.number)


def close(number: int, /) -> None:
    end = _find_end(number)
    end.is_reading = end.is_writing = False
    del _ends[number]
    _announce_change()


def getdefaulttimeout() -> float | None:
    return _default_timeout


def setdefaulttimeout(seconds: float | None, /) -> None:
    global _default_timeout
    _default_timeout = _checked_timeout(seconds)


def gethostname() -> str:
    return "localhost"


def htons(number: int, /) -> int:
    return int.from_bytes(number.to_bytes(2), "little")


def htonl(number: int, /) -> int:
    return int.from_bytes(number.to_bytes(4), "little")


ntohs, ntohl = htons, htonl


def _address_type(family: int) -> Any:
    import ipaddress

    return {AF_INET: ipaddress.IPv4Address, AF_INET6: ipaddress.IPv6Address}.get(family)


def inet_pton(family: int, text: str, /) -> bytes:
    if not (kind := _address_type(family)):
        raise OSError(_errno.EAFNOSUPPORT, "Address family not supported by protocol")
    try:
        # A scope is no part of a packed address.
        return bytes(kind(str.replace(text, "%", " ")).packed)
    except ValueError:
        raise OSError("illegal IP address string passed to inet_pton") from None


def inet_ntop(family: int, packed: Any, /) -> str:
    if not (kind := _address_type(family)):
        raise ValueError(f"unknown address family {family}")
    try:
        return str(kind(memoryview(packed).tobytes()))
    except ValueError:
        raise ValueError("invalid length of packed IP address string") from None


def inet_aton(text: str, /) -> bytes:
    """As in C, a part may be octal or hexadecimal, and the last fills the bytes that are left."""
    parts = str.split(text, ".")
    try:
        if len(parts) > 4 or not all(part.isascii() and part.isalnum() for part in parts):
            raise ValueError
        *leading, last = (int(part, 16 if part[:2] in ("0x", "0X") else 8 if part[0] == "0" else 10) for part in parts)
        return bytes(leading) + last.to_bytes(4 - len(leading))
    except ValueError, OverflowError:
        raise OSError("illegal IP address string passed to inet_aton") from None


def inet_ntoa(packed: Any, /) -> str:
    if memoryview(packed).nbytes != 4:
        raise OSError("packed IP wrong length")
    return inet_ntop(AF_INET, packed)
