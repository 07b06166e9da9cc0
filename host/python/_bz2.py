"""Streams of bzip2."""

import _coders
import _host
import _natives

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Self
del TYPE_CHECKING

# See `Coded` in assembly/modules/bzip2/coder.ts.
_NEEDS_INPUT, _ENDED, _INVALID = 0, 1, 2


@_natives.native_type("_bz2")
class BZ2Compressor:
    """Compresses data that arrives in parts."""

    __slots__ = ("_stream",)
    _stream: Any

    def __new__(cls, compresslevel: int = 9, /) -> Self:
        self = object.__new__(cls)
        self._stream = _coders.bzip_writer(compresslevel)
        return self

    def compress(self, data: Any, /) -> bytes:
        """Take more data, and return whatever output is ready."""
        if self._stream is None:
            _host.byte_count(data)
            raise ValueError("Compressor has been flushed")
        return bytes(self._stream.run(data)[2])

    def flush(self) -> bytes:
        """End the stream, and return the rest of the output."""
        stream, self._stream = self._stream, None
        if stream is None:
            raise ValueError("Repeated call to flush()")
        return bytes(stream.run(b"", 0, True)[2])


@_natives.native_type("_bz2")
class BZ2Decompressor:
    """Decompresses one stream that arrives in parts."""

    __slots__ = ("_input", "_position", "_status", "_stream")
    _input: bytes
    _position: int
    _status: int
    _stream: Any

    def __new__(cls) -> Self:
        self = object.__new__(cls)
        self._stream = _coders.bzip_reader()
        self._input, self._position, self._status = b"", 0, _NEEDS_INPUT
        return self

    @property
    def eof(self) -> bool:
        """Whether the whole stream has been returned."""
        return self._status == _ENDED

    @property
    def needs_input(self) -> bool:
        """Whether there can be no more output without more data."""
        return self._status == _NEEDS_INPUT

    @property
    def unused_data(self) -> bytes:
        """What came after the end of the stream."""
        return self._input[self._position :] if self._status == _ENDED else b""

    def decompress(self, data: Any, max_length: int = -1) -> bytes:
        """Take more data, and return the output, up to `max_length` bytes if that is not negative."""
        data = _natives.to_bytes(data)
        if self._status == _ENDED:
            raise EOFError("End of stream already reached")
        if self._status == _INVALID:
            raise ValueError("Decompressor is unusable after a previous error")
        if data:
            self._input, self._position = self._input[self._position :] + data, 0
        output: bytes
        self._status, self._position, output = self._stream.run(self._input, self._position, False, max_length)
        if self._status == _INVALID:
            raise OSError("Invalid data stream")
        return output
