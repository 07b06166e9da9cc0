"""Runs code and marshal data that have been damaged by seed. Each must be refused, or else run without harm."""

import marshal
import posix
import random
import sys
import warnings
from types import CodeType, FunctionType
from typing import Any

import _runtime  # type: ignore[import-not-found]
import operands

SOURCES = """
def f(a, b=2, *c, d=3, **e):
    for i in range(40):
        a = [x + i for x in (b, d)] if i % 2 else {a[0] if i else 0: (c, e), **e}
    return f"{a!r:>9}{b}", {*c, 1}, [*c][1:], max(*c, b, key=abs, **e)
|def f(a, b=2):
    try:
        with memoryview(b"ab") as m:
            x, *y = m
            raise KeyError(x) from None
    except (KeyError, TypeError) as error:
        del x
        return lambda: (a, error, y)
    finally:
        b += 1
|def f(a, b=2):
    for i in range(30):
        b = yield b
        yield from (a, b)
|async def f(a, b=2):
    async def g():
        yield a
    async for x in g():
        try:
            await b
        except* TypeError:
            pass
|def f(a, b=2):
    class C(dict):
        y = a
        def m(self):
            return super().keys(), self.y
    for i in range(30):
        match C(k=i):
            case {"k": 1, **r} | C(y=[r, *_]):
                C.y = r
            case _:
                C().m()
    import os.path as p
    from os import sep
    return p, sep
|def f(a, b=2):
    t, s, l = 0.5, "", [0, 1]
    while b < 60:
        b, t, s = b + 1, t * 1.5 - b, s + "x"
        l[b & 1] = l[0] + len(s)
        l.append(b not in l and -b)
    return t
""".split("\n|")
ARGUMENTS = ((1,), (1, 2, 3), ([1, 2], "b"), (2.5, [0]))
INTERESTING = (0, 1, 2, 3, 4, 0x7F, 0x80, 0xFF)

note = posix.putenv
originals: list[CodeType] = []
pool: list[str] = []


def discover(is_large: bool, only: str) -> int:
    warnings.simplefilter("ignore")
    pool[:] = operands.AWKWARD.strip().replace("\n", "; ").split("; ")
    for source in SOURCES:
        scope: dict[str, Any] = {}
        exec(source, scope)
        originals.append(scope["f"].__code__)
    return len(originals)


def damaged(data: bytes, chance: random.Random) -> bytes:
    result = bytearray(data or b"\0")
    for _ in range(chance.choice((1, 1, 1, 2, 3))):
        at = chance.randrange(len(result))
        other = chance.randrange(len(result))
        choices = (chance.randrange(256), chance.choice(INTERESTING), result[other], result[at] + chance.randint(-4, 4))
        if chance.random() < 0.9:
            result[at] = chance.choice(choices) & 0xFF
        else:
            result[at:at] = result[other : other + chance.randint(1, 8)]
    return bytes(result)


def forged(code: CodeType, chance: random.Random) -> CodeType:
    fields = list(_runtime.code_fields(code))
    # The bytecode, then the flags, the constants and the handlers, are the likeliest.
    index = chance.choice((*range(len(fields)), *[5] * 25, 4, 6, 6, 6, 6, 14, 14))
    field = fields[index]
    if isinstance(field, bytes):
        fields[index] = damaged(field, chance)
    elif isinstance(field, int):
        fields[index] = chance.choice((field + 1, field - 1, field ^ 1 << chance.randrange(31)))
    elif isinstance(field, tuple) and field:
        at = chance.randrange(len(field))
        is_code = isinstance(field[at], CodeType)
        item = forged(field[at], chance) if is_code else eval(chance.choice(pool), vars(operands))
        fields[index] = (*field[:at], item, *field[at + 1 :])
    made: CodeType = _runtime.make_code(tuple(fields))
    return made


def tracer(frame: Any, event: str, argument: object) -> Any:
    dict(frame.f_locals)
    return tracer


def attempt(seed: str) -> None:
    note("NOTE", seed)
    chance = random.Random(int(seed))
    original = chance.choice(originals)
    try:
        if chance.random() < 0.2:
            code = marshal.loads(damaged(marshal.dumps((original, [1.5, {2: {3j}}, 10**30, "é"])), chance))[0]
        else:
            code = forged(original, chance)
        function = FunctionType(code, {"__builtins__": __builtins__}, argdefs=(2,))
        function.__kwdefaults__ = {"d": 3}
    except Exception:
        return
    for arguments in ARGUMENTS:
        try:
            if chance.random() < 0.1:
                sys.settrace(tracer)
            result = function(*arguments) if chance.random() < 0.95 else eval(code, {})
            for _ in range(70 if hasattr(result, "send") else 0):
                result.send(None)
            repr(result() if callable(result) else result)
        except SystemError:
            return
        except BaseException as error:
            repr(error.__traceback__.tb_next and error.__traceback__.tb_next.tb_lineno)  # type: ignore[union-attr]
        finally:
            sys.settrace(None)


def explore(seed: int, count: int, is_large: bool) -> None:
    for index in range(count):
        attempt(str(seed * count + index))


def replay(cases: tuple[str, ...], is_large: bool) -> None:
    discover(False, "")
    for case in cases:
        attempt(case)
