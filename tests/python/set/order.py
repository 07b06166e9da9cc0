"""The order of sets after seeded random operations, folded into checksums."""

state = 1


def below(limit):
    global state
    state = (state * 1103515245 + 12345) % 2147483648
    return (state >> 8) % limit


def item(kind):
    if kind == 0:
        return below(200)
    if kind == 1:
        return (below(60) - 30) << (below(8) * 9)
    return below(12), below(12)


def operand(kind):
    items = [item(kind) for _ in range(below(2 << below(7)))]
    return (list, set, frozenset, dict.fromkeys, iter)[below(5)](items)


IN_PLACE = set.update, set.difference_update, set.symmetric_difference_update, set.update, set.intersection_update
MAKING = set.union, set.difference, set.symmetric_difference, set.union, set.intersection


def step(items, kind):
    choice = below(9)
    if choice < 2:
        for _ in range(below(12)):
            (items.discard if choice else items.add)(item(kind))
    elif choice == 2:
        for _ in range(below(len(items) + 1)):
            items.pop()
    elif choice == 3:
        return items.copy()
    elif choice == 4:
        view = dict.fromkeys(operand(kind)).keys()
        return (view | items, view & items, view - items, view ^ items)[below(4)]
    elif choice < 7:
        IN_PLACE[below(5)](items, operand(kind))
    else:
        return MAKING[below(5)](items, operand(kind))
    return items


for trial in range(12):
    items = set()
    checksum = 0
    for _ in range(150):
        items = step(items, trial % 3)
        checksum = hash((checksum, tuple(items), frozenset(items)))
    print(len(items), checksum)
