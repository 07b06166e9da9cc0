def attempt(function, *args):
    try:
        print(function(*args))
    except NameError as error:
        print(type(error).__name__, error)


value = "global"


def read_first():
    copy = value
    value = 1


def conditional(flag):
    if flag:
        x = 1
    return x


def deleted_twice(x):
    del x
    del x


def deleted_in_loop():
    x = 0
    for _ in range(2):
        print(x)
        del x


def empty_loop():
    for item in ():
        pass
    return item


def handler_name():
    error = "before"
    try:
        1 / 0
    except ZeroDivisionError as error:
        pass
    return error


def interrupted():
    try:
        x = 1 / 0
    except ZeroDivisionError:
        return x


def deleted_before_raise(x):
    try:
        del x
        raise KeyError
    except KeyError:
        return x


def empty_cell():
    def inner():
        return x

    attempt(inner)
    x = 1
    attempt(inner)
    del x
    attempt(inner)
    return x


def only_annotated():
    value: int
    return value


def bare_name():
    x
    x = 1


def augmented():
    value += 1


def delete_global():
    global value
    del value


for function in (read_first, deleted_in_loop, empty_loop, handler_name, interrupted, empty_cell, only_annotated):
    attempt(function)
for function in (bare_name, augmented, delete_global, delete_global, lambda: value):
    attempt(function)
for function in (conditional, deleted_twice, deleted_before_raise):
    attempt(function, False)
attempt(conditional, True)
a = b = c = 1
del (a, [b]), c
print([name in globals() for name in "abc"])
try:
    missing
except NameError as error:
    print(error.name)
