class Pause:
    def __init__(self, value):
        self.value = value

    def __await__(self):
        return (yield self.value)


def drive(coroutine):
    try:
        value = coroutine.send(None)
        while True:
            print("  paused on", value)
            value = coroutine.send(value * 10)
    except StopIteration as stop:
        print("result", stop.value)
    except Exception as error:
        print(type(error).__name__, error)


async def add(a, b):
    return await Pause(a) + await Pause(b)


async def nested():
    return [await add(1, 2), -(await Pause(3) ** 2), [await Pause(n) for n in (4, 5)]]


async def wait_for(value):
    return await value


async def stops():
    raise StopIteration


class Awaits:
    def __init__(self, result):
        self.result = result

    def __await__(self):
        return self.result


drive(nested())
drive(stops())
spent = add(1, 2)
drive(spent)
drive(spent)
for value in (1, (n for n in [1]), Awaits(iter(())), Awaits([]), Awaits(spent), Awaits(add(6, 7).__await__())):
    drive(wait_for(value))


async def guarded():
    try:
        await Pause(1)
    except KeyError:
        return await Pause("handling")
    finally:
        print("guard ends")


c = guarded()
print(type(c).__name__, c.__qualname__, c.cr_suspended, c.cr_await)
try:
    c.send(1)
except TypeError as error:
    print(error)
print(c.send(None), c.cr_suspended, type(c.cr_await).__name__)
drive(wait_for(c))
print(c.throw(KeyError))
c.close()
print(c.cr_frame, hasattr(c, "__iter__"), hasattr(c, "__next__"))


class Resource:
    def __init__(self, name, swallow=False):
        self.name, self.swallow = name, swallow

    async def __aenter__(self):
        return self.name, await Pause(1)

    async def __aexit__(self, kind, error, traceback):
        print("exit", self.name, repr(error), await Pause(2))
        return self.swallow


async def uses(manager):
    async with manager as (name, number), Resource("inner"):
        if name == "returns":
            return number
        raise KeyError(name)
    return "swallowed"


class Synchronous:
    def __enter__(self):
        pass

    def __exit__(self, *details):
        pass


for manager in (Resource("returns"), Resource("raises"), Resource("swallows", True), 1, Synchronous()):
    drive(uses(manager))
