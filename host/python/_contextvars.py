"""Context variables."""

from _thread import _local

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from typing import Any, NoReturn, Self

_NO_DEFAULT: Any = object()


class _Final:
    __slots__ = ()
    __class_getitem__ = classmethod(type(list[int]))  # type: ignore[var-annotated]

    def __init_subclass__(cls) -> None:
        if cls.__base__ is not _Final:
            raise TypeError(f"type '_contextvars.{cls.__mro__[1].__name__}' is not an acceptable base type")

    def __reduce__(self) -> NoReturn:
        raise TypeError(f"cannot pickle '_contextvars.{type(self).__name__}' object")


class Context(_Final):
    """The values that context variables have, for the code that runs in it."""

    __slots__ = ("__weakref__", "_is_entered", "_is_shared", "_values")
    __hash__ = None  # type: ignore[assignment]

    def __init__(self, /, *arguments: object, **keywords: object) -> None:
        if arguments or keywords:
            raise TypeError("Context() does not accept any arguments")
        self._values: dict[ContextVar, Any] = {}
        self._is_entered = self._is_shared = False

    def _share(self) -> dict[ContextVar, Any]:
        """The values as they are now. Every task copies a context and few change it, so the copy waits for that."""
        self._is_shared = True
        return self._values

    def _writable(self) -> dict[ContextVar, Any]:
        if self._is_shared:
            self._values = self._values.copy()
            self._is_shared = False
        return self._values

    def run(self, callable: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Any:
        """Call a function with this as the current context."""
        if self._is_entered:
            raise RuntimeError(f"cannot enter context: {self!r} is already entered")
        previous = _thread.context
        _thread.context = self
        self._is_entered = True
        try:
            return callable(*args, **kwargs)
        finally:
            self._is_entered = False
            _thread.context = previous

    def copy(self) -> Context:
        """Return a context with the same values."""
        copy = Context()
        copy._values = self._share()
        copy._is_shared = True
        return copy

    def __getitem__(self, key: ContextVar) -> Any:
        return self._values[_check_key(key)]

    def __contains__(self, key: ContextVar) -> bool:
        return _check_key(key) in self._values

    def get(self, key: ContextVar, default: object = None, /) -> Any:
        """Return a variable's value in this context, or the default."""
        return self._values.get(_check_key(key), default)

    def __len__(self) -> int:
        return len(self._values)

    def __iter__(self) -> Iterator[ContextVar]:
        return iter(self._share())

    def keys(self) -> Any:
        return self._share().keys()

    def values(self) -> Any:
        return self._share().values()

    def items(self) -> Any:
        return self._share().items()

    def __eq__(self, other: object) -> bool:
        return self._share() == other._share() if isinstance(other, Context) else NotImplemented


class _ThreadState(_local):
    def __init__(self) -> None:
        self.context = Context()


_thread = _ThreadState()


def _check_key(key: object) -> ContextVar:
    if type(key) is not ContextVar:
        raise TypeError(f"a ContextVar key was expected, got {key!r}")
    return key


class ContextVar(_Final):
    """A variable that has its own value in each context."""

    __slots__ = ("_default", "_name")
    name = property(lambda self: self._name)

    def __init__(self, name: str, /, *, default: object = _NO_DEFAULT) -> None:
        if not isinstance(name, str):
            raise TypeError("context variable name must be a str")
        hash(name)
        self._name = name
        self._default = default

    def get(self, default: object = _NO_DEFAULT, /) -> Any:
        """Return the value in the current context, or else a default."""
        value = _thread.context._values.get(self, self._default if default is _NO_DEFAULT else default)
        if value is _NO_DEFAULT:
            raise LookupError(self)
        return value

    def set(self, value: object, /) -> Token:
        """Give it a value in the current context, and return a token for `reset`."""
        context = _thread.context
        token = object.__new__(Token)
        token._variable, token._context, token._is_used = self, context, False
        token._old_value = context._values.get(self, _NO_DEFAULT)
        context._writable()[self] = value
        return token

    def reset(self, token: Token, /) -> None:
        """Give it the value that it had before the `set` that made the token."""
        if type(token) is not Token:
            raise TypeError(f"expected an instance of Token, got {token!r}")
        if token._is_used:
            raise RuntimeError(f"{token!r} has already been used once")
        if token._variable is not self:
            raise ValueError(f"{token!r} was created by a different ContextVar")
        if token._context is not _thread.context:
            raise ValueError(f"{token!r} was created in a different Context")
        token._is_used = True
        if token._old_value is not _NO_DEFAULT:
            token._context._writable()[self] = token._old_value
        elif token._context._writable().pop(self, _NO_DEFAULT) is _NO_DEFAULT:
            raise LookupError(self)

    def __repr__(self) -> str:
        default = "" if self._default is _NO_DEFAULT else f" default={self._default!r}"
        return f"<ContextVar name={self._name!r}{default} at {id(self):#x}>"


class _Missing:
    def __repr__(self) -> str:
        return "<Token.MISSING>"


class Token(_Final):
    """A record of the value that a context variable had before it was set."""

    __slots__ = ("_context", "_is_used", "_old_value", "_variable")
    __hash__ = None  # type: ignore[assignment]
    _context: Context
    _is_used: bool
    _old_value: object
    _variable: ContextVar

    MISSING = _Missing()
    var = property(lambda self: self._variable)
    old_value = property(lambda self: Token.MISSING if self._old_value is _NO_DEFAULT else self._old_value)

    def __new__(cls, *arguments: object, **keywords: object) -> Self:
        raise RuntimeError("Tokens can only be created by ContextVars")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *details: object) -> None:
        self._variable.reset(self)

    def __repr__(self) -> str:
        return f"<Token{' used' if self._is_used else ''} var={self._variable!r} at {id(self):#x}>"


def copy_context() -> Context:
    """Return a copy of the current context."""
    return _thread.context.copy()
