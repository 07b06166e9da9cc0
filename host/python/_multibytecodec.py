"""What the East Asian encodings share: error handling, and input that comes in pieces."""

import codecs

from _runtime import decode_double_bytes, encode_double_bytes

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any, Self

_STATE_SIZE = 8
_MOST_PENDING = 8
_ILLEGAL = "illegal multibyte sequence"


def _error_name(function: str, errors: object) -> str:
    if errors is not None and not isinstance(errors, str):
        raise TypeError(f"{function}() argument 'errors' must be str or None, not {type(errors).__name__}")
    return "strict" if errors is None else errors


def _to_bytes(data: Any) -> bytes:
    if type(data) is bytes:
        return data
    if not hasattr(type(data), "__buffer__"):
        raise TypeError(f"a bytes-like object is required, not '{type(data).__name__}'")
    return bytes(memoryview(data))


def _recover(error: UnicodeEncodeError | UnicodeDecodeError, errors: str) -> tuple[Any, int]:
    """What the handler puts in the place of an error, and where to go on."""
    is_encoding = isinstance(error, UnicodeEncodeError)
    length = len(error.object)
    result: Any = codecs.lookup_error(errors)(error)
    kinds = (str, bytes) if is_encoding else str
    if not (
        isinstance(result, tuple) and len(result) == 2 and isinstance(result[0], kinds) and isinstance(result[1], int)
    ):
        raise TypeError(f"{'en' if is_encoding else 'de'}coding error handler must return (str, int) tuple")
    position = result[1] + length if result[1] < 0 else result[1]
    if not 0 <= position <= length:
        raise IndexError(f"position {position} from error handler out of bounds")
    return result[0], position


class MultibyteCodec:
    """An encoding. A subclass converts as far as it can, and keeps any shift state in eight bytes."""

    _encoder_state = _decoder_state = b""
    _encoder_pairs: frozenset[str] = frozenset()
    # For the core: a table and an escape for each character set. Text starts and ends in the first.
    _encoding_sets: Any = ("", b"")
    _decoding_sets: Any = ("", b"")

    def __init__(self, name: str) -> None:
        self._name = name

    def _encode_run(self, text: str, start: int, end: int, state: bytearray, output: list[bytes]) -> int:
        """Give the position of the first character that has no code, or `end`."""
        raise NotImplementedError

    def _decode_run(self, data: bytes, start: int, state: bytearray, output: list[str]) -> tuple[int, int]:
        """Give where it stopped, and the length of the illegal code there, or 0 for lack of input."""
        raise NotImplementedError

    def _end_encoding(self, state: bytearray) -> bytes:
        return b""

    def _reset_decoding(self, state: bytearray) -> None:
        pass

    def _new_state(self, is_encoding: bool) -> bytearray:
        return bytearray(self._encoder_state if is_encoding else self._decoder_state).ljust(_STATE_SIZE, b"\0")

    def _encode(self, text: str, errors: str, state: bytearray, is_final: bool) -> tuple[bytes, str]:
        """Give the bytes, and a last character that waits because the next may combine with it."""
        end = len(text) - (not is_final and self._ends_in_half_pair(text))
        output: list[bytes] = []
        position = 0
        while position < end and (position := self._encode_run(text, position, end, state, output)) < end:
            error = UnicodeEncodeError(self._name, text, position, position + 1, _ILLEGAL)
            replacement, position = _recover(error, errors)
            if isinstance(replacement, str):
                replacement = self._encode(replacement, "strict", state, True)[0]
            output.append(replacement)
        return b"".join(output), text[position:]

    def _ends_in_half_pair(self, text: str) -> bool:
        if not any(pair[0] == text[-1:] for pair in self._encoder_pairs):
            return False
        # A character may be both the first of one pair and the second of another.
        length = 1
        while length < len(text) and text[-length - 1 : len(text) - length + 1] in self._encoder_pairs:
            length += 1
        return length % 2 == 1

    def _decode(self, data: bytes, errors: str, state: bytearray, is_final: bool) -> tuple[str, bytes]:
        """Give the text, and the start of a code that is not complete yet."""
        output: list[str] = []
        position = 0
        error = None
        while position < len(data):
            position, size = self._decode_run(data, position, state, output)
            if position == len(data) or not (size or is_final):
                break
            end, reason = (position + size, _ILLEGAL) if size else (len(data), "incomplete multibyte sequence")
            error = error or UnicodeDecodeError(self._name, data, position, end, reason)
            error.start, error.end, error.reason = position, end, reason
            replacement, position = _recover(error, errors)
            output.append(replacement)
        return "".join(output), data[position:]

    def encode(self, input: object, errors: str | None = None) -> tuple[bytes, int]:
        """Give the bytes for some text, and its length."""
        text = input if isinstance(input, str) else str(input)
        if errors is None or type(errors) is str:
            data, end, _ = encode_double_bytes(text, 0, len(text), self._encoding_sets, 0, True)
            if end == len(text):
                return data, end
        state = self._new_state(True)
        return self._encode(text, _error_name("encode", errors), state, True)[0] + self._end_encoding(state), len(text)

    def decode(self, input: object, errors: str | None = None) -> tuple[str, int]:
        """Give the text for some bytes, and their length."""
        data = input.tobytes() if type(input) is memoryview else _to_bytes(input)
        if errors is None or type(errors) is str:
            text, end, _ = decode_double_bytes(data, 0, self._decoding_sets)
            if end == len(data):
                return text, end
        return self._decode(data, _error_name("decode", errors), self._new_state(False), True)[0], len(data)


