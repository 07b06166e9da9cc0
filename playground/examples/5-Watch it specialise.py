# Keep an eye on the Bytecode tab: `combine` rewrites itself
# for the types that it meets. Then try `values` in Memory.
import time


def combine(values: list) -> object:
    total = values[0]
    for value in values:
        total = total + value
    return total


for values in ([1, 2, 3], [0.5, 1.5], ["kr", "ait"]):
    time.sleep(1.5)
    for _ in range(200):
        result = combine(values)
    print(f"{values} -> {result!r}")
