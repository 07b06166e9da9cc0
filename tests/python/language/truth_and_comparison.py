class Flag:
    def __init__(self, name, value):
        self.name, self.value = name, value

    def __bool__(self):
        print("  bool", self.name)
        return self.value

    def __repr__(self):
        return self.name

    def __lt__(self, other):
        return self


yes, no = Flag("yes", True), Flag("no", False)
print(yes and no, no and yes, yes or no, no or yes, not no)
if no or yes and not no:
    print("taken")
if not (yes and no):
    print("negated")
if no if yes else yes:
    print("not taken")
print(no < yes < 1, yes < no < 1)
while yes < no < 1:
    print("never")
print([bool(x) for x in (0, 0.0, -0.0, 0j, "", b"", (), [], {}, set(), range(0), None)])
print([bool(x) for x in (-1, 1e-320, float("nan"), " ", (0,), 2**70, ..., int, len)])


class Sized:
    def __init__(self, size):
        self.size = size

    def __len__(self):
        return self.size


for value in (Sized(0), Sized(3), Sized(-1), Sized("1"), Sized(2**70), Flag("odd", 1), NotImplemented):
    try:
        print("true" if value else "false")
    except Exception as error:
        print(type(error).__name__, error)
nan = float("nan")
print(nan == nan, nan != nan, nan is nan, [nan] == [nan], nan in [nan], nan in [float("nan")])


def branches(a, b):
    taken = ""
    if a < b:
        taken += "<"
    if not a >= b:
        taken += "!"
    if a == b:
        taken += "="
    if not a <= b:
        taken += "?"
    if a is None or b is not None and a != b:
        taken += "d"
    return taken


print([branches(a, b) for a, b in [(1, 2), (2, 1.0), (nan, 1.0), (0.0, -0.0), ("a", "b"), ({1}, {2})]])
print(2**53 + 1 == 2.0**53, 2**53 + 1 > 2.0**53, 10**400 > 1e308, 10**400 < float("inf"), True == 1 == 1.0 == 1 + 0j)
print((1, 2) < (1, 2, 0), [2] > [1, 9], "Z" < "a" < "é", 1 in [1] in [[1]], 1 < 2 != 3 >= 3)
for left, right in [(1, "1"), (None, None), ([], ()), (1j, 2j), ((1, "a"), (1, 2))]:
    try:
        left <= right
    except TypeError as error:
        print(left == right, error)
