# Every operator on every pair of ints at the edges of a word or a tag, in code that was compiled for small ones.
import operator

EDGES = sorted(
    {sign * (2**bits + off) for bits in (0, 1, 30, 31, 32, 61, 62, 63) for off in (-1, 0, 1) for sign in (1, -1)}
)
COUNTS = [0, 1, 30, 31, 32, 61, 62, 63, 64]
OPERATORS = {"+": "add", "-": "sub", "*": "mul", "//": "floordiv", "%": "mod", "&": "and_", "|": "or_", "^": "xor"}
SHIFTS = {"<<": "lshift", ">>": "rshift"}
CONSTANTS = [-1, 1, 2, 2**31, 2**62 - 1, -(2**62)]


def compiled(expression):
    namespace = {}
    exec(f"def apply(pairs):\n    return [{expression} for a, b in pairs]", namespace)
    namespace["apply"]([(3, 2)] * 300)
    return namespace["apply"]


def wrong(expression, pairs, expected):
    # A guard that fails makes the code more general, so each row starts with new code.
    return [(expression, pair) for pair, got in zip(pairs, compiled(expression)(pairs)) if got != expected(*pair)]


for symbol, name in (OPERATORS | SHIFTS).items():
    native = getattr(operator, name)
    rights = COUNTS if symbol in SHIFTS else [edge for edge in EDGES if edge or symbol not in "//%"]
    faults = []
    for left in CONSTANTS:
        faults += wrong(f"a {symbol} b", [(left, right) for right in rights], native)
        faults += wrong(f"({left}) {symbol} b", [(left, right) for right in rights], native)
    for right in COUNTS if symbol in SHIFTS else CONSTANTS:
        faults += wrong(f"a {symbol} b", [(left, right) for left in EDGES], native)
        faults += wrong(f"a {symbol} ({right})", [(left, right) for left in EDGES], native)
    print(symbol, faults)

print(compiled("a * b")([(-1, -(2**62))]), compiled("a * b")([(-(2**62), -1)]))
