def none():
    pass


def one(a):
    pass


def three(a, b, c):
    pass


def optional(a, b=1):
    pass


def keywords(*, x, y, z=1):
    pass


def mixed(a, *, key=1):
    pass


def positional(a, b, /, c=1):
    pass


def anything(*args, **kwargs):
    pass


def spelling(colour=1):
    pass


def generator(a):
    yield a


class Empty:
    pass


class Thing:
    def __init__(self, size):
        pass

    def method(self):
        pass

    def forgot_self():
        pass


class Returns:
    def __init__(self):
        return 1


for call in [
    lambda: none(1),
    lambda: none(a=1),
    lambda: one(),
    lambda: one(1, 2),
    lambda: one(1, a=2),
    lambda: one(1, 2, b=3),
    lambda: three(),
    lambda: three(1),
    lambda: three(b=1, c=2),
    lambda: optional(1, 2, 3),
    lambda: optional(b=1),
    lambda: keywords(),
    lambda: keywords(y=1),
    lambda: keywords(1, x=1, y=2),
    lambda: mixed(1, 2),
    lambda: mixed(1, 2, key=3),
    lambda: positional(1, b=2),
    lambda: positional(a=1, b=2),
    lambda: spelling(color=2),
    lambda: generator(),
    lambda: anything(*1),
    lambda: anything(0, *None),
    lambda: anything(**[]),
    lambda: anything(**{1: 2}),
    lambda: anything(a=1, **{"a": 2}),
    lambda: anything(**{"a": 1}, **{"a": 2}),
    lambda: (lambda x: x)(),
    lambda: Empty(1),
    lambda: Empty(a=1),
    lambda: Thing(),
    lambda: Thing(1, 2),
    lambda: Thing(1).method(1),
    lambda: Thing(1).forgot_self(),
    lambda: Thing.method(),
    lambda: Thing(1).method(self=1),
    lambda: Returns(),
    lambda: Empty()(),
    lambda: [None][0](),
    lambda: len(),
    lambda: len(obj=[]),
    lambda: [].append(),
    lambda: [].clear(1),
    lambda: list.append((), 1),
    lambda: list.append(),
    lambda: divmod(1),
    lambda: object(1),
]:
    try:
        print("accepted", call())
    except TypeError as error:
        print(error)
