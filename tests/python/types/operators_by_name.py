"""Calls the special methods of the built-in types by name, on operands of their own type and of others."""

import copy
import warnings

warnings.simplefilter("error")

UNARY = """__abs__ __neg__ __pos__ __invert__ __bool__ __int__ __float__ __complex__ __index__ __round__ __trunc__
__floor__ __ceil__ __len__ __getnewargs__ __bytes__ __repr__ __str__""".split()
BINARY = """__add__ __radd__ __iadd__ __sub__ __rsub__ __isub__ __mul__ __rmul__ __imul__ __truediv__ __rtruediv__
__floordiv__ __rfloordiv__ __mod__ __rmod__ __divmod__ __rdivmod__ __pow__ __rpow__ __lshift__ __rlshift__ __rshift__
__rrshift__ __and__ __rand__ __iand__ __or__ __ror__ __ior__ __xor__ __rxor__ __ixor__ __lt__ __le__ __eq__ __ne__
__gt__ __ge__ __contains__ __getitem__ __delitem__""".split()
MAPPING = {1: 2, 3: 4}
SAMPLES = [
    (True, False),
    (7, 3),
    (-2.5, 2.0),
    (3 + 4j, 2 + 0j),
    ("abc", "b"),
    (b"abc", b"b"),
    (bytearray(b"abc"), bytearray(b"b")),
    ((1, 2, 3), (1,)),
    ([1, 2, 3], [1]),
    (range(5), range(2)),
    (slice(1, 2), slice(3)),
    ({1, 2, 3}, {3, 4}),
    (frozenset({1, 2, 3}), frozenset({3, 4})),
    (MAPPING, {5: 6}),
    (type(type.__dict__)(MAPPING), {5: 6}),
    (MAPPING.keys(), {3, 5}),
    (MAPPING.items(), {(1, 2)}),
    (MAPPING.values(), [2]),
    (None, None),
]


def attempt(value, name, *operands):
    if isinstance(value, (list, set, dict, bytearray)):
        value = copy.copy(value)
    try:
        result = getattr(value, name)(*operands)
    except Exception as error:
        return type(error).__name__
    if isinstance(result, (set, frozenset)):
        return f"{type(result).__name__}{sorted(result, key=repr)}"
    return "-" if result is NotImplemented else repr(result)


for value, other in SAMPLES:
    print(repr(value))
    print(" ", *(f"{name.strip('_')}={attempt(value, name)}" for name in UNARY if hasattr(value, name)))
    for name in BINARY:
        if hasattr(value, name):
            print(" ", name, *(attempt(value, name, operand) for operand in (other, 2, "x")), sep=" | ")
    if hasattr(value, "__reversed__"):
        print("  reversed", list(value.__reversed__()))
