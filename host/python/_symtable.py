"""The compiler's scopes, for the `symtable` module. The numbers are those of host/compiler/scopes/scope.ts."""

import _syntax
from _sealed import require_str

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

DEF_GLOBAL = 1
DEF_LOCAL = 2
DEF_PARAM = 4
DEF_NONLOCAL = 8
USE = 0x10
DEF_FREE_CLASS = 0x40
DEF_IMPORT = 0x80
DEF_ANNOT = 0x100
DEF_COMP_ITER = 0x200
DEF_TYPE_PARAM = 0x400
DEF_COMP_CELL = 0x800
DEF_BOUND = DEF_LOCAL | DEF_PARAM | DEF_IMPORT
SCOPE_OFF = 12
SCOPE_MASK = 15
LOCAL, GLOBAL_EXPLICIT, GLOBAL_IMPLICIT, FREE, CELL = range(1, 6)
TYPE_FUNCTION, TYPE_CLASS, TYPE_MODULE, TYPE_ANNOTATION = range(4)
TYPE_TYPE_ALIAS, TYPE_TYPE_PARAMETERS, TYPE_TYPE_VARIABLE = range(4, 7)

_ONLY_SCOPES = 1 << 30


class _Entry:
    __slots__ = ("children", "id", "lineno", "name", "nested", "symbols", "type", "varnames")

    def __init__(self, description: tuple[Any, ...]) -> None:
        self.name, self.type, self.lineno, nested, parameters, symbols, children = description
        self.id = id(self)
        self.nested = int(nested)
        self.varnames = list(parameters)
        self.symbols = dict(symbols)
        self.children = [_Entry(child) for child in children]

    def __repr__(self) -> str:
        return f"<symtable entry {self.name}({self.id}), line {self.lineno}>"


def symtable(source: str | bytes, filename: str | bytes, mode: str, /) -> _Entry:
    """Return the outermost scope of the source."""
    require_str("symtable", "mode", mode)
    if not isinstance(source, (str, bytes, bytearray, memoryview)):
        raise TypeError("symtable() arg 1 must be a string or bytes object")
    if mode not in ("exec", "eval", "single"):
        raise ValueError("symtable() arg 3 must be 'exec' or 'eval' or 'single'")
    return _Entry(_syntax.run_compiler(source, filename, mode, _ONLY_SCOPES, 0, -1))
