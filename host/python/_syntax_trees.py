"""`compile` when a syntax tree goes in or comes out."""

import _ast
from _ast import _kinds, _load  # type: ignore[attr-defined]

import _syntax

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_ROOTS = {"exec": _ast.Module, "eval": _ast.Expression, "single": _ast.Interactive, "func_type": _ast.FunctionType}
_MAX_DEPTH = 20_000
_ABSENT = object()


class _Kind:
    __slots__ = ("fields", "is_sum", "name", "number", "position", "type")

    def __init__(self, number: int, cls: Any, fields: tuple[str, ...], types: tuple[str, ...]) -> None:
        self.number = number
        self.name = cls.__name__
        self.is_sum = cls.__base__ is not _ast.AST
        self.type = cls.__base__.__name__ if self.is_sum else self.name
        self.position = [(name, hasattr(cls, name)) for name in cls._attributes]
        # Last first, as they go on a stack.
        self.fields = [(name, declared.rstrip("?*"), declared[-1]) for name, declared in zip(fields, types)][::-1]


def _layout(cls: Any, fields: tuple[str, ...]) -> object:
    if cls is _ast.Load:
        return _load
    return (cls, *fields, *cls._attributes) if fields or cls._attributes else object.__new__(cls)


_LAYOUTS = tuple(_layout(cls, fields) for cls, fields, _ in _kinds)
_KINDS = {kind[0]: _Kind(number, *kind) for number, kind in enumerate(_kinds)}
# A type with only one kind of node takes any object that has the fields.
_SOLE_KINDS = {kind.type: kind for kind in _KINDS.values() if not kind.is_sum}
_NULLABLE = {kind.type for kind in _KINDS.values() if kind.is_sum and kind.fields}


def _constant(value: Any) -> object:
    """See `readConstant` in host/compiler/trees/read.ts."""
    cls = type(value)
    if cls is str:
        is_plain = value.isascii() or not any("\ud800" <= character <= "\udfff" for character in value)
        return value if is_plain else ("str", *map(ord, value))
    if value is None or cls is int or cls is bool or cls is bytes:
        return value
    if cls is float:
        return "float", value
    if cls is complex:
        return "complex", value.real, value.imag
    if cls is tuple or cls is frozenset:
        return cls.__name__, *[_constant(item) for item in value]
    if value is ...:
        return ("ellipsis",)
    raise TypeError(f"got an invalid type in Constant: {cls.__name__}")


def _integer(value: object) -> int:
    if not isinstance(value, int):
        raise ValueError(f"invalid integer value: {value!r}")
    if not -(2**31) <= value < 2**31:
        raise OverflowError("Python int too large to convert to C int")
    return int.__index__(value)


def _text(value: object, expected: str) -> object:
    if value is not None and type(value) is not str:
        raise TypeError(f"AST {expected} must be of type str")
    return value


def _kind_of(node: object, expected: str) -> _Kind:
    if expected in _SOLE_KINDS:
        return _SOLE_KINDS[expected]
    for cls, kind in _KINDS.items():
        if kind.type == expected and isinstance(node, cls):
            return kind
    raise TypeError(f"expected some sort of {expected}, but got {node!r}")


def _write_position(items: list[object], node: object, kind: _Kind) -> None:
    for name, is_optional in kind.position:
        value = getattr(node, name, _ABSENT)
        if type(value) is int and 0 <= value < 2**31:
            items.append(value)
        elif is_optional and (value is None or value is _ABSENT):
            items.append(items[-2])
        elif value is _ABSENT:
            raise TypeError(f'required field "{name}" missing from {kind.type}')
        else:
            items.append(_integer(value))


def _flatten(root: object) -> list[object]:
    """List a tree's contents, parents first. It keeps its own stack, as a long `elif` chain is a deep tree."""
    items: list[object] = []
    pending: list[tuple[Any, str, str, Any, str, int]] = [(root, "mod", "", None, "", 0)]
    while pending:
        value, expected, suffix, owner, field, depth = pending.pop()
        if suffix == "*":
            value = [] if value is _ABSENT else value
            if not isinstance(value, list):
                raise TypeError(f'{owner.name} field "{field}" must be a list, not a {type(value).__name__}')
            items.append(len(value))
            for item in value[::-1]:
                pending.append((item, expected, "", owner, field, depth))
            continue
        kind = _KINDS.get(type(value))
        if kind is None or kind.type != expected:
            if suffix == "?" and (value is None or value is _ABSENT):
                items.append(None)
            elif value is _ABSENT:
                raise TypeError(f'required field "{field}" missing from {owner.name}')
            elif expected == "identifier" or expected == "string":
                items.append(_text(value, expected))
            elif expected == "constant":
                items.append(_constant(value))
            elif expected == "int":
                items.append(_integer(value))
            elif value is None and expected in _NULLABLE:
                items.append(None)
            else:
                _write_node(items, pending, value, _kind_of(value, expected), depth)
            continue
        _write_node(items, pending, value, kind, depth)
    return items


def _write_node(items: list[object], pending: list[Any], node: object, kind: _Kind, depth: int) -> None:
    if depth > _MAX_DEPTH:
        raise RecursionError(f"maximum recursion depth exceeded while traversing '{kind.name}' node")
    items.append(kind.number)
    if kind.position:
        _write_position(items, node, kind)
    for field, expected, suffix in kind.fields:
        pending.append((getattr(node, field, _ABSENT), expected, suffix, kind, field, depth + 1))


def compile(source: Any, options: tuple[str, str, int, int, int]) -> object:
    _, mode, flags, _, _ = options
    if isinstance(source, _ast.AST):
        if not isinstance(source, _ROOTS[mode]):
            raise TypeError(f"expected {_ROOTS[mode].__name__} node, got {type(source).__name__}")
        source = _flatten(source)
    elif isinstance(source, list):
        raise TypeError("compile() arg 1 must be a string, bytes or AST object")
    result = _syntax.run_compiler(source, *options)
    return _syntax.build_tree(*result, _LAYOUTS) if flags & _ast.PyCF_ONLY_AST else result
