"""Finds the character sets of the East Asian encodings by asking a reference interpreter about every code."""

import json

NAMES = (
    "big5 big5hkscs cp932 cp949 cp950 euc_jis_2004 euc_jisx0213 euc_jp euc_kr gb18030 gb2312 gbk johab shift_jis "
    "shift_jis_2004 shift_jisx0213"
).split()
HOLE = "\uffff"
BASIC_PLANE = [chr(point) for point in range(0x80, 0x10000)]
IDEOGRAPHIC_PLANE = [chr(point) for point in range(0x20000, 0x30000)]
BYTES = [bytes([byte]) for byte in range(256)]


def decode_each(name: str, prefix: bytes) -> dict[bytes, str]:
    """The codes that are one byte longer than `prefix`."""
    # Line feeds are in no code, and enough of them end any that is incomplete.
    codes = [prefix + byte for byte in BYTES[0x20 if prefix else 0x80 :]]
    texts = (b"\n" * 8).join([*codes, b""]).decode(name, "replace").split("\n" * 8)
    return {
        code: text for code, text in zip(codes, texts) if "\ufffd" not in text or text.encode(name, "ignore") == code
    }


def width(name: str, lead: bytes) -> int:
    """How many bytes the decoder wants before it judges a code that starts so."""
    try:
        lead.decode(name)
    except UnicodeDecodeError as error:
        if error.reason.startswith("incomplete"):
            return width(name, lead + b"\0")
    return len(lead)


def rows_of(codes: dict[bytes, str]) -> list[tuple[int, str]]:
    """Runs of codes that differ only in their last byte, as the first one's number and their characters."""
    rows: list[tuple[int, str]] = []
    for number, character in sorted((int.from_bytes(code), text) for code, text in codes.items() if len(text) == 1):
        if rows and rows[-1][0] >> 8 == number >> 8:
            first, characters = rows.pop()
            rows.append((first, characters.ljust(number - first, HOLE) + character))
        else:
            rows.append((number, character))
    return rows


def describe(name: str) -> str:
    widths = bytes(width(name, lead) for lead in BYTES)
    codes = {byte: byte.decode(name) for byte in BYTES[:0x80]} | decode_each(name, b"")
    for lead in BYTES:
        if widths[lead[0]] > 1:
            for middle in BYTES[0xA1:] if widths[lead[0]] == 3 else [b""]:
                codes |= decode_each(name, lead + middle)
    characters = BASIC_PLANE + IDEOGRAPHIC_PLANE
    encoded = dict(zip(characters, "\n".join(characters).encode(name, "ignore").split(b"\n")))
    encoded |= {chr(byte[0]): chr(byte[0]).encode(name, "ignore") for byte in BYTES[:0x80]}
    inverse = {text: code for code, text in sorted(codes.items(), key=lambda item: int.from_bytes(item[0]))}
    # Longer codes follow from rules.
    one_way = {text: code or None for text, code in encoded.items() if len(code) < 4 and code != inverse.get(text, b"")}
    pairs = {code: text for code, text in codes.items() if len(text) > 1}
    return f"WIDTHS = {widths!r}\nROWS = {rows_of(codes)!r}\nPAIRS = {pairs!r}\nONE_WAY = {one_way!r}\n"


def four_byte_runs() -> list[tuple[int, int]]:
    """GB 18030 numbers the rest of the basic plane in runs. Each is its first code's ordinal and code point."""
    runs: list[tuple[int, int]] = []
    for character in BASIC_PLANE:
        code = character.encode("gb18030", "ignore")
        if len(code) == 4:
            ordinal = ((code[0] - 0x81) * 10 + code[1] - 0x30) * 1260 + (code[2] - 0x81) * 10 + code[3] - 0x30
            if not runs or ord(character) - ordinal != runs[-1][1] - runs[-1][0]:
                runs.append((ordinal, ord(character)))
    return runs


def answer() -> str:
    """The source of a module for each encoding, as JSON."""
    sources = {name: describe(name) for name in NAMES}
    sources["gb18030"] += f"RUNS = {four_byte_runs()!r}\n"
    sources["__init__"] = ""
    return json.dumps(sources)
