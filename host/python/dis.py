"""Show Krait's register bytecode.

A local is shown by its name and a temporary as %0, %1 and so on, with ! where an instruction consumes it. With
`adaptive=True`, an instruction that has specialised itself is shown in its present form.
"""

import sys
import types
from collections import namedtuple
from opcode import *  # noqa: F403
from opcode import __all__ as _opcode_names
from opcode import cmp_op, opname

import _code
import _runtime

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any, TextIO

__all__ = [
    *("Bytecode", "Instruction", "code_info", "dis", "disassemble", "disco", "distb"),
    *("findlinestarts", "get_instructions", "show_code"),
    *_opcode_names,
]

COMPILER_FLAG_NAMES = {
    0x1: "OPTIMIZED",
    0x2: "NEWLOCALS",
    0x4: "VARARGS",
    0x8: "VARKEYWORDS",
    0x10: "NESTED",
    0x20: "GENERATOR",
    0x40: "NOFREE",
    0x80: "COROUTINE",
    0x100: "ITERABLE_COROUTINE",
    0x200: "ASYNC_GENERATOR",
    0x4000000: "HAS_DOCSTRING",
    0x8000000: "METHOD",
}
_BINARY = ("+", "-", "*", "/", "//", "%", "**", "<<", ">>", "&", "|", "^", "@")
_OPERATORS = {"Binary": (*_BINARY, *(f"{symbol}=" for symbol in _BINARY)), "Unary": ("-", "+", "~")}
# `inspect.getclosurevars` and others find the names that a function reads by CPython's words for these.
_FAMILIAR = {"LoadGlobal": "LOAD_GLOBAL"} | dict.fromkeys(
    ("LoadAttribute", "LoadMethod", "LoadSuperMethod"), "LOAD_ATTR"
)

Positions = namedtuple("Positions", "lineno end_lineno col_offset end_col_offset", defaults=(None, None, None, None))
Instruction = namedtuple(
    "Instruction", "opname opcode baseopname argval argrepr offset starts_line line_number is_jump_target positions"
)
Instruction.__doc__ = (
    """One instruction. `argval` is the name that it uses, or else maps each operand to its stored number."""
)


def _code_of(subject: Any) -> types.CodeType:
    subject = getattr(subject, "__func__", subject)
    for attribute in ("__code__", "gi_code", "ag_code", "cr_code"):
        subject = getattr(subject, attribute, subject)
    if isinstance(subject, str):
        try:
            subject = compile(subject, "<dis>", "eval")
        except SyntaxError:
            subject = compile(subject, "<dis>", "exec")
    if not isinstance(subject, types.CodeType):
        raise TypeError(f"don't know how to disassemble {type(subject).__name__} objects")
    return subject


class _OperandFormatter:
    def __init__(self, code: types.CodeType) -> None:
        self.constants = code.co_consts
        self.locals: tuple[str, ...] = _code.fields(code)["local_names"]

    def register(self, index: int) -> str:
        return self.locals[index] if index < len(self.locals) else f"%{index - len(self.locals)}"

    def source(self, value: int) -> str:
        if value & 2:
            return "" if value & 1 else repr(self.constants[value >> 2])
        return self.register(value >> 2) + "!" * (value & 1)

    def operand(self, instruction: str, name: str, kind: str, value: Any) -> str:
        match kind:
            case "source" | "optional":
                return self.source(value)
            case "sources":
                return f"({', '.join(map(self.source, value))})"
            case "destinations":
                return f"({', '.join(map(self.register, value))})"
            case "result":
                return self.register(value - 1) if value else "_"
            case "keywords":
                return repr(self.constants[value - 1]) if value else ""
            case "name" | "code":
                return str(self.constants[value])
            case "target":
                return f"to {_code.offset_of(value)}"
            case "integer":
                return _OPERATORS.get(instruction, cmp_op)[value] if name == "operator" else f"{name}={value}"
            case _:
                return self.register(value)


def _handlers(code: types.CodeType) -> list[tuple[int, ...]]:
    table = list(_code.numbers(code.co_exceptiontable))
    return [tuple(table[index : index + 4]) for index in range(0, len(table), 4)]


def get_instructions(x: Any, *, first_line: int | None = None, adaptive: bool = False) -> Iterator[Instruction]:
    """Iterate over the instructions of a function, a code object or source text."""
    code = _code_of(x)
    formatter = _OperandFormatter(code)
    decoded = list(_code.decode(code))
    current = _runtime.current_opcodes(code) if adaptive else None
    targets = {value for _, _, operands in decoded for _, kind, value in operands if kind == "target"}
    targets.update(handler[2] for handler in _handlers(code))
    shift = 0 if first_line is None else first_line - code.co_firstlineno
    positions = iter(code.co_positions())
    entry = Positions(*next(positions, ()))
    previous_line = entry.lineno and entry.lineno + shift
    # Debuggers look for this name, to find where the body starts.
    yield Instruction("RESUME", -1, "RESUME", {}, "", 0, True, previous_line, False, entry)
    for index, (base, _, operands) in enumerate(decoded):
        position = Positions(*next(positions, ()))
        line = position.lineno and position.lineno + shift
        opcode = current[index] if current else base
        shown = (formatter.operand(opname[base], *operand) for operand in operands)
        stored = {name: value for name, _, value in operands}
        argval = formatter.constants[stored["name"]] if "name" in stored else stored
        yield Instruction(
            *(_FAMILIAR.get(opname[opcode], opname[opcode]), opcode, opname[base], argval),
            *(
                ", ".join(filter(None, shown)),
                _code.offset_of(index),
                line != previous_line,
                line,
                index in targets,
                position,
            ),
        )
        previous_line = line


