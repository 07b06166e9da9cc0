import _bisect
import _heapq


def attempt(action, *args, **keywords):
    try:
        print(repr(action(*args, **keywords)))
    except Exception as error:
        print(type(error).__name__, error)


numbers = [index * 37 % 23 for index in range(20)]
for suffix in "", "_max":
    heapify, push, pop, replace, push_pop = (
        getattr(_heapq, name + suffix) for name in ("heapify", "heappush", "heappop", "heapreplace", "heappushpop")
    )
    for convert in int, float, str, lambda n: (n % 3, n / 2), lambda n: [n]:
        heap = [convert(number) for number in numbers]
        heapify(heap)
        push(heap, convert(7))
        print(heap, replace(heap, convert(11)), push_pop(heap, convert(-1)), push_pop(heap, convert(99)))
        print([pop(heap) for _ in range(len(heap))])
    attempt(pop, [])
    attempt(replace, [], 1)
    attempt(push_pop, [], 1)
    attempt(push, (), 1)
    attempt(heapify, None)
    attempt(push, [1], "a")


class Clearing:
    def __lt__(self, other):
        heap.clear()
        return True


for action in _heapq.heappush, _heapq.heapreplace, _heapq.heappushpop:
    heap = [Clearing() for _ in range(9)]
    attempt(action, heap, Clearing())

items = [1, 2, 2, 2, 3.5, 8]
for search in _bisect.bisect_left, _bisect.bisect_right:
    print([search(items, value) for value in (0, 2, 3, 3.5, 9)], search(items, 2, 2), search(items, 8, hi=3))
    print(search(a="abbc", x="b"), search(range(2**63 - 1), 2**62 + 5), search(items, 4, key=lambda n: n * 2))
    attempt(search, items, 1, -1)
    attempt(search, items, 9, 0, 99)
    attempt(search, items, 1, 0, "a")
    attempt(search, items, "a")
    attempt(search, 1, 1)


class Noisy(list):
    def insert(self, index, item):
        print("insert", index, item)


for insert in _bisect.insort_left, _bisect.insort_right:
    insert(items, 2.0)
    words = ["a", "bb", "ccc"]
    insert(words, "xx", key=len)
    insert(Noisy([1, 2]), 2)
    print(items, words)
