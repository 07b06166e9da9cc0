"""The classes of the syntax tree's nodes. host/compiler/nodes.ts declares them."""

import _syntax
import _system

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any
del TYPE_CHECKING

PyCF_ONLY_AST = 0x400
PyCF_TYPE_COMMENTS = 0x1000
PyCF_ALLOW_TOP_LEVEL_AWAIT = 0x2000
PyCF_OPTIMIZED_AST = 0x8000 | PyCF_ONLY_AST

_ABSENT = object()
_REPR_DEPTH = 3
_SCALARS = {"identifier": str, "string": str, "int": int, "constant": object}
_classes: dict[str, Any] = {}
_being_shown: set[int] = set()


def _deprecate(message: str) -> None:
    import _warnings

    _warnings.warn(message, DeprecationWarning)


def _fill_in(node: AST, names: list[str]) -> None:
    """Give the fields that the constructor was not given their defaults."""
    cls = type(node)
    types = getattr(cls, "_field_types", None)
    if types is None:
        return
    for name in names:
        kind = types.get(name, _ABSENT)
        if kind is _ABSENT:
            problem = f"Field {name!r} is missing from {cls.__name__}._field_types"
        elif _is_optional(kind):
            continue
        elif isinstance(kind, type(list[int])):
            setattr(node, name, [])
            continue
        elif kind is _classes["expr_context"]:
            setattr(node, name, _load)
            continue
        else:
            problem = f"{cls.__name__}.__init__ missing 1 required positional argument: {name!r}"
        _deprecate(f"{problem}. This will become an error in Python 3.15.")


def _is_optional(kind: object) -> bool:
    return type(kind) is type(int | None)


def _show(value: object, depth: int) -> str:
    if not isinstance(value, AST):
        return repr(value)
    name = _title(value)
    if depth <= 0 or id(value) in _being_shown:
        return f"{name}(...)"
    _being_shown.add(id(value))
    try:
        fields = [f"{field}={_show_field(getattr(value, field), depth - 1)}" for field in type(value)._fields]
    finally:
        _being_shown.discard(id(value))
    return f"{name}({', '.join(fields)})"


def _show_field(value: object, depth: int) -> str:
    if not isinstance(value, (list, tuple)) or not value:
        return _show(value, depth)
    text = _show(value[0], depth)
    if len(value) > 1:
        text += (", ..., " if len(value) > 2 else ", ") + _show(value[-1], depth)
    return f"[{text}]" if isinstance(value, list) else f"({text})"


def _title(node: AST) -> str:
    return "ast.AST" if type(node) is AST else type(node).__name__


class AST:
    __module__ = "ast"
    _fields: Any = ()
    _attributes: Any = ()
    __match_args__ = ()

    def __init__(self, /, *args: object, **keywords: object) -> None:
        cls = type(self)
        fields = cls._fields
        count = len(fields)
        if len(args) > count:
            limit = f"{'at most ' if count else ''}{count} positional argument{'' if count == 1 else 's'}"
            raise TypeError(f"{cls.__name__} constructor takes {limit}")
        for name, value in zip(fields, args):
            setattr(self, name, value)
        given = len(args)
        for name, value in keywords.items():
            if name in fields:
                if args and name in fields[: len(args)]:
                    raise TypeError(f"{_title(self)} got multiple values for argument {name!r}")
                given += 1
            elif name not in cls._attributes:
                _deprecate(
                    f"{_title(self)}.__init__ got an unexpected keyword argument {name!r}. Support for arbitrary "
                    "keyword arguments is deprecated and will be removed in Python 3.15."
                )
            setattr(self, name, value)
        if given < count:
            _fill_in(self, [name for name in list(fields)[len(args) :] if name not in keywords])

    def __repr__(self) -> str:
        return _show(self, _REPR_DEPTH)

    def __reduce__(self) -> tuple[Any, ...]:
        # Placeholders keep the constructor from warning. The fields themselves could lead back to this node.
        state = self.__dict__
        placeholders: list[None] = []
        for name in getattr(type(self), "_fields", ()):
            if name not in state:
                break
            placeholders.append(None)
        return type(self), tuple(placeholders), state

    def __replace__(self, /, **changes: object) -> AST:
        """Return a copy of the node with some fields changed."""
        cls = type(self)
        fields = getattr(cls, "_fields", ())
        known = [*fields, *getattr(cls, "_attributes", ())]
        for name in changes:
            if name not in known:
                raise TypeError(f"{_title(self)}.__replace__ got an unexpected keyword argument {name!r}.")
        state = {name: value for name in known if (value := self.__dict__.get(name, _ABSENT)) is not _ABSENT} | changes
        types = getattr(cls, "_field_types", {})
        missing = sorted(repr(name) for name in fields if name not in state and not _is_optional(types.get(name)))
        if missing:
            count = f"{len(missing)} keyword argument{'' if len(missing) == 1 else 's'}"
            raise TypeError(f"{_title(self)}.__replace__ missing {count}: {', '.join(missing)}.")
        return cls(**state)


class _FieldTypes:
    """Stands for a class's `_field_types` and annotations until they are needed, which they seldom are."""

    __slots__ = ("declared", "owner")
    owner: Any

    def __init__(self, declared: tuple[str, ...]) -> None:
        self.declared = declared

    def __get__(self, instance: object, owner: type) -> dict[str, Any]:
        self.owner._field_types = self.owner.__annotations__
        return self.owner.__annotations__  # type: ignore[no-any-return]

    def annotate(self, format: int) -> dict[str, Any]:
        if format > 2:
            raise NotImplementedError
        types = {}
        for name, declared in zip(self.owner.__match_args__, self.declared):
            stem = declared.rstrip("?*")
            kind = _SCALARS.get(stem) or _classes[stem]
            types[name] = kind | None if declared[-1] == "?" else kind
            if declared[-1] == "*":
                types[name] = list.__class_getitem__(kind)
        return types


def _define(description: tuple[Any, ...], is_concrete: bool) -> Any:
    name, base, doc, fields, types, attributes, optional = description
    namespace = {"_fields": fields, "__match_args__": fields, "__module__": "ast", "__doc__": doc}
    if attributes is not None:
        namespace["_attributes"] = attributes
    for field in optional:
        namespace[field] = None
    field_types = _FieldTypes(types)
    if is_concrete:
        namespace["_field_types"] = field_types
        namespace["__annotate_func__"] = field_types.annotate
    cls = _classes[name] = field_types.owner = type(name, (_classes[base],), namespace)
    return cls


_system.set_full_name(AST, "ast.AST")
_classes["AST"] = AST
_abstract, _concrete = _syntax.node_classes()
for _description in _abstract:
    _define(_description, False)
# Each class with its fields and their declared types, in the order that numbers the kinds of node.
_kinds = [(_define(description, True), description[3], description[4]) for description in _concrete]
_load = _classes["Load"]()
globals().update(_classes)
del _abstract, _concrete, _description
