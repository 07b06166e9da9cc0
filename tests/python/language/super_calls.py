class Root:
    label = "root"

    def __init__(self, **rest):
        super().__init__(**rest)
        self.order = []

    def who(self):
        return ["Root"]

    @classmethod
    def create(cls):
        return cls.__name__

    @property
    def size(self):
        return 1

    def __getitem__(self, key):
        return key


class Left(Root):
    def __init__(self, left, **rest):
        super().__init__(**rest)
        self.order.append(left)

    def who(self):
        return ["Left", *super().who()]


class Right(Root):
    label = "right"

    def __init__(self, right, **rest):
        super().__init__(**rest)
        self.order.append(right)

    def who(self):
        return ["Right", *super(Right, self).who()]


class Both(Left, Right):
    label = "both"

    def who(self):
        return ["Both", *super().who()]

    @classmethod
    def create(cls):
        return super().create() + "!"

    @property
    def size(self):
        return super().size + 1

    def captured(self):
        return (lambda: self)() is super().__self__, [super().label for _ in "a"], (lambda: __class__)()

    def rebound(self, other):
        self = other
        return super().who()

    def deleted(self):
        del self
        super()

    def subscript(self):
        return super()[0]

    def missing(self):
        return super().order

    def assigns(self):
        super().label = 1

    @staticmethod
    def static():
        super()


both = Both(left=1, right=2)
print(both.order, both.who(), Left(1).who(), both.create(), Both.create(), both.size, both.captured())
proxy = super(Left, both)
print(proxy.who(), proxy.label, proxy.__thisclass__, proxy.__self_class__, super(Left, Both).who(both), proxy)


def outside(self):
    return super()


for call in (
    both.deleted,
    both.subscript,
    both.missing,
    both.assigns,
    both.static,
    lambda: both.rebound(1),
    lambda: outside(both),
    lambda: super(1, both),
):
    try:
        call()
    except Exception as error:
        print(type(error).__name__, error)


class Doubling(list):
    def append(self, item):
        super().append(item * 2)


class Pair(tuple):
    def __new__(cls, a, b):
        return super().__new__(cls, (a, b))


doubling, Original, Doubling = Doubling(), Doubling, None
doubling.append(2)
print(doubling, Pair(1, 2))


class Shadowed:
    def who(self):
        return super().label


super = lambda: Root
print(Shadowed().who())
