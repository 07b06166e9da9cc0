print([(x, y) for x in range(4) if x if x != 2 for y in range(x)])
print({x % 3 for x in range(10)}, {x % 2: x for x in range(5)}, [[y for y in range(x)] for x in range(3)])
print([x for x in [[1, 2], [3]] for x in x], [a + len(b) for a, *b in ([1], [2, 0, 0])])
x = "outer"
print([x for x in x], x)


def isolated():
    x = "local"
    squares = [x * x for x in range(3)]
    try:
        [1 / x for x in (1, 0)]
    except ZeroDivisionError:
        print("after failing", x)
    [y for y in range(2)]
    return squares, x, sorted(locals())


print(isolated())


def global_after():
    return [x for x in range(2)], x


print(global_after())


def captured():
    i = "kept"
    late = [lambda: i for i in range(3)]
    separate = [[lambda: j for j in range(n)] for n in (1, 2)]
    return [f() for f in late], [[f() for f in row] for row in separate], (lambda: i)()


print(captured())


def source():
    print("source called")
    return [1, 2, 3]


factor = 1
lazy = (n * factor for n in source())
print("made", lazy.__name__, type(lazy).__name__)
print(next(lazy))
factor = 10
print(list(lazy), list(lazy))
try:
    (n for n in 5).__next__()
except TypeError as error:
    print(error)
later = (m for n in [1] for m in undefined)
try:
    next(later)
except NameError as error:
    print(error)


class Table:
    size = 2
    cells = [n for n in range(size)]
    try:
        scaled = [n * size for n in cells]
    except NameError as error:
        print(error)


print(Table.cells, hasattr(Table, "n"))


def flatten(item):
    return [leaf for part in item for leaf in flatten(part)] if isinstance(item, list) else [item]


print(flatten([1, [2, [3, []], 4]]))


def shadowed_builtins():
    print(any(n > 1 for n in range(3)), all(n for n in range(3)), tuple(n for n in "ab"))


shadowed_builtins()
any = all = tuple = list
shadowed_builtins()
try:
    {[n]: n for n in range(1)}
except TypeError as error:
    print(error)
