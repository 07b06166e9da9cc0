import errno


def show(error):
    print(
        repr(error),
        "|",
        error,
        "|",
        error.errno,
        error.strerror,
        error.filename,
        error.filename2,
        error.__reduce__()[1:],
    )


for args in [
    (),
    ("text",),
    (2, "gone"),
    (2, "gone", "a"),
    (17, "there", "a", None, "b"),
    (1, "x", None),
    ("1", 2),
    (1,) * 6,
]:
    show(OSError(*args))
print(
    [
        (name, type(OSError(number, "")).__name__)
        for number, name in sorted(errno.errorcode.items())
        if type(OSError(number, "")) is not OSError
    ]
)
show(FileNotFoundError(13, "keeps its class"))

blocked = BlockingIOError(11, "later", 5)
show(blocked)
print(blocked.characters_written)
del blocked.characters_written
print(hasattr(blocked, "characters_written"), hasattr(OSError(), "characters_written"))


class Plain(OSError):
    pass


class Initialized(OSError):
    def __init__(self, detail, *, number):
        super().__init__(number, detail)
        self.extra = 1


class Constructed(OSError):
    def __new__(cls, number, text, extra):
        return super().__new__(cls, number, text)


show(Plain(2, "gone"))
show(Initialized("gone", number=2))
show(Constructed(2, "gone", 3))
try:
    OSError(errno=2)
except TypeError as error:
    print(error)

changed = OSError(2, "gone")
changed.filename = b"later"
show(changed)
