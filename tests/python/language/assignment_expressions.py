def operands():
    a = 1
    print(a + (a := 10) + a)
    print(a, a := 2, a, [a, (a := 3), a], {a: (a := 4)})
    print(a < (a := 5) < (a := 6), a)
    a += (a := 100)
    print(a)
    items = [1, 2]
    print(items[(items := [0, 0])[0]], items)
    call = abs
    print(call(call := -3), call)
    old = items
    index = 0
    items[index] += (index := 1) + len(items := [])
    print(old, items, index)
    old[(index := 0)] = index
    print(old)
    text = "a"
    print(f"{text}{(text := 'b')}{text}", text + (text := text + "c") * 2)
    b = (b := 1) + (b := b + 1) * b
    print(b)


operands()


def conditions(items):
    source = iter(items)
    while (item := next(source, None)) is not None:
        if (half := item // 2) > 1 and (rest := item % 2):
            print(item, half, rest)
    return item, half, "rest" in locals()


print(conditions([1, 4, 5]), conditions([2]))


def in_comprehensions():
    total = 0
    running = [total := total + n for n in range(5)]
    found = any((witness := n) > 2 for n in range(9))
    nested = [[last := (a, b) for a in range(2)] for b in range(2)]
    lazy = (seen := n for n in "xy")
    next(lazy)
    return running, total, found, witness, len(nested), last, seen, total + sum([total := 1 for _ in "ab"])


print(in_comprehensions())


def declared():
    global shared
    outer = None

    def inner():
        nonlocal outer
        return [outer := n for n in "ab"]

    return [shared := n for n in range(3)], inner(), outer


print(declared(), shared)
print([top := n * 2 for n in range(3)], top)
print((lambda: (top := "local"))(), top)


def defaults(value=(made := 7)):
    return value


class Body:
    if (size := 3) > 2:
        double = size * 2


print(defaults(), made, Body.size, Body.double)
