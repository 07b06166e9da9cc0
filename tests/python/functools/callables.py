from functools import Placeholder, cache, cmp_to_key, lru_cache, partial, reduce


def show(action, *args, **kwargs):
    try:
        print(repr(action(*args, **kwargs)))
    except Exception as error:
        print(type(error).__name__, error, getattr(error, "__notes__", ""))


def echo(*args, **named):
    return args, named


print(partial(echo)(), partial(echo, 1)(2, a=3), partial(echo, 1, a=2)(b=3), partial(echo, a=2)(a=3), partial[int])
gaps = partial(echo, Placeholder, 1, Placeholder, 2)
print(
    gaps("a", "b", "c", d=4), partial(gaps, 0).args, partial(gaps, Placeholder, 8, 9).args, partial(gaps).func is echo
)
print(partial(max, 1, key=abs), Placeholder, type(Placeholder)() is Placeholder, Placeholder.__reduce__())
saved = partial(max, 1, key=abs)
saved.note = 1
print(saved.__reduce__(), saved.keywords, saved.__dict__, partial(saved).func is saved)
saved.__setstate__((min, (2,), None, None))
print(saved(3), saved.__dict__)
show(gaps, 1)
show(partial)
show(partial, 1)
show(partial, echo, Placeholder)
show(partial, echo, a=Placeholder)
show(saved.__setstate__, (min, [], None, None))
show(setattr, saved, "func", max)

print(reduce(lambda a, b: a + b, (c for c in "abc")), reduce(max, [], 1), reduce(max, [2], initial=3))
show(reduce, max, [])
show(reduce, max, 1)
show(reduce, lambda a, b: a / b, [1, 0])

key = cmp_to_key(lambda a, b: b - a)
print(sorted([1, 3, 2], key=key), key(1) > key(2), key(1.0) == key(obj=1), key(4).obj)
show(lambda: key(1) < 1)
show(hash, key(1))


@cache
def fibonacci(n):
    return n if n < 2 else fibonacci(n - 1) + fibonacci(n - 2)


print(fibonacci(90), fibonacci.cache_info(), fibonacci.__reduce__(), fibonacci.__name__)
print(fibonacci.__copy__() is fibonacci.__deepcopy__({}))
for size in 0, 1, 3, None:
    for typed in False, True:
        cached = lru_cache(size, typed)(echo)
        for argument in 1, 2, 1, 3, 4, 1, 2, 1.0, (1,), "a", 1:
            cached(argument)
            cached(argument, 0)
        print(cached(1, a=2), cached(1, b=2), cached(1, a=2.0), cached.cache_info())
        show(cached, [])
        cached.cache_clear()
print(cached.cache_info())


class Holder:
    bound = partial(echo, 1)

    @lru_cache
    def double(self, value):
        return value * 2


print(Holder().double(2), Holder.double.cache_info(), len(Holder().bound()[0]), Holder.bound())