class _Stateful:
    codec: MultibyteCodec
    _is_encoding = False
    _pending: Any

    @classmethod
    def _create(cls, errors: str | None) -> Self:
        self = object.__new__(cls)
        if not isinstance(cls.codec, MultibyteCodec):
            raise TypeError("codec is unexpected type")
        self.errors = "strict" if errors is None else errors
        self._state = cls.codec._new_state(cls._is_encoding)
        self._pending = "" if cls._is_encoding else b""
        return self

    def __init__(self, *arguments: object, **options: object) -> None:
        self._state: bytearray

    @property
    def errors(self) -> str:
        """The name of the error handler."""
        return self._errors

    @errors.setter
    def errors(self, name: str) -> None:
        if not isinstance(name, str):
            raise TypeError("errors must be a string")
        self._errors = name

    @errors.deleter
    def errors(self) -> None:
        raise AttributeError("cannot delete attribute")

    def _encode_more(self, input: object, is_final: bool) -> bytes:
        text = self._pending + (input if isinstance(input, str) else str(input))
        data, self._pending = self.codec._encode(text, self._errors, self._state, is_final)
        return data + self.codec._end_encoding(self._state) if is_final else data

    def _decode_more(self, input: object, is_final: bool) -> str:
        data = self._pending + _to_bytes(input)
        text, pending = self.codec._decode(data, self._errors, self._state, is_final)
        if len(pending) > _MOST_PENDING:
            raise UnicodeDecodeError(self.codec._name, data, 0, len(data), "pending buffer overflow")
        self._pending = pending
        return text

    def reset(self) -> None:
        """Forget any input that is waiting, and the shift state."""
        (self.codec._end_encoding if self._is_encoding else self.codec._reset_decoding)(self._state)
        self._pending = self._pending[:0]


class MultibyteIncrementalEncoder(_Stateful):
    _is_encoding = True

    def __new__(cls, errors: str | None = None) -> Self:
        return cls._create(errors)

    def encode(self, input: object, final: bool = False) -> bytes:
        return self._encode_more(input, bool(final))

    def getstate(self) -> int:
        pending = self._pending.encode()
        return int.from_bytes(bytes([len(pending)]) + pending + self._state, "little")

    def setstate(self, state: int, /) -> None:
        if not isinstance(state, int):
            raise TypeError(f"setstate() argument must be int, not {type(state).__name__}")
        packed = state.to_bytes(1 + _MOST_PENDING + _STATE_SIZE, "little")
        if packed[0] > _MOST_PENDING:
            raise UnicodeEncodeError(
                self.codec._name, packed.decode("latin-1"), 0, len(packed), "pending buffer too large"
            )
        self._pending = packed[1 : 1 + packed[0]].decode()
        self._state[:] = packed[1 + packed[0] :][:_STATE_SIZE]


class MultibyteIncrementalDecoder(_Stateful):
    def __new__(cls, errors: str | None = None) -> Self:
        return cls._create(errors)

    def decode(self, input: object, final: bool = False) -> str:
        return self._decode_more(input, bool(final))

    def getstate(self) -> tuple[bytes, int]:
        return self._pending, int.from_bytes(self._state, "little")

    def setstate(self, state: tuple[bytes, int], /) -> None:
        if not (
            isinstance(state, tuple) and len(state) == 2 and isinstance(state[0], bytes) and isinstance(state[1], int)
        ):
            raise TypeError("setstate(): illegal state argument")
        pending, packed = state[0], state[1].to_bytes(_STATE_SIZE, "little")
        if len(pending) > _MOST_PENDING:
            raise UnicodeDecodeError(self.codec._name, pending, 0, len(pending), "pending buffer too large")
        self._pending = pending
        self._state[:] = packed


class _Stream(_Stateful):
    stream: Any

    def __new__(cls, stream: object, errors: str | None = None) -> Self:
        self = cls._create(errors)
        self.stream = stream
        return self


class MultibyteStreamReader(_Stream):
    def _read(self, method: str, size: int | None) -> str:
        if size is not None and not isinstance(size, int):
            raise TypeError("arg 1 must be an integer")
        size = -1 if size is None else size
        while size:
            data = getattr(self.stream, method)(*([size] if size > 0 else []))
            if not isinstance(data, bytes):
                raise TypeError(f"stream function returned a non-bytes object ({type(data).__name__})")
            text = self._decode_more(data, size < 0 or not data)
            if text or size < 0 or not data:
                return text
            size = 1
        return ""

    def read(self, sizeobj: int | None = None, /) -> str:
        return self._read("read", sizeobj)

    def readline(self, sizeobj: int | None = None, /) -> str:
        return self._read("readline", sizeobj)

    def readlines(self, sizehintobj: int | None = None, /) -> list[str]:
        return self._read("read", sizehintobj).splitlines(True)


class MultibyteStreamWriter(_Stream):
    _is_encoding = True

    def write(self, strobj: object, /) -> None:
        self.stream.write(self._encode_more(strobj, False))

    def writelines(self, lines: Iterable[object], /) -> None:
        for line in lines:
            self.write(line)

    def reset(self) -> None:
        """Write out a character that is waiting for the next."""
        if self._pending:
            self.stream.write(self._encode_more("", True))
