"""The East Asian encodings that have no shift state. The build makes their tables, in `_charsets`."""

from _multibytecodec import MultibyteCodec  # type: ignore[attr-defined]
from bisect import bisect_right
from codecs import charmap_encode
from functools import cache, cached_property
from importlib import import_module

from _runtime import decode_double_bytes, encode_double_bytes

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

_HOLE = "\uffff"


class Codes(dict):  # type: ignore[type-arg]
    """A table that falls back on a rule, and then on None."""

    def __init__(self, entries: Any, rule: Callable[[Any], Any]) -> None:
        super().__init__(entries)
        self.rule = rule

    def __missing__(self, key: object) -> Any:
        return self.rule(key)


class TableCodec(MultibyteCodec):
    """An encoding in which a code's first byte gives its length."""

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self._data: Any = import_module(f"_charsets.{name}")
        self._pair_codes = {text: code for code, text in self._data.PAIRS.items()}
        self._encoder_pairs = frozenset(self._pair_codes)

    def _long_character(self, code: bytes) -> str | None:
        return None

    def _long_code_of(self, point: int) -> bytes | None:
        return None

    def _code_length(self, code: bytes) -> int:
        return self._data.WIDTHS[code[0]]  # type: ignore[no-any-return]

    @cached_property
    def characters(self) -> Codes:
        table = Codes(self._data.PAIRS, self._long_character)
        for first, row in self._data.ROWS:
            size = (first.bit_length() + 7) // 8 or 1
            table.update({code.to_bytes(size): each for code, each in enumerate(row, first) if each != _HOLE})
        return table

    @cached_property
    def codes(self) -> Codes:
        table = Codes({ord(text): code for code, text in self.characters.items() if len(text) == 1}, self._long_code_of)
        table.update({ord(text): code for text, code in self._data.ONE_WAY.items()})
        return table

    @cached_property
    def _decoding_sets(self) -> tuple[str, bytes]:
        table = ""
        for first, row in self._data.ROWS:
            if first < 0x10000:
                table += _HOLE * (first - len(table)) + row
        return table, b""

    @cached_property
    def _encoding_sets(self) -> tuple[str, bytes]:
        table = [_HOLE] * 0x10000
        for point, code in self.codes.items():
            if point < 0x10000 and code and len(code) < 3:
                table[point] = chr(int.from_bytes(code))
        for pair in self._encoder_pairs:
            table[ord(pair[0])] = _HOLE
        return "".join(table), b""

    def _decode_run(self, data: bytes, start: int, state: bytearray, output: list[str]) -> tuple[int, int]:
        while True:
            text, start, _ = decode_double_bytes(data, start, self._decoding_sets)
            output.append(text)
            if start == len(data) or start + (size := self._code_length(data[start : start + 2])) > len(data):
                return start, 0
            if not (text := self.characters[data[start : start + size]]):
                return start, 1
            output.append(text)
            start += size

    def _encode_run(self, text: str, start: int, end: int, state: bytearray, output: list[bytes]) -> int:
        while True:
            data, start, _ = encode_double_bytes(text, start, end, self._encoding_sets)
            output.append(data)
            pair = self._pair_codes.get(text[start : min(start + 2, end)])
            if start == end or not (data := pair or self.codes[ord(text[start])]):
                return start
            output.append(data)
            start += 2 if pair else 1


class Gb18030Codec(TableCodec):
    """Four bytes, read as a number with mixed bases, count the characters that have no shorter code."""

    _BASIC_COUNT = 39420
    _FIRST_SUPPLEMENTARY = 189000

    @cached_property
    def _runs_by_point(self) -> list[tuple[int, int]]:
        return [(point, ordinal) for ordinal, point in self._data.RUNS] + [(0x10000, self._FIRST_SUPPLEMENTARY)]

    @cached_property
    def _runs_by_ordinal(self) -> list[tuple[int, int]]:
        return sorted((ordinal, point) for point, ordinal in self._runs_by_point)

    @staticmethod
    def _follow(runs: list[tuple[int, int]], number: int) -> int:
        first, counterpart = runs[bisect_right(runs, (number + 1,)) - 1]
        return counterpart + number - first

    def _code_length(self, code: bytes) -> int:
        return 4 if code[1:2].isdigit() else super()._code_length(code)

    def _long_character(self, code: bytes) -> str | None:
        if len(code) < 4 or not (0x81 <= code[0] < 0xFF and 0x81 <= code[2] < 0xFF and code[3:].isdigit()):
            return None
        ordinal = ((code[0] - 0x81) * 10 + code[1] - 0x30) * 1260 + (code[2] - 0x81) * 10 + code[3] - 0x30
        if ordinal < self._BASIC_COUNT or 0 <= ordinal - self._FIRST_SUPPLEMENTARY < 0x100000:
            return chr(self._follow(self._runs_by_ordinal, ordinal))
        return None

    def _long_code_of(self, point: int) -> bytes | None:
        if 0xD800 <= point < 0xE000:
            return None
        high, low = divmod(self._follow(self._runs_by_point, point), 1260)
        return bytes([0x81 + high // 10, 0x30 + high % 10, 0x81 + low // 10, 0x30 + low % 10])


class EucKrCodec(TableCodec):
    """A syllable that has no code is spelt out: a filler and then its three letters."""

    _FILLER = "\u3164"
    _INITIALS = "ㄱㄲㄴㄷㄸㄹㅁㅂㅃㅅㅆㅇㅈㅉㅊㅋㅌㅍㅎ"
    _VOWELS = "ㅏㅐㅑㅒㅓㅔㅕㅖㅗㅘㅙㅚㅛㅜㅝㅞㅟㅠㅡㅢㅣ"
    _FINALS = _FILLER + "ㄱㄲㄳㄴㄵㄶㄷㄹㄺㄻㄼㄽㄾㄿㅀㅁㅂㅄㅅㅆㅇㅈㅊㅋㅌㅍㅎ"

    def _code_length(self, code: bytes) -> int:
        return 8 if code.startswith(b"\xa4\xd4") else super()._code_length(code)

    def _long_character(self, code: bytes) -> str | None:
        letters = [self.characters.get(code[index : index + 2], _HOLE) for index in (2, 4, 6)]
        if code[6:] == b"\xa4\xd4":
            letters[2] = self._FILLER
        initial, vowel, final = map(str.find, (self._INITIALS, self._VOWELS, self._FINALS), letters, strict=True)
        return None if -1 in (initial, vowel, final) else chr(0xAC00 + (initial * 21 + vowel) * 28 + final)

    def _long_code_of(self, point: int) -> bytes | None:
        if not 0xAC00 <= point <= 0xD7A3:
            return None
        start, final = divmod(point - 0xAC00, 28)
        letters = self._FILLER + self._INITIALS[start // 21] + self._VOWELS[start % 21] + self._FINALS[final]
        return charmap_encode(letters, "strict", self.codes)[0]


@cache
def table_codec(name: str) -> TableCodec:
    return {"gb18030": Gb18030Codec, "euc_kr": EucKrCodec}.get(name, TableCodec)(name)


def codec_finder(names: str, make: Callable[[str], MultibyteCodec] = table_codec) -> Callable[[str], MultibyteCodec]:
    def getcodec(name: str, /) -> MultibyteCodec:
        """Give the codec of this name."""
        if not isinstance(name, str):
            raise TypeError("encoding name must be a string.")
        if name not in names.split():
            raise LookupError("no such codec is supported.")
        return make(name)

    return getcodec
