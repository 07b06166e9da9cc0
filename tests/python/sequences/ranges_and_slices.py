def attempt(action, *args, **keywords):
    try:
        print(repr(action(*args, **keywords)))
    except Exception as error:
        print(type(error).__name__, error)


BIG = 2**70
EDGE = 2**62
for args in (
    (0,),
    (True, 5),
    (2, 11, 3),
    (9, -3, -4),
    (5, 2),
    (BIG, BIG + 7, 2),
    (-BIG, BIG, BIG - 1),
    (EDGE - 2, EDGE + 2),
    (EDGE - 1, -EDGE, -EDGE),
):
    span = range(*args)
    print(span, span.start, span.stop, span.step, len(span), bool(span), list(span), list(reversed(span)))
    print(span[::-1], span[1:], span[-BIG:2:2], span.__reduce__(), span == span[:], span != span[1:])
    for key in 0, -1, 9, BIG, "a":
        attempt(span.__getitem__, key)
    for value in 5, 5.0, True, BIG + 2, -1, "a":
        print(value in span, span.count(value))
        attempt(span.index, value)
    iterator = iter(span)
    next(iterator, None)
    print(iterator.__length_hint__(), iterator.__reduce__())
    iterator.__setstate__(1)
    print(list(iterator))

print(hash(range(5)), hash(range(BIG, 0, -3)), hash(range(0)) == hash(range(4, 2)), range(1, 2, 5) == range(1, 3, 9))
print(range(BIG)[-1], range(BIG).index(BIG - 1), next(reversed(range(BIG))), type(iter(range(BIG))))
print(len(range(2**63 - 1)), len(range(-EDGE, EDGE - 1)))
attempt(len, range(BIG))
attempt(list, range(2**61))
attempt(lambda: range(1) < range(2))
for args in (), (1, 2, 3, 4), (1.0,), (1, "a"), (1, 2, 0):
    attempt(range, *args)
attempt(range, stop=1)

for part in slice(3), slice(1, None), slice(None, None, -1), slice(-BIG, BIG, 3), slice(-2, -9, -BIG), slice(True, 2):
    print(part, part.start, part.stop, part.step, part.__reduce__())
    print(part.indices(0), part.indices(5), part.indices(BIG))
print(hash(slice(1, 2, 3)), slice(1, 2) == slice(1, 2), slice(1, 2) < slice(1, 3), slice(1) == 1)
attempt(hash, slice([]))
attempt(slice)
attempt(slice(1).indices, -1)
attempt(slice(1.0).indices, 1)
attempt(slice(1, 2, 0).indices, 1)
