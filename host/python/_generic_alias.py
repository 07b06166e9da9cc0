"""The cold parts of generic aliases and unions: printing them, and finding and replacing their type variables."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any


def _show(value: Any) -> str:
    if value is ...:
        return "..."
    if value is type(None):
        return "None"
    is_alias = hasattr(value, "__origin__") and hasattr(value, "__args__")
    module = None if is_alias or not hasattr(value, "__qualname__") else getattr(value, "__module__", None)
    if module is None:
        return repr(value)
    return str(value.__qualname__) if module == "builtins" else f"{module}.{value.__qualname__}"


def _show_argument(value: object) -> str:
    # A list holds the parameter types of a callable.
    if type(value) is not list:
        return _show(value)
    return f"[{', '.join([_show(value[index]) for index in range(len(value))])}]"


def show_alias(origin: object, arguments: tuple[object, ...], is_unpacked: bool) -> str:
    listed = ", ".join([_show_argument(argument) for argument in arguments]) if arguments else "()"
    return f"{'*' if is_unpacked else ''}{_show(origin)}[{listed}]"


def show_union(members: tuple[object, ...]) -> str:
    return " | ".join([_show(member) for member in members])


def _parameters_of(argument: Any) -> tuple[Any, ...]:
    """The variables of a nested alias. A bare generic class has none that count."""
    parameters = None if isinstance(argument, type) else getattr(argument, "__parameters__", None)
    return parameters if isinstance(parameters, tuple) else ()


def find_parameters(arguments: Sequence[Any]) -> tuple[Any, ...]:
    found = {}
    for argument in tuple(arguments):
        if isinstance(argument, type):
            continue
        if hasattr(argument, "__typing_subst__"):
            inner = (argument,)
        elif isinstance(argument, (tuple, list)):
            inner = find_parameters(argument)
        else:
            inner = _parameters_of(argument)
        for parameter in inner:
            found[id(parameter)] = parameter
    return tuple(found.values())


def _spread(key: object) -> tuple[Any, ...]:
    """The items of a subscript, with each `*tuple[...]` of a fixed length replaced by its items."""
    items: list[object] = []
    for item in key if isinstance(key, tuple) else (key,):
        inner = None if isinstance(item, type) else getattr(item, "__typing_unpacked_tuple_args__", None)
        if isinstance(inner, tuple) and not (inner and inner[-1] is ...):
            items += inner
        else:
            items.append(item)
    return tuple(items)


def _replace_inside(argument: Any, values: dict[int, Any]) -> Any:
    items: list[object] = []
    for parameter in _parameters_of(argument):
        value = values.get(id(parameter), parameter)
        # Of the type variables, only a TypeVarTuple is iterable.
        if isinstance(value, tuple) and hasattr(type(parameter), "__iter__"):
            items += value
        else:
            items.append(value)
    return argument[tuple(items)] if _parameters_of(argument) else argument


def _replace(arguments: Sequence[Any], values: dict[int, Any]) -> list[Any]:
    replaced: list[Any] = []
    for argument in tuple(arguments):
        if isinstance(argument, type):
            replaced.append(argument)
        elif isinstance(argument, (tuple, list)):
            inner = _replace(argument, values)
            replaced.append(tuple(inner) if isinstance(argument, tuple) else inner)
        else:
            is_spread = getattr(argument, "__typing_is_unpacked_typevartuple__", False)
            substitute = getattr(argument, "__typing_subst__", None)
            value = substitute(values[id(argument)]) if substitute else _replace_inside(argument, values)
            if is_spread and not isinstance(value, tuple):
                owner, found = type(argument).__name__, type(value).__name__
                raise TypeError(f"expected __typing_subst__ of {owner} objects to return a tuple, not {found}")
            replaced += value if is_spread else [value]
    return replaced


def substitute(alias: object, arguments: tuple[Any, ...], parameters: tuple[Any, ...], key: object) -> tuple[Any, ...]:
    """The arguments of `alias[key]`."""
    if not parameters:
        raise TypeError(f"{alias!r} is not a generic class")
    items = _spread(key)
    for parameter in parameters:
        if prepare := getattr(parameter, "__typing_prepare_subst__", None):
            prepared = prepare(alias, items)
            items = prepared if isinstance(prepared, tuple) else (prepared,)
    if len(items) != len(parameters):
        amount = "many" if len(items) > len(parameters) else "few"
        raise TypeError(f"Too {amount} arguments for {alias!r}; actual {len(items)}, expected {len(parameters)}")
    return tuple(_replace(arguments, {id(parameter): item for parameter, item in zip(parameters, items, strict=True)}))
