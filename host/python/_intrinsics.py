"""What compiled code reaches through LoadIntrinsic: the constructs that are too rare to have instructions.

The annotations here are never evaluated, so the names in them need no imports at run time.
"""

import _types
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Mapping, MutableMapping
    from typing import Any

    type Evaluator = Callable[[int], Any]

# Taken now, so that a script which rebinds these builtins does not change what its statements raise.
AssertionError = AssertionError
NotImplementedError = NotImplementedError


def import_star(module: Any, namespace: MutableMapping[str, Any]) -> None:
    try:
        names = module.__all__
        is_listed = True
    except AttributeError:
        names = getattr(module, "__dict__", None)
        is_listed = False
    if not is_listed:
        if names is None:
            raise ImportError("from-import-* object has no __dict__ and no __all__")
        names = list(names.keys())
    elif not hasattr(type(names), "__getitem__"):
        raise TypeError(f"'{type(names).__name__}' object does not support indexing")

    for name in names:
        if not isinstance(name, str):
            owner = module.__name__
            if not isinstance(owner, str):
                raise TypeError(f"module __name__ must be a string, not {type(owner).__name__}")
            place = f"Item in {owner}.__all__" if is_listed else f"Key in {owner}.__dict__"
            raise TypeError(f"{place} must be str, not {type(name).__name__}")
        if is_listed or not name.startswith("_"):
            namespace[name] = getattr(module, name)


def display(value: object) -> None:
    """Show the value of an expression that was typed at the prompt."""
    if not hasattr(sys, "displayhook"):
        raise RuntimeError("lost sys.displayhook")
    sys.displayhook(value)


def set_up_annotations(namespace: MutableMapping[str, Any]) -> None:
    try:
        namespace["__annotations__"]
        return
    except KeyError:
        pass
    namespace["__annotations__"] = {}


def mapping_rest(subject: Mapping[Any, Any], keys: tuple[Any, ...]) -> dict[Any, Any]:
    """What `**rest` binds in a mapping pattern."""
    rest = {**subject}
    for key in keys:
        del rest[key]
    return rest


def match_group(exception: Any, classes: Any) -> tuple[Any, Any]:
    """Split what is left of an exception into the part that an `except*` clause takes and the rest."""
    choices = classes if isinstance(classes, tuple) else (classes,)
    if not all(isinstance(choice, type) and issubclass(choice, BaseException) for choice in choices):
        raise TypeError("catching classes that do not inherit from BaseException is not allowed")
    if any(issubclass(choice, BaseExceptionGroup) for choice in choices):
        raise TypeError("catching ExceptionGroup with except* is not allowed. Use except instead.")
    if exception is None:
        return None, None

    is_group = isinstance(exception, BaseExceptionGroup)
    if any(type.__subclasscheck__(choice, type(exception)) for choice in choices):
        return (exception if is_group else _wrap(exception)), None
    if not is_group:
        return None, exception
    parts = exception.split(classes)
    if type(parts) is not tuple:
        raise TypeError(f"{type(exception).__name__}.split must return a tuple, not {type(parts).__name__}")
    if len(parts) < 2:
        raise TypeError(f"{type(exception).__name__}.split must return a 2-tuple, got tuple of size {len(parts)}")
    return parts[0], parts[1]


def _wrap(exception: BaseException) -> BaseException:
    group = BaseExceptionGroup("", (exception,))
    # The group starts its life in the frame that caught the exception.
    frame = sys._getframe()
    group.__traceback__ = _types.TracebackType(None, frame, frame.f_lasti, frame.f_lineno)
    return group


def merge_raised(original: BaseException, raised: list[Any], unhandled: BaseException | None) -> BaseException | None:
    """The exception that leaves a `try` with `except*` clauses, given what the clauses raised and what none took."""
    if unhandled is not None:
        raised.append(unhandled)
    if not raised:
        return None
    if not isinstance(original, BaseExceptionGroup):
        return raised[0]

    fresh = []
    kept: set[int] = set()
    for exception in raised:
        if _is_part_of(exception, original):
            _collect_leaves(exception, kept)
        else:
            fresh.append(exception)
    # The parts that were raised again go on in the shape that they had in the original.
    reraised = BaseExceptionGroup.subgroup(original, lambda leaf: id(leaf) in kept)
    if reraised is not None:
        fresh.append(reraised)
    return fresh[0] if len(fresh) == 1 else BaseExceptionGroup("", fresh)


def _is_part_of(exception: BaseException, group: BaseException) -> bool:
    return (
        exception.__traceback__ is group.__traceback__
        and exception.__cause__ is group.__cause__
        and exception.__context__ is group.__context__
    )


def _collect_leaves(exception: BaseException, identities: set[int]) -> None:
    if isinstance(exception, BaseExceptionGroup):
        for member in exception.exceptions:
            _collect_leaves(member, identities)
    else:
        identities.add(id(exception))


def type_variable(name: str, default: Evaluator | None, bound: Evaluator | None = None, is_tuple: bool = False) -> Any:
    import _typing

    return _typing._declare(_typing.TypeVar, name, default, *((None, bound) if is_tuple else (bound, None)))


def parameter_specification(name: str, default: Evaluator | None) -> Any:
    import _typing

    return _typing._declare(_typing.ParamSpec, name, default)


def type_variable_tuple(name: str, default: Evaluator | None) -> Any:
    import _typing

    return _typing._declare(_typing.TypeVarTuple, name, default)


def type_alias(name: str, parameters: tuple[Any, ...], value: Evaluator) -> Any:
    import _typing

    return _typing._declare_alias(name, parameters, value)


def generic_base(parameters: tuple[Any, ...]) -> Any:
    import _typing

    return _typing._generic_base(parameters)


def build_interpolation(value: object, expression: str, conversion: str | None, format_spec: str) -> Any:
    import _templates

    return _templates.Interpolation(value, expression, conversion, format_spec)


def build_template(strings: tuple[str, ...], interpolations: tuple[Any, ...]) -> Any:
    import _templates

    return _templates.from_parts(strings, interpolations)
