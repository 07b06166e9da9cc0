"""Evaluates the expressions of properties/, in Krait and in CPython alike."""

import ast
import base64
import bz2
import collections
import copy
import datetime
import decimal
import heapq
import io
import json
import marshal
import math
import operator
import pickle
import pyexpat
import random
import re
import struct
import sys
import tokenize
import unicodedata
import warnings
import xml.etree.ElementTree as ET
from collections.abc import Callable
from typing import Any

MODULES = (collections, copy, datetime, decimal, heapq, json, marshal, math, operator, struct, unicodedata)
MOST_SECONDS = 20
# As CPython writes them, since Krait's bytes are its own.
BZIPPED = [
    base64.b64decode(text)
    for text in (
        "QlpoORdyRThQkAAAAAA=",
        "QlpoOTFBWSZTWSNtS9gAAAEBgDwAEAAgADDNAJR6nqUshHi7kinChIEbal7A",
        "QlpoOTFBWSZTWRNejsYAAANRAMAAACA8AAAIIAAxDACKj1PKSBt1jYqFwCX4u5IpwoSAmvR2MA==",
        "QlpoOTFBWSZTWT9yykEAAFlBAGgQP4AwALgIBppoIBppoGnklNJ6SyTPvgnOvTT52xgQhhyaTdcMIeOJPBJPllowCsCVtkdHKcIwzBaQ"
        "NSyy0SC3u+8xyeCKxmsnnX2x94gGvrba3xDJ7c5xzpI+Yr9ZGAEMIUe93cn8XckU4UJA/cspBA==",
    )
]
Damage = list[tuple[int, int, int]]

warnings.simplefilter("ignore")
sys.set_int_max_str_digits(0)


class KnownDifference(Exception):
    """CPython's answer is not one to copy."""


class Key:
    """Hashes collide, and some that sort as equal can be told apart."""

    def __init__(self, number: int) -> None:
        self.number = number

    def __hash__(self) -> int:
        return self.number % 3

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Key) and self.number == other.number

    def __lt__(self, other: Key) -> bool:
        return self.number // 2 < other.number // 2

    def __repr__(self) -> str:
        return f"Key({self.number})"


class Bag:
    def __repr__(self) -> str:
        return f"Bag({self.__getstate__()})"


def outcome(source: str, scope: dict[str, Any]) -> str:
    try:
        code = compile(source, "<case>", "eval")
    except SyntaxError:
        code = compile(source, "<case>", "exec")
    try:
        return ascii(eval(code, scope))
    except Exception as error:
        return f"{type(error).__name__}: {ascii(str(error))[1:-1]}"


def answer(source: str) -> str:
    return outcome(source, dict(globals()))


def history(first: object, steps: list[str]) -> list[str]:
    scope = globals() | {"x": first, "y": {}, "i": iter(())}
    return [f"{outcome(step, scope)} -> {scope['x']!a}" for step in steps]


def bits(count: int, seed: int) -> int:
    """Long runs of ones and zeros are what make carries."""
    chance = random.Random(seed)
    if seed % 2:
        return chance.getrandbits(count)
    return abs(sum(chance.choice((1, -1)) << chance.randrange(count) for _ in range(6)))


def arranged(pool: list[Any], count: int, seed: int) -> list[Any]:
    """Items of the pool, with stretches that are in order already."""
    chance = random.Random(seed)
    items = chance.choices(pool, k=count) if pool else []
    for _ in range(seed % 5):
        start, end = sorted(chance.randint(0, count) for _ in range(2))
        items[start:end] = sorted(items[start:end], reverse=chance.random() < 0.3)
    return items


def damaged(whole: Any, damage: Damage) -> Any:
    items = list(whole)
    for position, kind, item in damage:
        at = position % (len(items) + 1)
        items[at : at + (kind > 0)] = [item] * (kind < 3)
    return type(whole)(items)


def or_refused(read: Callable[..., object], *operands: object) -> object:
    """For input whose errors need not be the same."""
    try:
        return read(*operands)
    except ValueError, TypeError, EOFError, SyntaxError, tokenize.TokenError:
        return "refused"


def harmless(read: Callable[..., object], *operands: object) -> None:
    """For input that is Krait's own, or in which CPython overlooks mistakes."""
    if sys.implementation.name == "krait":
        try:
            repr(read(*operands))
        except SystemError:
            raise
        except Exception:
            return


