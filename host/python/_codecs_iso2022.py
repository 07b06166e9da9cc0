"""The ISO 2022 encodings, in which escape sequences choose among character sets of seven-bit codes.

The state is the mark of the set in each of four registers, and then flags. A set's mark is the last byte of its escape
sequence, with the top bit set if its codes have two bytes.
"""

from _multibytecodec import MultibyteCodec  # type: ignore[attr-defined]
from functools import cache, cached_property

from _east_asian import codec_finder, table_codec
from _runtime import decode_double_bytes, encode_double_bytes

_WIDE = 0x80
_ASCII, _ROMAN, _KATAKANA, _LATIN, _GREEK = b"BJIAF"
_JIS_1978, _CHINESE, _JIS, _KOREAN, _JIS_SUPPLEMENT, _JIS_2000, _JIS_PLANE_2, _JIS_2004 = (
    _WIDE | mark for mark in b"@ABCDOPQ"
)
_FLAGS = 4
_SHIFTED, _IN_FOREIGN_ESCAPE = 1, 2
_ESCAPE, _SHIFT_OUT, _SHIFT_IN = 0x1B, 0x0E, 0x0F
_LONGEST_ESCAPE = 16
_ESCAPE_ENDS = range(ord("@"), ord("Z") + 1)
_FLIP_TOP_BIT = bytes(byte ^ 0x80 for byte in range(256))
_HOLE = 0xFFFF
_PLAIN_CONTROLS = {byte: byte for byte in range(0x20) if byte not in (_ESCAPE, _SHIFT_OUT, _SHIFT_IN, ord("\n"))}

# In the order that an encoder prefers them.
_SETS = {
    "iso2022_kr": [_KOREAN],
    "iso2022_jp": [_JIS, _ROMAN, _JIS_1978],
    "iso2022_jp_1": [_JIS, _JIS_SUPPLEMENT, _ROMAN, _JIS_1978],
    "iso2022_jp_2": [_JIS, _JIS_SUPPLEMENT, _KOREAN, _CHINESE, _ROMAN, _JIS_1978, _LATIN, _GREEK],
    "iso2022_jp_2004": [_JIS, _JIS_2004, _JIS_PLANE_2],
    "iso2022_jp_3": [_JIS, _JIS_2000, _JIS_PLANE_2],
    "iso2022_jp_ext": [_JIS, _JIS_SUPPLEMENT, _ROMAN, _KATAKANA, _JIS_1978],
}


@cache
def _from_euc(name: str, prefix: bytes = b"", size: int = 2) -> dict[bytes, str]:
    """An EUC encoding holds the same sets, with the top bits set and a prefix for all but the first."""
    return {
        code[-size:].translate(_FLIP_TOP_BIT): text
        for code, text in table_codec(name).characters.items()
        if code[:-size] == prefix and len(code) >= size and code[-size] > 0xA0
    }


def _character_set(mark: int, encoding: str) -> dict[bytes, str]:
    extended = "euc_jisx0213" if encoding == "iso2022_jp_3" else "euc_jis_2004"
    if mark in (_JIS, _JIS_1978):
        return _from_euc("euc_jp")
    if mark in (_JIS_2000, _JIS_2004):
        return _from_euc(extended) | {b'"2': "~"}
    if mark == _JIS_PLANE_2:
        # Its rows are those that the supplement leaves free.
        taken = {code[0] for code in _from_euc("euc_jp", b"\x8f")}
        return {code: text for code, text in _from_euc(extended, b"\x8f").items() if code[0] not in taken}
    if mark == _JIS_SUPPLEMENT:
        return _from_euc("euc_jp", b"\x8f")
    if mark == _KATAKANA:
        return _from_euc("euc_jp", b"\x8e", 1)
    if mark == _KOREAN:
        return _from_euc("euc_kr") | {b"$T": "\u3164"}
    if mark == _CHINESE:
        return _from_euc("gb2312")
    if mark in (_LATIN, _GREEK):
        return {}
    return {bytes([byte]): chr(byte) for byte in range(0x80)} | ({b"\\": "¥", b"~": "‾"} if mark == _ROMAN else {})


