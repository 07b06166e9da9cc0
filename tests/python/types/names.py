"""Every name of every built-in type."""

import builtins
import sys
import types


async def coroutine():
    pass


async def asynchronous_generator():
    yield


class Indexed:
    def __getitem__(self, index):
        raise IndexError

    def __len__(self):
        return 0


def show(kind):
    # What a type inherits unchanged is listed once, under its base.
    inherited = {name for base in kind.__bases__ for name in dir(base)}
    names = dir(kind)
    assert inherited <= set(names)
    print(f"{kind.__name__}({', '.join(base.__name__ for base in kind.__bases__)}):", end="")
    print("", *(name for name in names if name not in inherited))


for name, value in sorted(vars(builtins).items()):
    if isinstance(value, type) and not name.startswith("_"):
        show(value)

for name in sorted(types.__all__):
    if name.endswith("Type") or name == "GenericAlias" or name == "SimpleNamespace":
        show(getattr(types, name))

running = coroutine()
stream = asynchronous_generator()
step, closing = stream.asend(None), stream.aclose()
mapping = {}
views = [mapping.keys(), mapping.values(), mapping.items()]
iterables = ["", "é", b"", bytearray(), (), [], set(), range(0), range(2**70), memoryview(b""), Indexed(), *views]
for value in [
    *views,
    *map(iter, iterables),
    *map(reversed, [[], *views]),
    iter(int, 0),
    running.__await__(),
    step,
    closing,
]:
    show(type(value))

# This one is written in Python, which gives it private names of its own.
proxy = type((lambda: sys._getframe().f_locals)())
print([name for name in dir(proxy) if not name.startswith("_") or name in dir(dict)])
for awaitable in running, step, closing:
    awaitable.close()
