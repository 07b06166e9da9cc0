from collections import deque


def show(action, *args, **kwargs):
    try:
        print(repr(action(*args, **kwargs)))
    except Exception as error:
        print(type(error).__name__, error, getattr(error, "__notes__", ""))


d = deque("abc")
d.append("d")
d.appendleft("z")
d.extend(d)
d.extendleft(x for x in "12")
print(d, len(d), d.pop(), d.popleft(), d[0], d[-1], d.count("a"), d.index("a", 3), "z" in d, d.maxlen, deque[int])
d.remove("a")
d.insert(2, "i")
d.insert(-1, "j")
d[0] = 0
del d[1], d[-2]
d.reverse()
for steps in 1, -2, 7, -100, 0:
    d.rotate(steps)
    print(d)
d.clear()
d.append(d)
print(d, d.__sizeof__() > 0)
bounded = deque(range(9), maxlen=3)
bounded.appendleft(1)
print(bounded, bounded.copy(), bounded.__copy__(), bounded + deque([5]), bounded * 10**9, 2 * deque("ab"), bounded * -1)
bounded += [4]
bounded *= 2
print(bounded, bounded.__reduce__()[:3], deque("a").__reduce__()[:3], deque("abc", 0), list(reversed(bounded)))
print(deque("ab") == deque("ab"), deque("ab") != deque("a"), deque("ab") < deque("b"), deque("ab") >= deque("a"))
print(deque("a") <= deque("a"), deque("a") > deque("a"), deque("a") == ["a"])
for direction in iter, reversed:
    iterator = direction(bounded)
    print(next(iterator), iterator.__length_hint__(), iterator.__reduce__(), list(type(iterator)(bounded, 2)))
    bounded.rotate()
    show(next, iterator)
show(deque().pop)
show(deque().popleft)
show(deque().remove, 1)
show(deque().index, 1)
show(deque().__getitem__, 0)
show(lambda: deque()["a"])
show(deque, [], -1)
show(deque, [], "a")
show(bounded.insert, 0, 0)
show(lambda: bounded + [])
show(lambda: deque("ab") * 2**62)
show(hash, bounded)


class Saboteur:
    def __eq__(self, other):
        victim.clear()
        return False


for method in deque.count, deque.index, deque.remove, deque.__contains__:
    victim = deque([Saboteur(), 1])
    show(method, victim, 1)

large = deque()
for number in range(3000):
    (large.append if number % 3 else large.appendleft)(number)
print(sum(large.popleft() - large.pop() for _ in range(1495)), large)