def _table(entries: dict[int, int]) -> str:
    """For the core, which converts a run of characters that are all in one set."""
    table = [chr(_HOLE)] * (max(entries, default=0) + 1)
    for index, entry in entries.items():
        table[index] = chr(min(entry, _HOLE))
    return "".join(table)


class _Iso2022Codec(MultibyteCodec):
    _encoder_state = b"BB"
    _decoder_state = b"BBB"

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self._uses_shifts = name == "iso2022_kr"
        self._sets = {mark: _character_set(mark, name) for mark in [_ASCII, *_SETS[name]]}
        self._marks = [_ASCII] if self._uses_shifts else list(self._sets)
        self._encoder_pairs = frozenset(text for each in self._sets.values() for text in each.values() if text[1:])

    @cached_property
    def _codes(self) -> dict[str, tuple[int, bytes]]:
        return {text: (mark, code) for mark, each in reversed(self._sets.items()) for code, text in each.items()}

    @cached_property
    def _encoding_tables(self) -> dict[int, str]:
        entries: dict[int, dict[int, int]] = {mark: {} for mark in self._sets}
        pair_starts = {pair[0] for pair in self._encoder_pairs}
        for text, (mark, code) in self._codes.items():
            if len(text) == 1 and ord(text) < _HOLE and text not in pair_starts:
                entries[mark][ord(text)] = int.from_bytes(code)
        return {mark: _table(each) for mark, each in entries.items()}

    @cached_property
    def _decoding_tables(self) -> dict[int, str]:
        return {
            mark: _table(
                {int.from_bytes(code): ord(text) for code, text in each.items() if len(text) == 1 and code[0] >= 0x20}
                | _PLAIN_CONTROLS
                # A new line also ends a shift.
                | ({} if self._uses_shifts else {ord("\n"): ord("\n")})
            )
            for mark, each in self._sets.items()
        }

    def _with_escapes(self, tables: dict[int, str]) -> tuple[str | bytes, ...]:
        """The sets that one escape selects, whatever the state."""
        return tuple(part for mark in self._marks for part in (tables[mark], self._select(mark, bytearray(_FLAGS + 1))))

    @cached_property
    def _encoding_sets(self) -> tuple[str | bytes, ...]:
        return self._with_escapes(self._encoding_tables)

    @cached_property
    def _decoding_sets(self) -> tuple[str | bytes, ...]:
        return self._with_escapes(self._decoding_tables)

    def _select(self, mark: int, state: bytearray) -> bytes:
        """The escapes and shifts that make a set current."""
        register = int(self._uses_shifts and mark != _ASCII)
        escape = b""
        if state[register] != mark:
            state[register] = mark
            target = b")" if register else b"" if mark == _JIS else b"("
            escape = b"\x1b%b%b%c" % (b"$" if mark & _WIDE else b"", target, mark & ~_WIDE)
        if state[_FLAGS] & _SHIFTED != register:
            state[_FLAGS] ^= _SHIFTED
            escape += bytes([_SHIFT_OUT if register else _SHIFT_IN])
        return escape

    def _encode_run(self, text: str, start: int, end: int, state: bytearray, output: list[bytes]) -> int:
        while start < end:
            size = 2 if start + 1 < end and text[start : start + 2] in self._encoder_pairs else 1
            found = self._codes.get(text[start : start + size])
            if not found:
                break
            mark, code = found
            output += self._select(mark, state), code
            if self._uses_shifts:
                rest, start, _ = encode_double_bytes(text, start + size, end, (self._encoding_tables[mark], b""))
            else:
                current = self._marks.index(mark)
                rest, start, current = encode_double_bytes(text, start + size, end, self._encoding_sets, current)
                state[0] = self._marks[current]
            output.append(rest)
        return start

    def _end_encoding(self, state: bytearray) -> bytes:
        return self._select(_ASCII, state)

    def _reset_decoding(self, state: bytearray) -> None:
        state[0] = _ASCII
        state[_FLAGS] &= ~_SHIFTED

    def _designate(self, escape: bytes, state: bytearray) -> bool:
        middle = escape[1:-1].removeprefix(b"&@\x1b")
        register = {b"(": 0, b")": 1, b"$": 0, b"$(": 0, b"$)": 1, b".": 2}.get(middle)
        mark = escape[-1] | (_WIDE if middle.startswith(b"$") else 0)
        if register is None or mark not in self._sets or (register == 2 and _LATIN not in self._sets):
            return False
        state[register] = mark
        return True

    def _read_escape(self, data: bytes, state: bytearray, output: list[str]) -> tuple[int, bool]:
        """Give the length of the sequence that `data` starts with, or 0 if it is cut short, and whether it is legal."""
        if len(data) < 2:
            return 0, False
        if data[1] in b"()$.&":
            # The 1990 edition of JIS is announced by a sequence before its own.
            skipped = 4 if data.startswith(b"\x1b&@") and not self._uses_shifts else 1
            for size, byte in enumerate(data[skipped:], skipped + 1):
                if byte in _ESCAPE_ENDS:
                    return size, self._designate(data[:size], state)
            return int(len(data) == _LONGEST_ESCAPE), False
        if data[1] == ord("N") and _LATIN in self._sets:
            if len(data) < 3:
                return 0, False
            encoding = {_LATIN: "latin-1", _GREEK: "iso8859-7"}.get(state[2])
            code = data[2:3].translate(_FLIP_TOP_BIT) if encoding else data[2:3]
            text = code.decode(encoding or "ascii", "ignore") if data[2] < 0x80 or state[2] == _GREEK else ""
            output.append(text)
            return 3, bool(text)
        state[_FLAGS] |= _IN_FOREIGN_ESCAPE
        output.append(chr(_ESCAPE))
        return 1, True

    def _decode_run(self, data: bytes, start: int, state: bytearray, output: list[str]) -> tuple[int, int]:
        while start < len(data):
            byte, size = data[start], 1
            if state[_FLAGS] & _IN_FOREIGN_ESCAPE:
                output.append(chr(byte))
                if byte in _ESCAPE_ENDS:
                    state[_FLAGS] &= ~_IN_FOREIGN_ESCAPE
            elif byte == _ESCAPE:
                size, is_legal = self._read_escape(data[start : start + _LONGEST_ESCAPE], state, output)
                if not is_legal:
                    return start, size
            elif byte in (_SHIFT_OUT, _SHIFT_IN) and self._uses_shifts:
                state[_FLAGS] = _SHIFTED if byte == _SHIFT_OUT else 0
            elif byte < 0x20:
                if byte == ord("\n"):
                    state[_FLAGS] = 0
                output.append(chr(byte))
            elif byte >= 0x80:
                return start, 1
            else:
                mark = state[state[_FLAGS] & _SHIFTED]
                size = 2 if mark & _WIDE else 1
                if self._uses_shifts or state[_FLAGS] or mark not in self._sets:
                    text, end, _ = decode_double_bytes(data, start, (self._decoding_tables.get(mark, ""), b""))
                else:
                    text, end, current = decode_double_bytes(data, start, self._decoding_sets, self._marks.index(mark))
                    state[0] = self._marks[current]
                if end > start:
                    output.append(text)
                    start = end
                    continue
                text = self._sets.get(mark, self._sets[_ASCII]).get(data[start : start + size])
                if not text:
                    return start, size if start + size <= len(data) else 0
                output.append(text)
            start += size
        return start, 0


getcodec = codec_finder(" ".join(_SETS), _Iso2022Codec)
