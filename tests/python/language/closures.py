def counter():
    count = 0

    def step(by=1):
        nonlocal count
        count += by
        return count

    return step, lambda: count


step, peek = counter()
other, _ = counter()
print(step(), step(5), other(), peek(), step.__closure__[0] is peek.__closure__[0])
step.__closure__[0].cell_contents = 100
print(peek(), step.__code__.co_freevars, counter.__code__.co_cellvars, counter.__closure__)


def late():
    functions = []
    for i in range(3):
        functions += [lambda: i, lambda i=i: i]
    return [function() for function in functions]


print(late())


def outer(a, *rest, key=3, **more):
    def middle():
        def inner():
            nonlocal a
            a += 1
            return a, rest, key, more

        return inner

    result = middle()()
    return result, a, middle.__code__.co_freevars, middle().__qualname__


print(outer(1, 2, z=4))
name = "global"


def shadows():
    name = "enclosing"

    def declares():
        global name

        def below():
            return name

        name += "!"
        return below()

    return declares(), name


print(shadows(), name)


def recursive():
    def even(n):
        return n == 0 or odd(n - 1)

    def odd(n):
        return n != 0 and even(n - 1)

    return even(10), odd(10)


print(recursive())


def defines():
    global created, len

    def created():
        pass

    len = lambda value: "shadowed"


defines()
print(created.__qualname__, len([]))
del len
print(len([]))


def snapshot(x):
    y = 2

    def inner():
        z = x
        return sorted(locals().items())

    locals()["y"] = 99
    return inner(), y, sorted(locals())


print(snapshot(1))
print((lambda x: lambda y: lambda z: (x, y, z))(1)(2)(3))
