# Each site runs often enough to specialise, then meets operands that its specialised form must refuse.
def heat(function, *cases):
    results = []
    for arguments in cases + cases[:1]:
        seen = []
        for _ in range(120):
            try:
                result = repr(function(*arguments))
            except Exception as error:
                result = type(error).__name__
            if result not in seen:
                seen.append(result)
        results.append(" then ".join(seen))
    print(results)


class Integer(int):
    def __add__(self, other):
        return "add"

    def __lt__(self, other):
        return ""

    def __bool__(self):
        return False


class Items(list):
    def __getitem__(self, index):
        return "item"

    def __setitem__(self, index, value):
        self.clear()

    def __iter__(self):
        return iter("xy")

    def __len__(self):
        return 9

    def append(self, item):
        return "append"


class Table(dict):
    def __missing__(self, key):
        return "missing"


numbers = [
    (7, 2),
    (-7, 2),
    (7, -2),
    (7, 0),
    (2**62 - 1, 1),
    (-(2**62), -1),
    (2**31, 2**31),
    (2**64, 3),
    (2**53 + 1, 3),
    (1.5, 2.0),
    (-7.5, 2),
    (1e308, 1e308),
    (5e-324, 2.0),
    (-0.0, 0.0),
    (float("nan"), 1.0),
    (True, True),
    (Integer(1), 2),
    ("a", "b"),
    ([1], 2),
    (None, 1),
]
heat(lambda a, b: a + b, *numbers)
heat(lambda a, b: a - b, *numbers)
heat(lambda a, b: a * b, *numbers)
heat(lambda a, b: a / b, *numbers)
heat(lambda a, b: a // b, *numbers)
heat(lambda a, b: a % b, *numbers)
heat(lambda a, b: (a & b, a | b, a ^ b), *numbers)
heat(lambda a, b: (a + 1, a - 1, -a, a * 2, a // 2, a % 2), *numbers)
heat(lambda a, b: (1 if a < b else 0, a == b, a >= b, not a), *numbers)
heat(lambda a, b: (a << b, a >> b), (1, 3), (-5, 1), (1, 62), (3, 61), (-1, 64), (0, 200), (1, -1), (1.0, 1))
heat(lambda a, b: a**b, (2, 3), (2, 62), (2, -1), (0, -1), (-2, 63), (4.0, 0.5), (1e200, 2))
subscripts = [
    ([1, 2], 1),
    ([1, 2], -2),
    ([1, 2], 2),
    ([1, 2], -3),
    ([1, 2], 2**32),
    ([1, 2], True),
    ([1, 2], 1.0),
    ((3,), 0),
    ("aé€😀", 3),
    (b"a", 0),
    ({1: 2}, 1.0),
    ({}, 1),
    (Table(), 1),
    (Items([1]), 0),
    ([1, 2], slice(1)),
    (None, 0),
]
heat(lambda items, index: items[index], *subscripts)


def store(items, index):
    items[index] = 0
    return items


heat(store, *subscripts)
iterables = [([1, 2],), ((1, 2),), (range(2),), ("ab",), ({1: 0, 2: 0},), (Items([1, 2]),), ([1, 2, 3],), (1,)]


def unpack(items):
    a, b = items
    return b, a


heat(unpack, *iterables)
heat(lambda items: [item for item in items], *iterables)
heat(lambda items: (len(items), 1 in items), *iterables)
heat(lambda items: items.append(1), ([],), (Items(),), (bytearray(),), ((),))
heat(
    lambda function: function(-2),
    (lambda x: x,),
    (lambda x, y=1: y,),
    (lambda *x: x,),
    (lambda: 0,),
    (abs,),
    (str,),
    (Integer,),
    ([-2].index,),
    (None,),
)


def grows():
    total = 1
    for step in range(300):
        total = total * 2 + 1 if step != 200 else total / 2**190
        if step % 60 == 1:
            print(total)


grows()
