"""The mapping that `frame.f_locals` gives for a function, which writes through to its variables."""

import sys

import _runtime

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from types import FrameType
    from typing import Any, Self

_MISSING = object()
_being_shown: set[int] = set()


class FrameLocalsProxy:
    """A live view of a frame's variables."""

    __module__ = "builtins"
    __slots__ = ("_frame",)
    __hash__ = None  # type: ignore[assignment]

    def __init__(self, /, *arguments: Any, **keywords: Any) -> None:
        if len(arguments) != 1:
            raise TypeError(f"FrameLocalsProxy expected 1 argument, got {len(arguments)}")
        if type(arguments[0]) is not sys.modules["_types"].FrameType:
            raise TypeError(f"expect frame, not {type(arguments[0]).__name__}")
        if keywords:
            raise TypeError("FrameLocalsProxy takes no keyword arguments")
        self._frame: FrameType = arguments[0]

    def copy(self) -> dict[Any, Any]:
        return _runtime.frame_locals(self._frame)  # type: ignore[no-any-return]

    def __reduce__(self) -> Any:
        raise TypeError("cannot pickle 'FrameLocalsProxy' object")

    def _own_name(self, key: object) -> str | None:
        """The name of the code's variable that a key stands for."""
        code = self._frame.f_code
        return {name: name for name in code.co_varnames + code.co_cellvars + code.co_freevars}.get(key)  # type: ignore[call-overload,no-any-return]

    def __getitem__(self, key: object) -> Any:
        value = self.copy().get(key, _MISSING)
        if value is _MISSING:
            raise KeyError(f"local variable '{key!r}' is not defined")
        return value

    def __setitem__(self, key: object, value: object) -> None:
        name = self._own_name(key)
        if name is None or not _runtime.set_local(self._frame, name, value):
            _runtime.extra_locals(self._frame)[key] = value

    def __delitem__(self, key: object) -> None:
        self.pop(key)

    def pop(self, key: object, default: object = _MISSING, /) -> Any:
        if self._own_name(key) is not None:
            raise ValueError("cannot remove local variables from FrameLocalsProxy")
        extra = _runtime.extra_locals(self._frame)
        return extra.pop(key) if default is _MISSING else extra.pop(key, default)

    def __contains__(self, key: object) -> bool:
        return key in self.copy()

    def __len__(self) -> int:
        return len(self.copy())

    def __iter__(self) -> Iterator[Any]:
        return iter(self.keys())

    def __reversed__(self) -> list[Any]:
        return self.keys()[::-1]

    def keys(self) -> list[Any]:
        return list(self.copy())

    def values(self) -> list[Any]:
        return list(self.copy().values())

    def items(self) -> list[tuple[Any, Any]]:
        return list(self.copy().items())

    def get(self, key: object, default: object = None, /) -> Any:
        return self.copy().get(key, default)

    def setdefault(self, key: object, default: object = None, /) -> Any:
        if key not in self:
            self[key] = default
        return self[key]

    def update(self, other: object, /) -> None:
        if self.__ior__(other) is NotImplemented:
            raise TypeError("update() argument must be dict or another FrameLocalsProxy")

    def __ior__(self, other: object) -> Self:
        if not isinstance(other, (dict, FrameLocalsProxy)):
            return NotImplemented
        for key in list(other.keys()):
            self[key] = other[key]
        return self

    def __or__(self, other: object) -> dict[Any, Any]:
        return {**self, **other} if isinstance(other, (dict, FrameLocalsProxy)) else NotImplemented

    def __ror__(self, other: object) -> dict[Any, Any]:
        return {**other, **self} if isinstance(other, dict) else NotImplemented

    def __eq__(self, other: object) -> bool:
        if isinstance(other, FrameLocalsProxy):
            return self._frame is other._frame
        return self.copy() == other if isinstance(other, dict) else NotImplemented

    def __repr__(self) -> str:
        if id(self) in _being_shown:
            return "{...}"
        _being_shown.add(id(self))
        try:
            return repr(self.copy())
        finally:
            _being_shown.remove(id(self))


class asyncgen_hooks(tuple):  # type: ignore[type-arg]  # noqa: N801
    """What `sys.get_asyncgen_hooks` returns."""

    __module__ = "builtins"
    __slots__ = ()
    firstiter = property(lambda self: self[0])
    finalizer = property(lambda self: self[1])

    def __new__(cls, firstiter: object, finalizer: object) -> Self:
        return tuple.__new__(cls, (firstiter, finalizer))

    def __repr__(self) -> str:
        return f"asyncgen_hooks(firstiter={self[0]!r}, finalizer={self[1]!r})"
