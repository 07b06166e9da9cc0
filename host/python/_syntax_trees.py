"""`compile` when a syntax tree goes in or comes out."""

import _ast
import _syntax

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def _layout(cls: Any, fields: tuple[str, ...]) -> object:
    if cls is _ast.Load:
        return _ast._load
    return (cls, *fields, *cls._attributes) if fields or cls._attributes else object.__new__(cls)


_LAYOUTS = tuple(_layout(cls, fields) for cls, fields, _ in _ast._kinds)


def compile(source: Any, options: tuple[str, str, int, int, int]) -> object:
    if isinstance(source, list):
        raise TypeError("compile() arg 1 must be a string, bytes or AST object")
    return _syntax.build_tree(*_syntax.run_compiler(source, *options), _LAYOUTS)
