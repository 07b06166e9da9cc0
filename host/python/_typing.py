"""The objects that type parameters and `type` statements make. The library's `typing` builds on them."""

import sys

from _sealed import initialize, require_str, sealed

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from typing import Any, NoReturn

    type Evaluator = Callable[[int], Any]

Union: Any = type(int | str)
_GenericAlias: Any = type(list[int])

# Members of annotationlib.Format.
_VALUE = 1
_STRING = 4

_VARIANCE_FIELDS = ("__covariant__", "__contravariant__", "__infer_variance__")


def _library() -> Any:
    """`typing` imports this module, and a generic function should not have to wait for it."""
    import typing

    return typing


def _calling_module() -> str | None:
    frame: Any = sys._getframe()
    while frame is not None and frame.f_globals is globals():
        frame = frame.f_back
    return None if frame is None else frame.f_globals.get("__name__")


@sealed("builtins")
class NoDefaultType:
    """The type of the marker for a type parameter that has no default."""

    __slots__ = ()

    def __new__(cls, *arguments: object, **named: object) -> Any:
        if arguments or named:
            raise TypeError("NoDefaultType takes no arguments")
        return NoDefault

    def __repr__(self) -> str:
        return "typing.NoDefault"

    def __reduce__(self) -> str:
        return "NoDefault"

    def __getattribute__(self, name: str) -> Any:
        # Pickle asks the instance which module has it.
        return "typing" if name == "__module__" else object.__getattribute__(self, name)


NoDefault = object.__new__(NoDefaultType)


@sealed("_typing")
class _ConstEvaluator:
    """Stands in for the function that computes a type, where the type was given outright."""

    __slots__ = ("_value",)

    _value: Any

    def __new__(cls, *arguments: object, **named: object) -> Any:
        raise TypeError("cannot create '_typing._ConstEvaluator' instances")

    def __call__(self, format: int, /) -> Any:
        if format != _STRING:
            return self._value
        from annotationlib import type_repr

        if isinstance(self._value, tuple):
            return f"({', '.join(map(type_repr, self._value))})"
        return type_repr(self._value)

    def __repr__(self) -> str:
        return f"<constevaluator {self._value!r}>"


class _Lazy:
    """A type that is computed when it is first wanted, and then kept."""

    __slots__ = ("evaluate", "value")

    value: Any

    def __init__(self, evaluate: Evaluator) -> None:
        self.evaluate = evaluate

    def get(self) -> Any:
        if not hasattr(self, "value"):
            self.value = self.evaluate(_VALUE)
        return self.value


def _known(value: object) -> _Lazy:
    return _Lazy(initialize(object.__new__(_ConstEvaluator), _value=value))


_NO_DEFAULT = _known(NoDefault)


def _checked_bound(bound: object) -> Any:
    return _library()._type_check(bound, "Bound must be a type.")


def _variance(covariant: object, contravariant: object, infer_variance: object) -> dict[str, bool]:
    if covariant and contravariant:
        raise ValueError("Bivariant types are not supported.")
    if infer_variance and (covariant or contravariant):
        raise ValueError("Variance cannot be specified with infer_variance.")
    return dict(zip(_VARIANCE_FIELDS, map(bool, (covariant, contravariant, infer_variance))))


class _Parameter:
    """What the three kinds of type parameter share."""

    __name__: str
    _default: _Lazy

    @classmethod
    def _create(cls, name: str, default: object, **fields: object) -> Any:
        fields.update(__name__=name, __module__=_calling_module())
        return initialize(
            object.__new__(cls), _default=_NO_DEFAULT if default is NoDefault else _known(default), **fields
        )

    @property
    def __default__(self) -> Any:
        return self._default.get()

    @property
    def evaluate_default(self) -> Evaluator:
        return self._default.evaluate

    def has_default(self) -> bool:
        return self._default is not _NO_DEFAULT

    def __repr__(self) -> str:
        return self.__name__

    def __reduce__(self) -> str:
        return self.__name__

    def __mro_entries__(self, bases: object) -> NoReturn:
        raise TypeError(f"Cannot subclass an instance of {type(self).__name__}")


class _VariantParameter(_Parameter):
    __covariant__: bool
    __contravariant__: bool
    __infer_variance__: bool

    def __repr__(self) -> str:
        if self.__infer_variance__:
            return self.__name__
        return ("+" if self.__covariant__ else "-" if self.__contravariant__ else "~") + self.__name__

    def __or__(self, other: object) -> Any:
        return Union[self, other]

    def __ror__(self, other: object) -> Any:
        return Union[other, self]


