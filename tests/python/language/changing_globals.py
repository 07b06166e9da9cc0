# Each site runs often enough to specialise, and the global, builtin or function then changes under it.
import sys

builtins = sys.modules["builtins"]
module = sys.modules[__name__]


def changes(results):
    return [(step, value) for step, value in enumerate(results) if step == 0 or value != results[step - 1]]


def reads_global():
    global setting
    for step in range(900):
        if step == 150:
            setting = "assigned"
        elif step == 300:
            globals()["setting"] = "through the dict"
        elif step == 450:
            del setting
        elif step == 600:
            builtins.setting = "builtin"
        elif step == 750:
            module.setting = "through the module"
        try:
            yield setting
        except NameError:
            yield "undefined"


setting = "first"
print(changes(list(reads_global())))
del builtins.setting


def calls_builtins():
    original = len
    for step in range(750):
        if step == 150:
            globals().update(len=lambda value: "global len", range=lambda count: "r")
        elif step == 300:
            globals().pop("len")
        elif step == 450:
            builtins.len = lambda value: "patched len"
        elif step == 600:
            builtins.len = original
            exec("del range", globals())
        yield len("abc"), [n for n in range(1)]


print(changes(list(calls_builtins())))


def table_grows():
    total = 0
    for step in range(600):
        globals()[f"filler{step}"] = step
        if step % 3:
            del globals()[f"filler{step}"]
        total += weight
        module.weight = step // 200
    return total


weight = 0
print(table_grows())


def helper(a=1, *, b=2):
    return a + b


def calls_function():
    global helper
    for step in range(750):
        if step == 150:
            helper.__defaults__ = (10,)
        elif step == 300:
            helper.__kwdefaults__["b"] = 20
        elif step == 450:
            helper.__code__ = (lambda a, *, b: a * b).__code__
        elif step == 600:
            helper = dict
        yield helper(), helper(b=0)


print(changes(list(calls_function())))


def reads_module():
    for step in range(600):
        if step == 150:
            sys.custom = 1
        elif step == 300:
            vars(sys)["custom"] = 2
        elif step == 450:
            del sys.custom
        try:
            yield sys.custom
        except AttributeError:
            yield None


print(changes(list(reads_module())))


def shared_code():
    return weight


twins = [type(shared_code)(shared_code.__code__, {"weight": n}) for n in (10, 20)]
print(changes([function() for function in (shared_code, *twins, shared_code) for _ in range(150)]))
