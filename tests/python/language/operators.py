def attempt(function, *args):
    try:
        print(function(*args))
    except TypeError as error:
        print(error)


def methods(label, result, *names):
    def make(name):
        return lambda self, *others: print(f"{label}.{name}", end=" ") or result

    return {f"__{name}__": make(name) for name in names}


BINARY = {
    "add": lambda a, b: a + b,
    "sub": lambda a, b: a - b,
    "mul": lambda a, b: a * b,
    "matmul": lambda a, b: a @ b,
    "truediv": lambda a, b: a / b,
    "floordiv": lambda a, b: a // b,
    "mod": lambda a, b: a % b,
    "pow": lambda a, b: a**b,
    "lshift": lambda a, b: a << b,
    "rshift": lambda a, b: a >> b,
    "and": lambda a, b: a & b,
    "or": lambda a, b: a | b,
    "xor": lambda a, b: a ^ b,
    "divmod": divmod,
}
for name, apply in BINARY.items():
    Declines = type("Declines", (), methods("Declines", NotImplemented, name, "r" + name))
    Accepts = type("Accepts", (), methods("Accepts", "ok", name, "r" + name))
    Overrides = type("Overrides", (Accepts,), methods("Overrides", NotImplemented, "r" + name))
    Inherits = type("Inherits", (Accepts,), {})
    for left, right in [
        (Declines(), Accepts()),
        (Declines(), Declines()),
        (2, Accepts()),
        (Accepts(), Overrides()),
        (Accepts(), Inherits()),
    ]:
        attempt(apply, left, right)
COMPARISONS = {
    "lt": lambda a, b: a < b,
    "le": lambda a, b: a <= b,
    "eq": lambda a, b: a == b,
    "ne": lambda a, b: a != b,
    "gt": lambda a, b: a > b,
    "ge": lambda a, b: a >= b,
}
Parent = type("Parent", (), methods("Parent", NotImplemented, *COMPARISONS))
Child = type("Child", (Parent,), methods("Child", NotImplemented, *COMPARISONS))
same = Parent()
for apply in COMPARISONS.values():
    for left, right in [(same, same), (same, Child()), (1, same)]:
        attempt(apply, left, right)
Equal = type("Equal", (), methods("Equal", [], "eq"))
print(Equal() == 1, Equal() != 1, Equal.__hash__)
Unary = type("Unary", (), methods("Unary", "ok", "neg", "pos", "invert", "abs"))
for apply in (lambda a: -a, lambda a: +a, lambda a: ~a, abs):
    attempt(apply, Unary())
    attempt(apply, "text")


class Integer(int):
    def __radd__(self, other):
        return "subclass first"

    def __pow__(self, exponent, modulus=None):
        return exponent, modulus


print(1 + Integer(2), Integer(2) + 1, 1.5 + Integer(2), pow(Integer(2), 3, 5), Integer(2) ** 3, type(-Integer(2)))


class Three:
    def __index__(self):
        return 3

    def __radd__(self, other):
        return "before concatenation"


print([0] * Three(), Three() * "ab", [1] + Three(), "abcde"[Three()], "abcde"[: Three()], hex(Three()), float(Three()))
for left, right in [([1], 1.5), ("a", "b"), (None, [])]:
    attempt(BINARY["mul"], left, right)
