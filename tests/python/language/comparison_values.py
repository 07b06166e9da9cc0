import itertools


def compare(a, b):
    return [a < b, a <= b, a == b, a != b, a > b, a >= b]


groups = (
    [-1, 0, 2**40, 2**62, 2**63, 2**64 - 1, 2**64, -(2**63)],
    [-0.0, 0.0, 1.5, 1e308, float("nan")],
    ["", "a", "a" * 40, "a" * 39 + "b", "€"],
    [b"", b"a", b"a" * 40, b"a" * 39 + b"b"],
)
for group in groups:
    for a in group:
        print(*("".join("FT"[each] for each in compare(a, b)) for b in group))

kinds = [type(each) for each in (1, 2**70, 1.5, "a", None, int, compare) * 20]
print(*(kind.__name__ for kind in kinds[-7:]))

repeats = itertools.repeat("a", 3)
print(list(repeats), list(repeats), repeats)


def grow(members):
    for count, _ in enumerate(range(3)):
        for member in members:
            if count == 2:
                members.add(member + 1000)


try:
    grow(set(range(100)))
except RuntimeError as error:
    print(error)