def findlinestarts(code: types.CodeType) -> Iterator[tuple[int, int | None]]:
    """Iterate over the offsets at which a line starts, with that line."""
    for start, _, line in code.co_lines():
        yield start, line


class Bytecode:
    """The instructions of a function, a code object or source text."""

    def __init__(
        self, x: Any, *, first_line: int | None = None, current_offset: int | None = None, adaptive: bool = False
    ) -> None:
        self.codeobj = _code_of(x)
        self.first_line = self.codeobj.co_firstlineno if first_line is None else first_line
        self.current_offset = current_offset
        self.adaptive = adaptive

    @classmethod
    def from_traceback(cls, tb: types.TracebackType, *, adaptive: bool = False) -> Bytecode:
        while tb.tb_next:
            tb = tb.tb_next
        return cls(tb.tb_frame.f_code, current_offset=tb.tb_lasti, adaptive=adaptive)

    def __iter__(self) -> Iterator[Instruction]:
        return get_instructions(self.codeobj, first_line=self.first_line, adaptive=self.adaptive)

    def info(self) -> str:
        return code_info(self.codeobj)

    def dis(self) -> str:
        rows = []
        for each in self:
            line = (each.line_number or "--") if each.starts_line else ""
            mark = "-->" if each.offset == self.current_offset else ">>" if each.is_jump_target else ""
            rows.append(f"{line:>4} {mark:>3} {each.offset:>4}  {each.opname:<25} {each.argrepr}".rstrip())
        register = _OperandFormatter(self.codeobj).register
        if handlers := _handlers(self.codeobj):
            rows.append("ExceptionTable:")
            for *places, at in handlers:
                start, end, to = map(_code.offset_of, places)
                rows.append(f"  {start} to {end - 2} -> {to} in {register(at)}")
        return "".join(f"{row}\n" for row in rows)


def disassemble(co: Any, lasti: int = -1, *, file: TextIO | None = None, adaptive: bool = False) -> None:
    """Print one code object's instructions, with an arrow at the offset `lasti`."""
    print(Bytecode(co, current_offset=lasti, adaptive=adaptive).dis(), end="", file=file)


disco = disassemble


def distb(tb: types.TracebackType | None = None, *, file: TextIO | None = None, adaptive: bool = False) -> None:
    """Print the code in which an exception was raised: by default, the last one that nothing caught."""
    tb = tb or getattr(getattr(sys, "last_exc", None), "__traceback__", None)
    if tb is None:
        raise RuntimeError("no last traceback to disassemble")
    print(Bytecode.from_traceback(tb, adaptive=adaptive).dis(), end="", file=file)


def dis(x: Any = None, *, file: TextIO | None = None, depth: int | None = None, adaptive: bool = False) -> None:
    """Print the instructions of a module, class, function, generator, code object or source text."""
    if x is None:
        return distb(file=file, adaptive=adaptive)
    if isinstance(x, (type, types.ModuleType)):
        kinds = (types.FunctionType, types.MethodType, types.CodeType, classmethod, staticmethod, type)
        for name, member in sorted(vars(x).items()):
            if isinstance(member, kinds):
                print(f"Disassembly of {name}:", file=file)
                dis(member, file=file, depth=depth, adaptive=adaptive)
                print(file=file)
        return None
    code = _code_of(x)
    disassemble(code, file=file, adaptive=adaptive)
    for inner in code.co_consts if depth != 0 else ():
        if isinstance(inner, types.CodeType):
            print(f"\nDisassembly of {inner!r}:", file=file)
            dis(inner, file=file, depth=depth and depth - 1, adaptive=adaptive)
    return None


def pretty_flags(flags: int) -> str:
    bits = (1 << position for position in range(flags.bit_length()))
    return ", ".join(COMPILER_FLAG_NAMES.get(bit, hex(bit)) for bit in bits if flags & bit) or "0x0"


def code_info(x: Any) -> str:
    """Describe a code object's counts, flags, constants and variables."""
    code = _code_of(x)
    facts = {
        "Name": code.co_name,
        "Filename": code.co_filename,
        "Argument count": code.co_argcount,
        "Positional-only arguments": code.co_posonlyargcount,
        "Kw-only arguments": code.co_kwonlyargcount,
        "Number of locals": code.co_nlocals,
        "Temporaries": code.co_stacksize,
        "Flags": pretty_flags(code.co_flags),
    }
    rows = [f"{title + ':':<18} {value}" for title, value in facts.items()]
    lists = {
        "Constants": tuple(map(repr, code.co_consts)),
        "Variable names": code.co_varnames,
        "Free variables": code.co_freevars,
        "Cell variables": code.co_cellvars,
    }
    for title, items in lists.items():
        if items:
            rows += [f"{title}:", *(f"{index:4}: {item}" for index, item in enumerate(items))]
    return "\n".join(rows)


def show_code(co: Any, *, file: TextIO | None = None) -> None:
    """Print `code_info`."""
    print(code_info(co), file=file)


if __name__ == "__main__":
    with open(sys.argv[1], "rb") if sys.argv[1:] else sys.stdin.buffer as _source:
        dis(compile(_source.read(), _source.name, "exec"))
