"""Decoding, comparing and rebuilding code objects. The format is in host/compiler/bytecode/format.ts."""

import _runtime

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from types import CodeType
    from typing import Any

    type Operands = list[tuple[str, str, Any]]

OPCODE_NAMES: list[str] = _runtime.OPCODE_NAMES.split()
# For each generic opcode, the name and kind of each operand.
OPERANDS = [
    [tuple(operand.split(":")) for operand in operands.split(",") if operand]
    for operands in _runtime.OPERAND_NAMES.split(" ")
]
_FIELDS = (
    "co_argcount co_posonlyargcount co_kwonlyargcount registers co_flags co_code co_consts local_names local_kinds "
    "co_filename co_name co_qualname co_firstlineno co_linetable co_exceptiontable"
).split()
_KINDS = {"co_varnames": 0x20, "co_cellvars": 0x40, "co_freevars": 0x80}
_HIDDEN_CODE = 0x40000000


def fields(code: CodeType) -> dict[str, Any]:
    return dict(zip(_FIELDS, _runtime.code_fields(code), strict=True))


def numbers(table: bytes) -> Iterator[int]:
    number = shift = 0
    for byte in table:
        number |= (byte & 0x7F) << shift
        shift += 7
        if byte < 0x80:
            yield number
            number = shift = 0


def _encode(values: list[int]) -> bytes:
    table = bytearray()
    for value in values:
        while value >= 0x80:
            table.append(value & 0x7F | 0x80)
            value >>= 7
        table.append(value)
    return bytes(table)


def decode(code: CodeType) -> Iterator[tuple[int, bool, Operands]]:
    """Each instruction's opcode, whether it is a safe point, and its operands as name, kind and value."""
    stream = numbers(code.co_code)
    for header in stream:
        operands: Operands = []
        for name, kind in OPERANDS[header >> 1]:
            value: Any = next(stream)
            if kind in ("sources", "destinations"):
                value = [next(stream) for _ in range(value)]
            operands.append((name, kind, value))
        yield header >> 1, bool(header & 1), operands


def offset_of(index: int) -> int:
    """Where Python sees an instruction. Offset 0 stands for entering the code."""
    return index * 2 + 2


def _name_indexes(code: CodeType) -> list[int]:
    used = (value for _, _, operands in decode(code) for _, kind, value in operands if kind == "name")
    return list(dict.fromkeys(used))


def names(code: CodeType) -> tuple[str, ...]:
    intrinsics = {operands[1][2] for opcode, _, operands in decode(code) if OPCODE_NAMES[opcode] == "LoadIntrinsic"}
    return tuple(code.co_consts[index] for index in _name_indexes(code) if index not in intrinsics)


def lines(code: CodeType) -> Iterator[tuple[int, int, int | None]]:
    ranges: list[tuple[int, int, int | None]] = []
    for index, (line, *_) in enumerate(code.co_positions()):
        start = ranges.pop()[0] if ranges and ranges[-1][2] == line else index * 2
        ranges.append((start, index * 2 + 2, line))
    return iter(ranges)


def branches(code: CodeType) -> Iterator[tuple[int, int, int]]:
    return iter(
        [
            (offset_of(index), offset_of(index + 1), offset_of(value))
            for index, (opcode, _, operands) in enumerate(decode(code))
            for _, kind, value in operands
            if kind == "target" and OPCODE_NAMES[opcode] not in ("Jump", "Loop")
        ]
    )


def old_line_table(code: CodeType) -> bytes:
    import _warnings

    _warnings.warn("co_lnotab is deprecated, use co_lines instead.", DeprecationWarning, stacklevel=1)
    table = bytearray()
    last_offset, last_line = 0, code.co_firstlineno
    for offset, _, line in lines(code):
        while line is not None and line != last_line:
            advance = min(offset - last_offset, 255)
            change = max(min(line - last_line, 127), -128) if last_offset + advance == offset else 0
            table += bytes((advance, change & 0xFF))
            last_offset += advance
            last_line += change
    return bytes(table)


def _identity(constant: Any) -> object:
    """Keeps apart constants that are equal but behave differently, as 0, 0.0 and -0.0 do."""
    if type(constant) in (tuple, frozenset):
        return type(constant)(map(_identity, constant))
    return type(constant), repr(constant) if type(constant) in (float, complex) else constant


def are_equal(left: CodeType, right: CodeType) -> bool:
    def essence(code: CodeType) -> dict[str, Any]:
        return fields(code) | {"co_filename": None, "co_qualname": None, "co_consts": _identity(code.co_consts)}

    return essence(left) == essence(right)


def _check(name: str, value: object, kind: type, function: str) -> None:
    if not isinstance(value, kind):
        raise TypeError(f"{function}() argument '{name}' must be {kind.__name__}, not {type(value).__name__}")
    if isinstance(value, int) and value < 0:
        raise ValueError(f"{name} must be a positive integer")


