"""Makes a class that is written in Python as closed as a native one."""

from _runtime import freeze_type

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any


def sealed(
    module: str, *fields: str, computed: tuple[str, ...] = (), accepts_attributes: bool = False
) -> Callable[[Any], Any]:
    """Refuse subclasses, and changes to `fields` and properties. The class itself sets fields with `initialize`.

    `computed` are fields that are refused in the words for a property.
    """

    def seal(cls: Any) -> Any:
        title = cls.__name__ if module == "builtins" else f"{module}.{cls.__name__}"

        def check_writable(name: str) -> None:
            if name in fields:
                raise AttributeError("readonly attribute")
            if name in computed or any(isinstance(vars(base).get(name), property) for base in cls.__mro__):
                raise AttributeError(f"attribute '{name}' of '{title}' objects is not writable")
            if not accepts_attributes:
                raise AttributeError(
                    f"'{title}' object has no attribute '{name}' and no __dict__ for setting new attributes"
                )

        def __setattr__(self: object, name: str, value: object) -> None:
            check_writable(name)
            object.__setattr__(self, name, value)

        def __delattr__(self: object, name: str) -> None:
            check_writable(name)
            object.__delattr__(self, name)

        cls.__module__ = module
        cls.__setattr__ = __setattr__
        cls.__delattr__ = __delattr__
        return freeze_type(cls, title)

    return seal


def initialize(instance: Any, /, **fields: object) -> Any:
    for name, value in fields.items():
        object.__setattr__(instance, name, value)
    return instance


def require_str(function: str, parameter: str, value: object) -> None:
    if not isinstance(value, str):
        found = "None" if value is None else type(value).__name__
        raise TypeError(f"{function}() argument '{parameter}' must be str, not {found}")