def unmarshalled(data: bytes) -> object:
    try:
        value = marshal.loads(data)
    except (TypeError, ValueError) as error:
        # CPython drops a key that has no value, and what follows a null in a float.
        raise KnownDifference if re.search(r"for dict$|to float: .*\\x00", str(error)) else error from None
    if re.search(r"{[^:}]*(Ellipsis|StopIteration|nan)", repr(value)):
        # The order of this set depends on addresses.
        raise KnownDifference
    return value


class PlainUnpickler(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> Any:
        if name not in ("Bag", "set", "frozenset", "complex", "bytes", "bytearray", "encode", "Ellipsis"):
            raise pickle.UnpicklingError(name)
        return super().find_class(module, name)


def unpickled(data: bytes) -> object:
    return PlainUnpickler(io.BytesIO(data)).load()


def spans(match: Any) -> object:
    return match and (match.regs, match.lastindex)


def run_forged_pattern(pattern: str, flags: int, damage: Damage, subject: str) -> object:
    compiler: Any = sys.modules["re._compiler"]
    tree = sys.modules["re._parser"].parse(pattern, flags)
    words = [(at, kind, word % 45 if word < 250 else 2**32 - word % 3 - 1) for at, kind, word in damage]
    code = damaged(compiler._code(tree, int(flags)), words)
    forged: re.Pattern[str] = compiler._sre.compile(pattern, int(flags), code, tree.state.groups - 1, {}, ())
    return forged.findall(subject), spans(forged.fullmatch(subject)), forged.sub("-", subject)


def parsed(source: str | bytes, mode: str) -> str:
    if isinstance(source, str) and not source.isascii() and "Cn" in map(unicodedata.category, source):
        # The engine says what a letter is, and may know a later version of Unicode.
        raise KnownDifference
    try:
        compile(source, "<source>", mode)
    except SyntaxError as error:
        raise type(error)(f"on line {error.lineno}") from None
    return ast.dump(ast.parse(source, mode=mode), include_attributes=True)


def tokens_of(source: str) -> object:
    if re.search(r"\r(?!\n)", source):
        # CPython makes it part of the next token.
        raise KnownDifference
    return [token[:4] for token in tokenize.generate_tokens(io.StringIO(source).readline)]


def flipped(whole: bytes, bit: int) -> bytes:
    return (int.from_bytes(whole) ^ 1 << bit % (8 * len(whole))).to_bytes(len(whole))


def pieces_of(data: bytes, size: int) -> list[bytes]:
    return [data[start : start + size] for start in range(0, len(data), size)]


def unzipped(data: bytes, size: int, limit: int) -> object:
    if data[14:15] >= b"\x80":
        # The block is marked as randomised, which no version since 1999 writes.
        raise KnownDifference
    stream, output = bz2.BZ2Decompressor(), b""
    try:
        for piece in pieces_of(data, size):
            output += stream.decompress(piece, limit)
            while not stream.eof and not stream.needs_input:
                output += stream.decompress(b"", limit)
            if stream.eof:
                return output, stream.unused_data
    except OSError:
        return "refused"
    return "cut short"


def xml_tree(data: bytes, size: int) -> object:
    parser = ET.XMLParser()
    try:
        for piece in pieces_of(data, size):
            parser.feed(piece)
        root = parser.close()
    except ET.ParseError:
        return "refused"
    return [(each.tag, each.attrib, each.text, each.tail, len(each.findall("a"))) for each in root.iter()]


def xml_events(data: bytes, size: int, separator: str | None, buffers: bool, orders: bool) -> object:
    """Text may be cut at other places."""
    events: list[Any] = [""]
    parser: Any = pyexpat.ParserCreate(namespace_separator=separator)
    parser.buffer_text, parser.ordered_attributes = buffers, orders
    parser.StartElementHandler = parser.EndElementHandler = lambda *event: events.extend((event, ""))
    parser.CharacterDataHandler = lambda text: events.append(events.pop() + text)
    try:
        for piece in pieces_of(data, size):
            parser.Parse(piece)
        parser.Parse(b"", True)
    except pyexpat.ExpatError:
        return "refused"
    return events
