"""Streams of bzip2, which host/builtins/bzip2 works on a piece at a time."""

import _host
import _natives

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Self
del TYPE_CHECKING

_HAS_MORE, _NEEDS_INPUT, _ENDED, _INVALID = range(4)


@_natives.native_type("_bz2")
class BZ2Compressor:
    """Compresses data that arrives in parts."""

    __slots__ = ("_stream",)
    _stream: Any

    def __new__(cls, compresslevel: int = 9, /) -> Self:
        self = object.__new__(cls)
        self._stream = _host.HostObject(("bzip", _natives.to_int(compresslevel)))
        return self

    def compress(self, data: Any, /) -> bytes:
        """Take more data, and return whatever output is ready."""
        size = _host.byte_count(data)
        if self._stream is None:
            raise ValueError("Compressor has been flushed")
        parts = []
        position = 0
        while position < size:
            taken, output = self._stream.run(data, position, False)
            position += taken
            parts.append(output)
        return b"".join(parts)

    def flush(self) -> bytes:
        """End the stream, and return the rest of the output."""
        stream, self._stream = self._stream, None
        if stream is None:
            raise ValueError("Repeated call to flush()")
        return bytes(stream.run(b"", 0, True)[1])


@_natives.native_type("_bz2")
class BZ2Decompressor:
    """Decompresses one stream that arrives in parts."""

    __slots__ = ("_input", "_output", "_status", "_stream")
    _input: bytearray
    _output: bytearray
    _status: int
    _stream: Any

    def __new__(cls) -> Self:
        self = object.__new__(cls)
        self._stream = _host.HostObject(("bunzip",))
        self._input, self._output, self._status = bytearray(), bytearray(), _NEEDS_INPUT
        return self

    @property
    def eof(self) -> bool:
        """Whether the whole stream has been returned."""
        return self._status == _ENDED

    @property
    def needs_input(self) -> bool:
        """Whether there can be no more output without more data."""
        return self._status == _NEEDS_INPUT and not self._input

    @property
    def unused_data(self) -> bytes:
        """What came after the end of the stream."""
        return bytes(self._input) if self.eof else b""

    def decompress(self, data: Any, max_length: int = -1) -> bytes:
        """Take more data, and return the output, up to `max_length` bytes if that is not negative."""
        data, limit = _natives.to_bytes(data), _natives.to_int(max_length, 64)
        if self.eof:
            raise EOFError("End of stream already reached")
        if self._status == _INVALID:
            raise ValueError("Decompressor is unusable after a previous error")
        self._input += data
        output = self._output
        # It goes one byte past the limit, to learn whether the stream ends there.
        while not (0 <= limit < len(output) or self.needs_input or self.eof):
            self._status, taken, piece = self._stream.run(self._input, 0)
            if self._status == _INVALID:
                output.clear()
                raise OSError("Invalid data stream")
            del self._input[:taken]
            output += piece
        result = bytes(output if limit < 0 else output[:limit])
        del output[: len(result)]
        return result
