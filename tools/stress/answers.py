"""Evaluates the expressions of properties/, in Krait and in CPython alike. As a program it answers line by line."""

import ast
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
import random
import re
import struct
import sys
import tokenize
import unicodedata
import warnings
from collections.abc import Callable
from typing import Any

MODULES = (collections, copy, datetime, decimal, heapq, json, marshal, math, operator, struct, unicodedata)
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


# It is another module's class in each Python.
Key.__module__ = Bag.__module__ = "answers"
sys.modules["answers"] = sys.modules[__name__]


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
        return marshal.loads(data)
    except (TypeError, ValueError) as error:
        # CPython drops a key that has no value, and what follows a null in a float.
        raise KnownDifference if re.search(r"for dict$|to float: .*\\x00", str(error)) else error from None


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


if __name__ == "__main__":
    import resource

    resource.setrlimit(resource.RLIMIT_AS, (1 << 29, 1 << 29))
    for line in sys.stdin:
        print(answer(line), flush=True)