@sealed("typing", "__name__", *_VARIANCE_FIELDS, accepts_attributes=True)
class TypeVar(_VariantParameter):
    """A parameter that stands for one type, as T does in `def first[T](items: list[T]) -> T`."""

    _bound: _Lazy | None
    _constraints: _Lazy | None

    def __new__(
        cls,
        name: str,
        *constraints: object,
        bound: object = None,
        default: object = NoDefault,
        covariant: bool = False,
        contravariant: bool = False,
        infer_variance: bool = False,
    ) -> Any:
        require_str("typevar", "name", name)
        variance = _variance(covariant, contravariant, infer_variance)
        known_bound = None if bound is None else _known(_checked_bound(bound))
        if len(constraints) == 1:
            raise TypeError("A single constraint is not allowed")
        if constraints and bound is not None:
            raise TypeError("Constraints cannot be combined with bound=...")
        known_constraints = _known(constraints) if constraints else None
        return cls._create(name, default, _bound=known_bound, _constraints=known_constraints, **variance)

    @property
    def __bound__(self) -> Any:
        return None if self._bound is None else self._bound.get()

    @property
    def __constraints__(self) -> tuple[Any, ...]:
        return () if self._constraints is None else self._constraints.get()

    @property
    def evaluate_bound(self) -> Evaluator | None:
        return None if self._bound is None else self._bound.evaluate

    @property
    def evaluate_constraints(self) -> Evaluator | None:
        return None if self._constraints is None else self._constraints.evaluate

    def __typing_subst__(self, argument: object) -> Any:
        return _library()._typevar_subst(self, argument)

    def __typing_prepare_subst__(self, alias: Any, arguments: tuple[Any, ...]) -> tuple[Any, ...]:
        index = alias.__parameters__.index(self)
        if index < len(arguments):
            return arguments
        if index == len(arguments) and self.has_default():
            return (*arguments, self.__default__)
        raise TypeError(f"Too few arguments for {alias!r}; actual {len(arguments)}, expected at least {index + 1}")


@sealed("typing", "__name__", "__bound__", *_VARIANCE_FIELDS, accepts_attributes=True)
class ParamSpec(_VariantParameter):
    """A parameter that stands for the parameters of a callable, as P does in `def wrap[**P](f: Callable[P, int])`.

    >>> ParamSpec("P")
    ~P
    """

    def __new__(
        cls,
        name: str,
        *,
        bound: object = None,
        default: object = NoDefault,
        covariant: bool = False,
        contravariant: bool = False,
        infer_variance: bool = False,
    ) -> Any:
        require_str("paramspec", "name", name)
        variance = _variance(covariant, contravariant, infer_variance)
        return cls._create(name, default, __bound__=None if bound is None else _checked_bound(bound), **variance)

    @property
    def args(self) -> ParamSpecArgs:
        return ParamSpecArgs(self)

    @property
    def kwargs(self) -> ParamSpecKwargs:
        return ParamSpecKwargs(self)

    def __typing_subst__(self, argument: object) -> Any:
        return _library()._paramspec_subst(self, argument)

    def __typing_prepare_subst__(self, alias: object, arguments: tuple[Any, ...]) -> tuple[Any, ...]:
        return _library()._paramspec_prepare_subst(self, alias, arguments)


@sealed("typing", "__name__", accepts_attributes=True)
class TypeVarTuple(_Parameter):
    """A parameter that stands for any number of types, as Ts does in `class Row[*Ts]`."""

    def __new__(cls, name: str, *, default: object = NoDefault) -> Any:
        require_str("typevartuple", "name", name)
        return cls._create(name, default)

    def __iter__(self) -> Iterator[Any]:
        return iter((_library().Unpack[self],))

    def __typing_subst__(self, argument: object) -> NoReturn:
        raise TypeError("Substitution of bare TypeVarTuple is not supported")

    def __typing_prepare_subst__(self, alias: object, arguments: tuple[Any, ...]) -> tuple[Any, ...]:
        return _library()._typevartuple_prepare_subst(self, alias, arguments)


class _ParamSpecPart:
    __slots__ = ("__origin__", "__weakref__")

    __origin__: Any
    _suffix: str

    def __new__(cls, origin: object) -> Any:
        return initialize(object.__new__(cls), __origin__=origin)

    def __eq__(self, other: Any) -> Any:
        return self.__origin__ == other.__origin__ if type(other) is type(self) else NotImplemented

    def __repr__(self) -> str:
        origin = self.__origin__
        return f"{origin.__name__ if isinstance(origin, ParamSpec) else repr(origin)}.{self._suffix}"

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.__origin__,)

    def __mro_entries__(self, bases: object) -> NoReturn:
        raise TypeError(f"Cannot subclass an instance of {type(self).__name__}")


