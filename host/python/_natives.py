"""Lets functions and classes that are written in Python stand in for those of an extension module."""

from _operator import index

from _host import byte_count
from _runtime import freeze_type

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any, NoReturn


class builtin(staticmethod):  # type: ignore[type-arg]
    """A function that does not become a method when a class holds it."""

    __name__: str

    def __get__(self, instance: object, owner: type | None = None) -> Any:
        return self

    def __repr__(self) -> str:
        return f"<built-in function {self.__name__}>"

    def __reduce__(self) -> str:
        return self.__name__


def native_type(module: str) -> Callable[[Any], Any]:
    """The class cannot be changed, subclassed or pickled, nor called unless it has a `__new__`."""

    def finish(cls: Any) -> Any:
        title = f"{module}.{cls.__name__}"

        def refuse_call(*args: object, **options: object) -> NoReturn:
            raise TypeError(f"cannot create '{title}' instances")

        def refuse_pickle(self: object) -> NoReturn:
            raise TypeError(f"cannot pickle '{title}' object")

        if "__new__" not in vars(cls):
            cls.__new__ = staticmethod(refuse_call)
        cls.__reduce__ = refuse_pickle
        cls.__module__ = module
        return freeze_type(cls, title)

    return finish


def to_int(value: Any, bits: int = 32) -> int:
    """Convert as for a signed C integer."""
    number = index(value)
    if not -1 << bits - 1 <= number < 1 << bits - 1:
        raise OverflowError(f"Python int too large to convert to C {'int' if bits == 32 else 'ssize_t'}")
    return number


def to_bytes(data: Any) -> bytes:
    if type(data) is bytes:
        return data
    # This raises the errors of a bytes-like argument.
    byte_count(data)
    return memoryview(data).tobytes()
