def sort_while_growing():
    items = [3, 1, 2]

    def key(item):
        for number in range(30):
            items.append(number)
        for _ in range(30):
            items.pop()
        return item

    try:
        items.sort(key=key)
    except ValueError as error:
        return str(error), items


class Noted:
    def __init__(self, number):
        self.number = number

    def __del__(self):
        ended.append(self.number)


def replace_while_iterating():
    table = {number: Noted(number) for number in range(40)}
    lags = set()
    for pair in table.items():
        lags.add(pair[0] - len(ended))
        table[pair[0]] = None
    return lags


print({repr(sort_while_growing()) for _ in range(200)})
for _ in range(3):
    ended = []
    print(max(replace_while_iterating()) <= 2, len(ended))