@sealed("typing", "__origin__")
class ParamSpecArgs(_ParamSpecPart):
    """The positional parameters of a ParamSpec.

    >>> ParamSpec("P").args
    P.args
    """

    __slots__ = ()
    _suffix = "args"


@sealed("typing", "__origin__")
class ParamSpecKwargs(_ParamSpecPart):
    """The keyword parameters of a ParamSpec.

    >>> ParamSpec("P").kwargs
    P.kwargs
    """

    __slots__ = ()
    _suffix = "kwargs"


@sealed("typing", "__name__", computed=("__module__",))
class TypeAliasType:
    """What a `type` statement makes: a name for a type that is evaluated on first use."""

    __name__: str
    _parameters: tuple[Any, ...]
    _value: _Lazy

    def __new__(cls, name: str, value: object, *, type_params: tuple[Any, ...] = ()) -> Any:
        require_str("typealias", "name", name)
        if not isinstance(type_params, tuple):
            raise TypeError("type_params must be a tuple")
        has_seen_default = False
        for parameter in type_params:
            if not isinstance(parameter, _Parameter):
                raise TypeError(f"Expected a type param, got {parameter!r}")
            if has_seen_default and not parameter.has_default():
                raise TypeError(f"non-default type parameter '{parameter!r}' follows default type parameter")
            has_seen_default = parameter.has_default()
        return _create_alias(name, type_params, _known(value), _calling_module())

    @property
    def __value__(self) -> Any:
        return self._value.get()

    @property
    def evaluate_value(self) -> Evaluator:
        return self._value.evaluate

    @property
    def __type_params__(self) -> tuple[Any, ...]:
        return self._parameters

    @property
    def __parameters__(self) -> tuple[Any, ...]:
        return _unpack_variadic(self._parameters)

    def __getitem__(self, arguments: object) -> Any:
        if not self._parameters:
            raise TypeError("Only generic type aliases are subscriptable")
        return _GenericAlias(self, arguments)

    def __iter__(self) -> Iterator[Any]:
        return iter((_library().Unpack[self],))

    def __or__(self, other: object) -> Any:
        return Union[self, other] if _joins_union(other) else NotImplemented

    def __ror__(self, other: object) -> Any:
        return Union[other, self] if _joins_union(other) else NotImplemented

    def __repr__(self) -> str:
        return self.__name__

    def __reduce__(self) -> str:
        return self.__name__


class Generic:
    """The base of classes that take type parameters."""

    __slots__ = ()
    __module__ = "typing"

    def __class_getitem__(cls, /, *arguments: object, **named: object) -> Any:
        return _library()._generic_class_getitem(cls, *arguments, **named)

    def __init_subclass__(cls, /, *arguments: object, **named: object) -> None:
        _library()._generic_init_subclass(cls, *arguments, **named)


def _joins_union(value: object) -> bool:
    return value is None or isinstance(value, (type, _GenericAlias, Union, TypeAliasType))


def _unpack_variadic(parameters: tuple[Any, ...]) -> tuple[Any, ...]:
    return tuple([_library().Unpack[each] if isinstance(each, TypeVarTuple) else each for each in parameters])


def _create_alias(name: str, parameters: tuple[Any, ...], value: _Lazy, module: str | None) -> TypeAliasType:
    alias = object.__new__(TypeAliasType)
    return initialize(alias, __name__=name, __module__=module, _parameters=parameters, _value=value)


# The rest is called by compiled code, through `_intrinsics`.


def _declare(
    cls: Any,
    name: str,
    default: Evaluator | None,
    bound: Evaluator | None = None,
    constraints: Evaluator | None = None,
) -> Any:
    parameter = initialize(object.__new__(cls), __name__=name, _default=_Lazy(default) if default else _NO_DEFAULT)
    if cls is not TypeVarTuple:
        initialize(parameter, **_variance(False, False, True))
    if cls is ParamSpec:
        initialize(parameter, __bound__=None)
    if cls is TypeVar:
        initialize(parameter, _bound=bound and _Lazy(bound), _constraints=constraints and _Lazy(constraints))
    return parameter


def _declare_alias(name: str, parameters: tuple[Any, ...], value: Evaluator) -> TypeAliasType:
    return _create_alias(name, parameters, _Lazy(value), value.__module__)


def _generic_base(parameters: tuple[Any, ...]) -> Any:
    return _library()._GenericAlias(Generic, _unpack_variadic(parameters))
