import gc
import sys

made = []


def chain(depth):
    try:
        if depth:
            made.append(chain(depth - 1))
            return (yield from made[-1]) + 1
        for item in range(6):
            sent = yield item, depth_of_stack() - base
            if sent:
                print("got", sent)
        return 0
    except KeyError:
        print("caught at", depth)
        if depth < 2:
            raise
        yield "recovered"
        return -1
    finally:
        print("left", depth, end="; ")


def depth_of_stack():
    frame, depth = sys._getframe(), 0
    while frame:
        frame, depth = frame.f_back, depth + 1
    return depth


def start():
    made.clear()
    outer = chain(4)
    next(outer), next(outer)
    return outer


def deeper(generator):
    return next(generator)


base = depth_of_stack()
for look in ("gi_running", "gi_suspended", "gi_yieldfrom", "gi_frame"):
    outer = start()
    seen = getattr(made[1], look)
    print(look, seen.f_back if look == "gi_frame" else seen is made[2] or seen, next(outer), deeper(outer))
    outer.close()

outer = start()
print(next(made[1]), next(outer), outer.send("a"), next(made[3]))
print(list(outer))
outer = start()
print(outer.throw(KeyError()))
outer.close()
outer = start()
print(made[1].throw(KeyError()), next(outer, "end"))


def around(inner):
    yield from inner


outer = start()
print(list(around(outer)))
outer = start()
made.clear()
del outer
print("dropped")
outer = start()
cycle = [outer, made.copy()]
cycle.append(cycle)
made.clear()
outer.close()
del outer, cycle
gc.collect()


def handling(depth):
    try:
        raise ValueError(depth)
    except ValueError:
        if depth:
            yield from handling(depth - 1)
        yield sys.exception()
        yield sys.exception()


print([(item, sys.exception()) for item in handling(3)])


def reentering(depth):
    if depth:
        made.append(reentering(depth - 1))
        yield from made[-1]
    else:
        yield 1
        yield made[0].gi_running
        yield next(made[1])


try:
    for item in reentering(4):
        print(item)
except ValueError as error:
    print(error)
