import binascii as _binascii

import _host
import _natives

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    def _whole(data: Any, deflates: bool, level: int, wbits: int) -> bytes | None: ...


del TYPE_CHECKING

MAX_WBITS = 15
DEFLATED = 8
DEF_MEM_LEVEL = 8
DEF_BUF_SIZE = 16384
Z_DEFAULT_COMPRESSION, Z_NO_COMPRESSION, Z_BEST_SPEED, Z_BEST_COMPRESSION = -1, 0, 1, 9
Z_DEFAULT_STRATEGY, Z_FILTERED, Z_HUFFMAN_ONLY, Z_RLE, Z_FIXED = range(5)
Z_NO_FLUSH, Z_PARTIAL_FLUSH, Z_SYNC_FLUSH, Z_FULL_FLUSH, Z_FINISH, Z_BLOCK, Z_TREES = range(7)
ZLIB_VERSION = ZLIB_RUNTIME_VERSION = "1.3.2"
__version__ = "1.0"

crc32 = _binascii.crc32

_OK, _END, _STREAM_ERROR, _DATA_ERROR, _STALLED = 0, 1, -2, -3, -5
_EXPLANATIONS = {
    _STREAM_ERROR: "inconsistent stream state",
    _DATA_ERROR: "invalid input data",
    _STALLED: "incomplete or truncated stream",
}
_ABSENT: Any = object()


class error(Exception):
    pass


def _failure(status: int, activity: str, message: str = "") -> error:
    message = message or _EXPLANATIONS.get(status, "")
    return error(f"Error {status} while {activity}" + (f": {message}" if message else ""))


def _pump(stream: Any, data: Any, start: int, flush: int, limit: int, activity: str | None) -> tuple[bytes, int, bool]:
    """Feed a stream until `limit` bytes come out, if that is not negative. With no `activity`, errors are ignored.

    Returns the output, the position reached in `data`, and whether the stream ended.
    """
    size = _host.byte_count(data)
    if stream is None:
        raise _failure(_STREAM_ERROR, activity or "flushing")
    parts = []
    while True:
        mode = flush if size - start <= _host.PIECE_SIZE else Z_NO_FLUSH
        status, message, taken, part, is_full = stream.run(data, start, mode, min(limit, 1 << 30))
        start += taken
        parts.append(part)
        if limit > 0:
            limit -= len(part)
        has_failed = status not in (_OK, _END, _STALLED)
        if has_failed and activity:
            is_dictionary_wrong = status == _DATA_ERROR and not message
            raise _failure(status, "setting zdict" if is_dictionary_wrong else activity, message)
        if has_failed or status == _END or limit == 0 or (not is_full and (start >= size or not taken)):
            return b"".join(parts), start, status == _END


def _dictionary(zdict: Any) -> bytes | None:
    if zdict is _ABSENT:
        return None
    if not hasattr(zdict, "__buffer__"):
        raise TypeError("zdict argument must support the buffer protocol")
    return _natives.to_bytes(zdict)


def _rest(data: Any, start: int) -> bytes:
    return _natives.to_bytes(data)[start:] if start < _host.byte_count(data) else b""


class _Copyable:
    __slots__: tuple[str, ...] = ()
    _stream: Any

    def copy(self) -> Any:
        """Return an independent object in the same state."""
        if self._stream is None:
            raise ValueError("Inconsistent stream state")
        twin: Any = object.__new__(type(self))
        for name in self.__slots__:
            setattr(twin, name, getattr(self, name))
        twin._stream = self._stream.copy()
        return twin

    def __copy__(self) -> Any:
        return self.copy()

    def __deepcopy__(self, memo: object, /) -> Any:
        return self.copy()


@_natives.native_type("zlib")
class Compress(_Copyable):
    __slots__ = ("_stream",)

    def compress(self, data: Any, /) -> bytes:
        """Take in more data, and return whatever output is ready."""
        return _pump(self._stream, data, 0, Z_NO_FLUSH, -1, "compressing data")[0]

    def flush(self, mode: int = Z_FINISH, /) -> bytes:
        """Return the output that is held back. Z_FINISH ends the stream."""
        mode = _natives.to_int(mode)
        if mode == Z_NO_FLUSH:
            return b""
        output, _, has_ended = _pump(self._stream, b"", 0, mode, -1, "flushing")
        if has_ended:
            self._stream = None
        return output


class _Inflating:
    __slots__: tuple[str, ...] = ()
    eof = property(lambda self: self._eof, doc="Whether the end of the stream was reached.")
    unused_data = property(lambda self: self._unused, doc="What came after the end of the stream.")


def _new_inflating(cls: type, wbits: int, zdict: Any) -> Any:
    self: Any = object.__new__(cls)
    self._stream = _host.HostObject(("inflate", _natives.to_int(wbits), _dictionary(zdict)))
    self._eof, self._unused, self._tail = False, b"", b""
    return self


