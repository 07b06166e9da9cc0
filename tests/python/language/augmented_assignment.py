def every_operator(value):
    results = []
    value += 7
    results.append(value)
    value -= 2
    results.append(value)
    value *= 6
    results.append(value)
    value //= 4
    results.append(value)
    value **= 2
    results.append(value)
    value %= 1000
    results.append(value)
    value <<= 3
    results.append(value)
    value >>= 1
    results.append(value)
    value |= 5
    results.append(value)
    value &= 254
    results.append(value)
    value ^= 33
    results.append(value)
    value /= 8
    results.append(value)
    return results


print(every_operator(3), every_operator(-(2**65)))


class InPlace:
    def __repr__(self):
        return "in place"


for name in "add sub mul floordiv pow mod lshift rshift or and xor truediv".split():
    setattr(InPlace, f"__i{name}__", lambda self, other, name=name: print(name, other, end="; ") or self)
print(every_operator(InPlace())[-1])


def aliasing():
    for value, extra in [([1], "ab"), ((1,), (2,)), ("a" * 3, "b"), (bytearray(b"a"), b"b"), (b"a", b"b")]:
        alias = value
        value += extra
        value *= 2
        value += value[:]
        print(value, alias is value, len(alias))
    for value, extra in [({1}, {2}), (frozenset({1}), {2}), ({1: 1}, [(2, 2)])]:
        alias = value
        value |= extra
        print(value, alias)
    text, history = "", []
    for letter in "abé€":
        text += letter
        history.append(text)
    print(history)


aliasing()


class Declines:
    def __iadd__(self, other):
        return NotImplemented

    def __add__(self, other):
        return "added"

    def __imatmul__(self, other):
        return None

    def __rsub__(self, other):
        return "reflected"


a, b, c = Declines(), Declines(), 1
a += 1
b @= 1
c -= Declines()
print(a, b, c)


class Shared:
    count, items = 0, []


instance = Shared()
instance.count += 1
instance.items += [1, 2, 3]
instance.items[1:] *= 2
print(Shared.count, Shared.items, vars(instance))
pair = ([], 1)
try:
    pair[0] += [1]
except TypeError as error:
    print(error, pair)
for value, extra in [(1, "a"), ("a", 1), ([], 1), (None, 1), ((), [])]:
    try:
        value += extra
    except TypeError as error:
        print(repr(value), error)
