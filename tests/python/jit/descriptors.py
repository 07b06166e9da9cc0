ROUNDS = 60


class Checked:
    def __get__(self, instance, owner):
        if instance.stored == 13:
            raise AttributeError(owner.__name__)
        return instance.stored

    def __set__(self, instance, value):
        instance.stored = value % 50


class Base:
    field = Checked()

    def __init__(self):
        self.stored = 0

    @property
    def double(self):
        return self.stored * 2

    @double.setter
    def double(self, value):
        if value == 70:
            raise ValueError(value)
        self.stored = value // 2

    @classmethod
    def named(cls, number):
        return cls.__name__[0] * (number % 2)

    def size(self):
        return 1

    def __neg__(self):
        return self.stored - 1.5

    def __abs__(self):
        return [self.stored]


class Middle(Base):
    def size(self):
        return super().size() + 1


class Side(Base):
    def size(self):
        return 100


class Leaf(Middle):
    pass


class Mixed(Middle, Side):
    pass


def use(item, number):
    item.field = number
    item.double = item.field * 2
    return item.double + item.size() + len(item.named(number)) + -item + abs(item)[0]


def rounds(*types):
    total = 0
    for number in range(ROUNDS):
        try:
            total += use(types[number * len(types) // ROUNDS](), number)
        except (AttributeError, ValueError) as error:
            print(number, repr(error))
    return total


print(rounds(Middle), rounds(Middle, Leaf), rounds(Leaf, Mixed, Middle))
Checked.__get__ = lambda self, instance, owner: 7
print(rounds(Middle))
del Checked.__set__
print(rounds(Middle))
Base.named = classmethod(lambda cls, number: "abc")
Base.double = 5
print(rounds(Middle, Mixed))


class Countdown:
    def __init__(self, start):
        self.left = start

    def __iter__(self):
        return self

    def __next__(self):
        self.left -= 1
        if self.left == 40:
            raise KeyError(self.left)
        if self.left < 0:
            raise StopIteration
        return self.left / 2 if self.left % 16 == 0 else self.left


def drain(start):
    total = 0
    for each in Countdown(start):
        total += each
    else:
        total += 1000
    return total


try:
    for start in range(ROUNDS):
        last = drain(start)
except KeyError as error:
    print(last, error)


def wrapping(function):
    def wrapper(*args, **kwargs):
        return function(*args, **kwargs)

    def swap(other):
        nonlocal function
        function = other

    wrapper.swap = swap
    return wrapper


@wrapping
def add(left, right=10):
    return left + right


def wrapped(count):
    return sum(add(number) + add(number, 1) + (add(1, right=number) if number > 50 else 0) for number in range(count))


print(wrapped(40), wrapped(ROUNDS))
add.swap(lambda *args, **kwargs: len(args) + len(kwargs))
print(wrapped(ROUNDS))
for mapping in ({"right": 2}, type("Sub", (dict,), {"keys": lambda self: [], "__iter__": lambda self: 0})(right=3), 4):
    try:
        print((lambda left, right=0: left + right)(1, **mapping))
    except TypeError as error:
        print(error)