def _lay_out_locals(groups: dict[str, tuple[str, ...]]) -> tuple[tuple[str, ...], bytes]:
    kinds = dict.fromkeys(groups["co_varnames"], _KINDS["co_varnames"])
    for name in groups["co_cellvars"]:
        kinds[name] = kinds.get(name, 0) | _KINDS["co_cellvars"]
    free = groups["co_freevars"]
    return (*kinds, *free), bytes([*kinds.values()] + [_KINDS["co_freevars"]] * len(free))


def _shift_temporaries(code: CodeType, first: int, change: int) -> tuple[bytes, bytes]:
    """The bytecode and exception table with the registers from `first` up moved by `change`."""

    def moved(register: int) -> int:
        return register + change if register >= first else register

    def operand(kind: str, value: int) -> int:
        if kind in ("source", "optional", "sources"):
            return value if value & 2 else moved(value >> 2) << 2 | value & 1
        if kind == "result":
            return value and moved(value - 1) + 1
        return moved(value) if kind in ("destination", "destinations", "register", "pair") else value

    words = []
    for opcode, is_safe_point, operands in decode(code):
        words.append(opcode << 1 | is_safe_point)
        for _, kind, value in operands:
            words += (
                [len(value), *(operand(kind, each) for each in value)]
                if type(value) is list
                else [operand(kind, value)]
            )
    handlers = [
        moved(value) if index % 4 == 3 else value for index, value in enumerate(numbers(code.co_exceptiontable))
    ]
    return _encode(words), _encode(handlers)


def _replace_locals(code: CodeType, stored: dict[str, Any], changes: dict[str, Any]) -> None:
    groups = {group: changes.get(group, getattr(code, group)) for group in _KINDS}
    if all(len(groups[group]) == len(getattr(code, group)) for group in _KINDS):
        renamed = list(stored["local_names"])
        for group, bit in _KINDS.items():
            new_names = dict(zip(getattr(code, group), groups[group], strict=True))
            for index, name in enumerate(stored["local_names"]):
                if stored["local_kinds"][index] & bit and new_names[name] != name:
                    renamed[index] = new_names[name]
        stored["local_names"] = tuple(renamed)
        return
    old_count = len(stored["local_names"])
    stored["local_names"], stored["local_kinds"] = _lay_out_locals(groups)
    change = len(stored["local_names"]) - old_count
    stored["registers"] += change
    if "co_code" not in changes:
        stored["co_code"], stored["co_exceptiontable"] = _shift_temporaries(code, old_count, change)


def replace(code: CodeType, /, *arguments: object, **changes: Any) -> CodeType:
    if arguments:
        raise TypeError("replace() takes no positional arguments")
    stored = fields(code)
    hidden = stored["co_flags"] & _HIDDEN_CODE
    for name, value in changes.items():
        if not name.startswith("co_") or name not in (*_FIELDS, *_KINDS, "co_names", "co_nlocals", "co_stacksize"):
            raise TypeError(f"replace() got an unexpected keyword argument '{name}'")
        _check(name, value, type(getattr(code, name)), "replace")
        if name in stored:
            stored[name] = value
    if len(changes.get("co_varnames", code.co_varnames)) != changes.get("co_nlocals", code.co_nlocals):
        raise ValueError("code: co_nlocals != len(co_varnames)")
    if changes.keys() & _KINDS.keys():
        _replace_locals(code, stored, changes)
    if "co_stacksize" in changes:
        stored["registers"] = len(stored["local_names"]) + changes["co_stacksize"]
    if "co_names" in changes:
        # Names are kept among the constants.
        new_names = dict(zip(names(code), changes["co_names"], strict=False))
        used = set(_name_indexes(code))
        stored["co_consts"] = tuple(
            new_names.get(value, value) if index in used else value for index, value in enumerate(stored["co_consts"])
        )
    stored["co_flags"] = stored["co_flags"] & ~_HIDDEN_CODE | hidden
    return _runtime.make_code(tuple(stored.values()))  # type: ignore[no-any-return]


def construct(*arguments: Any) -> CodeType:
    order = (
        "co_argcount co_posonlyargcount co_kwonlyargcount co_nlocals co_stacksize co_flags co_code co_consts co_names "
        "co_varnames co_filename co_name co_qualname co_firstlineno co_linetable co_exceptiontable co_freevars "
        "co_cellvars"
    ).split()
    if not 16 <= len(arguments) <= 18:
        bound = "least 16" if len(arguments) < 16 else "most 18"
        raise TypeError(f"code expected at {bound} arguments, got {len(arguments)}")
    given = {"co_freevars": (), "co_cellvars": ()} | dict(zip(order, arguments, strict=False))
    for name, value in given.items():
        _check(name, value, type(getattr(construct.__code__, name)), "code")
    if len(given["co_varnames"]) != given["co_nlocals"]:
        raise ValueError("code: co_nlocals != len(co_varnames)")
    given["local_names"], given["local_kinds"] = _lay_out_locals(given)
    given["registers"] = len(given["local_names"]) + given["co_stacksize"]
    given["co_flags"] &= ~_HIDDEN_CODE
    return _runtime.make_code(tuple(given[name] for name in _FIELDS))  # type: ignore[no-any-return]