@_natives.native_type("zlib")
class Decompress(_Copyable, _Inflating):
    __slots__ = ("_eof", "_stream", "_tail", "_unused")
    _tail: bytes
    _unused: bytes
    unconsumed_tail = property(lambda self: self._tail, doc="The input that `max_length` left no room for.")

    def _inflate(self, data: Any, limit: int, activity: str | None) -> bytes:
        output, position, self._eof = _pump(self._stream, data, 0, Z_SYNC_FLUSH, limit, activity)
        self._tail = _rest(data, position)
        if self._eof:
            self._unused, self._tail = self._unused + self._tail, b""
        return output

    def decompress(self, data: Any, /, max_length: int = 0) -> bytes:
        """Take in more data, and return output: at most `max_length` bytes, unless that is 0."""
        max_length = _natives.to_int(max_length, 64)
        if max_length < 0:
            raise ValueError("max_length must be non-negative")
        return self._inflate(data, max_length or -1, "decompressing data")

    def flush(self, length: int = DEF_BUF_SIZE, /) -> bytes:
        """Return all the output that is left."""
        if _natives.to_int(length, 64) <= 0:
            raise ValueError("length must be greater than zero")
        if self._stream is None:
            return b""
        output = self._inflate(self._tail, -1, None)
        if self._eof:
            self._stream = None
        return output


@_natives.native_type("zlib")
class _ZlibDecompressor(_Inflating):
    """A decompressor that keeps the input that it has not used yet."""

    __slots__ = ("_eof", "_needs_input", "_position", "_stream", "_tail", "_unused")
    _eof: bool
    _needs_input: bool
    _position: int
    _stream: Any
    _tail: bytes
    needs_input = property(lambda self: self._needs_input, doc="Whether more output has to wait for more input.")

    def __new__(cls, wbits: int = MAX_WBITS, zdict: Any = _ABSENT) -> Any:
        self = _new_inflating(cls, wbits, zdict)
        self._needs_input, self._position = True, 0
        return self

    def decompress(self, data: Any, max_length: int = -1) -> bytes:
        """Take in more data, and return output: at most `max_length` bytes, unless that is negative."""
        data, limit = _natives.to_bytes(data), _natives.to_int(max_length, 64)
        if self._eof:
            raise EOFError("End of stream already reached")
        if data:
            self._tail, self._position = self._tail[self._position :] + data, 0
        output, self._position, self._eof = _pump(
            self._stream, self._tail, self._position, Z_SYNC_FLUSH, max(limit, -1), "decompressing data"
        )
        self._needs_input = not self._eof and self._position == len(self._tail)
        if self._eof:
            self._unused, self._tail, self._stream = self._tail[self._position :], b"", None
        return output


_Compress, _Decompress = Compress, Decompress
del Compress, Decompress


@_natives.builtin
def compressobj(
    level: int = Z_DEFAULT_COMPRESSION,
    method: int = DEFLATED,
    wbits: int = MAX_WBITS,
    memLevel: int = DEF_MEM_LEVEL,
    strategy: int = Z_DEFAULT_STRATEGY,
    zdict: Any = _ABSENT,
) -> Any:
    """Return an object that compresses a stream. `zdict` holds sequences that are expected in it."""
    options = map(_natives.to_int, (level, method, wbits, memLevel, strategy))
    self = object.__new__(_Compress)
    self._stream = _host.HostObject(("deflate", *options, None if zdict is _ABSENT else _natives.to_bytes(zdict)))
    return self


@_natives.builtin
def decompressobj(wbits: int = MAX_WBITS, zdict: Any = _ABSENT) -> Any:
    """Return an object that decompresses a stream."""
    return _new_inflating(_Decompress, wbits, zdict)


@_natives.builtin
def compress(data: Any, /, level: int = Z_DEFAULT_COMPRESSION, wbits: int = MAX_WBITS) -> bytes:
    """Compress bytes. `wbits` sets the window's size and the format: negative is raw, and 16 more is gzip."""
    output = _whole(data, True, level, wbits)
    if output is not None:
        return output
    try:
        stream = compressobj(level, wbits=wbits)._stream
    except ValueError:
        raise error("Bad compression level") from None
    return _pump(stream, data, 0, Z_FINISH, -1, "compressing data")[0]


@_natives.builtin
def decompress(data: Any, /, wbits: int = MAX_WBITS, bufsize: int = DEF_BUF_SIZE) -> bytes:
    """Decompress a whole stream."""
    if bufsize is not DEF_BUF_SIZE and _natives.to_int(bufsize, 64) < 0:
        raise ValueError("bufsize must be non-negative")
    output = _whole(data, False, 0, wbits)
    if output is not None:
        return output
    try:
        stream = decompressobj(wbits)._stream
    except ValueError:
        raise _failure(_STREAM_ERROR, "preparing to decompress data") from None
    output, _, has_ended = _pump(stream, data, 0, Z_FINISH, -1, "decompressing data")
    if not has_ended:
        raise _failure(_STALLED, "decompressing data")
    return output
