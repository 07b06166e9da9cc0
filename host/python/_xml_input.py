"""Turns the pieces of an XML document into text, and offsets in that text into lines and columns."""

import codecs
import re

from _xml_syntax import Malformed

_ILLEGAL = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_DECLARED_ENCODING = rb"""<\?xml[ \t\r\n][^>]*?encoding[ \t\r\n]*=[ \t\r\n]*["']([A-Za-z][-\w.]*)["']"""
_ASCII = bytes([9, 10, 13, *range(32, 127)])
_LONGEST_DECLARATION = 4096


def _table_for(encoding: str) -> str:
    """Like Expat, this takes only encodings of one byte a character that agree with ASCII."""
    table = bytes(range(256)).decode(encoding, "replace")
    if len(table) != 256:
        raise ValueError("multi-byte encodings are not supported")
    if any(table[byte] != chr(byte) for byte in _ASCII if byte not in b"$@\\^`{}~"):
        raise Malformed("UNKNOWN_ENCODING")
    return table.replace("\ufffd", "\uffff")


class Input:
    def __init__(self, encoding: str | None) -> None:
        self.forced_encoding = encoding
        self.codec = ""
        self.table = ""
        self.undecoded = b""
        self.text = ""
        # Decoded, and not yet joined to `text`.
        self.waiting: list[str] = []
        self.waiting_size = 0
        # The error at the end of the text, if what follows cannot be part of a document.
        self.defect: str | None = None
        # What was discarded last. Most documents come in one piece, and nobody asks for a place in them.
        self.uncounted = ""
        # The place in the document of that, or else of `text[counted]`.
        self.counted = self.column = self.byte_index = 0
        self.line = 1

    def _choose_codec(self, data: bytes, is_final: bool) -> None:
        # The usual start: a tag, with no mark or declaration before it.
        if data and data[0] == 60 and len(data) > 2 and data[1] > 64 and self.forced_encoding in (None, "utf-8"):
            self.codec = "utf-8"
            return
        has_open_declaration = b"<?xml".startswith(data.removeprefix(codecs.BOM_UTF8)[:5]) and b">" not in data
        if not is_final and (len(data) < 3 or (has_open_declaration and len(data) < _LONGEST_DECLARATION)):
            return
        name = self.forced_encoding
        if name != "utf-8" and (data[:2] == codecs.BOM_UTF16_BE or data[:1] == b"\0"):
            self.codec = "utf-16-be"
        elif name != "utf-8" and (data[:2] == codecs.BOM_UTF16_LE or data[1:2] == b"\0"):
            self.codec = "utf-16-le"
        else:
            self.codec = "utf-8"
            declared = not name and re.match(_DECLARED_ENCODING, data.removeprefix(codecs.BOM_UTF8))
            name = (declared[1].decode() if declared else name or "utf-8").lower()
            try:
                if name in ("utf-16", "utf-16be", "utf-16le"):
                    raise Malformed("INCORRECT_ENCODING")
                if name != "utf-8" and codecs.lookup(name).name not in ("utf-8", "utf-8-sig"):
                    self.table, self.codec = _table_for(name), "single"
            except Malformed:
                self.column = self.byte_index = declared.start(1) if declared else 0
                raise
        mark = "\ufeff".encode("utf-8" if self.table else self.codec)
        if data.startswith(mark):
            self.undecoded, self.byte_index, self.column = data[len(mark) :], len(mark), 1

    def add(self, data: bytes, is_final: bool) -> None:
        self.undecoded += data
        if self.codec and not self.undecoded:
            return
        if not self.codec:
            self._choose_codec(self.undecoded, is_final)
        if not self.codec or self.defect:
            return
        data = self.undecoded
        if self.table:
            text, used = codecs.charmap_decode(data, "strict", self.table)  # type: ignore[arg-type]
        elif self.codec == "utf-8":
            text, used = codecs.utf_8_decode(data, "surrogateescape", False)
        else:
            decode = codecs.utf_16_be_decode if self.codec == "utf-16-be" else codecs.utf_16_le_decode
            text, used = decode(data, "surrogatepass", False)
        self.undecoded = data[used:]
        if illegal := _ILLEGAL.search(text):
            text, self.defect = text[: illegal.start()], "INVALID_TOKEN"
        elif is_final and self.undecoded:
            self.defect = "PARTIAL_CHAR"
        self.waiting.append(text)
        self.waiting_size += len(text)

    def take(self) -> str:
        if self.waiting:
            self.text += "".join(self.waiting)
            self.waiting, self.waiting_size = [], 0
        return self.text

    def _count(self, passed: str) -> None:
        is_one_to_one = self.table or (self.codec == "utf-8" and passed.isascii())
        self.byte_index += len(passed) if is_one_to_one else len(passed.encode(self.codec))
        self.line += passed.count("\n")
        last_break = passed.rfind("\n")
        if "\r" in passed:
            self.line += passed.count("\r") - passed.count("\r\n")
            last_break = max(last_break, passed.rfind("\r"))
        self.column = len(passed) - last_break - 1 + (self.column if last_break < 0 else 0)

    def count_to(self, offset: int) -> Input:
        if self.uncounted:
            self._count(self.uncounted)
            self.uncounted = ""
        if offset > self.counted:
            self._count(self.text[self.counted : offset])
            self.counted = offset
        return self

    def encoded_from(self, offset: int) -> bytes:
        rest = self.text[offset:]
        return bytes(map(self.table.index, rest)) if self.table else rest.encode(self.codec)

    def discard(self, count: int) -> None:
        if count > self.counted:
            if self.uncounted:
                self.count_to(0)
            self.uncounted, self.counted = self.text[self.counted : count], count
        self.text, self.counted = self.text[count:], self.counted - count
