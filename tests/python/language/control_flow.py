def search(items, wanted):
    for index, item in enumerate(items):
        if item is None:
            continue
        if item == wanted:
            break
    else:
        return "missing"
    return index


print(search([None, 1, 2], 2), search([1], 2), search([], 2))


def nested():
    for outer in range(4):
        for inner in range(outer):
            if inner == 2:
                break
        else:
            print("inner finished", outer)
            continue
        print("inner broke", outer, inner)
    count = 3
    while count:
        count -= 1
        while False:
            print("never")
        else:
            if count == 1:
                break
    else:
        print("not reached")
    print(count)


nested()


def changing():
    limit = 3
    for i in range(limit):
        limit = 0
        i *= 10
        print(i, end=" ")
    print(i)
    items = [1, 2, 3]
    for item in items:
        if len(items) < 6:
            items.append(item * 2)
    print(items)
    for item in items:
        items.remove(item)
    print(items)
    for items in items:
        print(items, end=" ")
    print(items)
    for start in (2**31 - 2, 2**62 - 2, 2**63 - 2, -(2**62) - 2):
        print([n for n in range(start, start + 4)])
    print([n for n in range(5, -5, -4)], [n for n in range(0, 2**64, 2**62)])


changing()


class Holder:
    pass


holder, table = Holder(), {}
for holder.value, table["key"] in [(1, 2), (3, 4)]:
    pass
print(holder.value, table)
for container in ({1: 1}, {1}):
    try:
        for key in container:
            container.update({key + 1: 1})
    except RuntimeError as error:
        print(error)
for value in (5, None):
    try:
        for _ in value:
            pass
    except TypeError as error:
        print(error)
for message in ("text", (1, 2)):
    try:
        assert not message, message
    except AssertionError as error:
        print(error.args, __debug__)
