"""What the playground asks of a program's interpreter. It runs in a namespace of its own."""

import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_program = vars(sys.modules["__main__"])
_HEAP_TYPE = 1 << 9
_inspected: list[object] = []


def _functions() -> dict[str, Any]:
    values = list(_program.values())
    values += [member for each in values if isinstance(each, type) for member in vars(each).values()]
    found = {}
    for value in values:
        if type(value).__name__ in ("staticmethod", "classmethod", "_lru_cache_wrapper"):
            value = value.__wrapped__
        elif type(value) is property:
            value = value.fget
        if type(value) is type(_functions) and value.__code__.co_filename == "main.py":
            found[value.__qualname__] = value
    return found


def listing(name: str) -> dict[str, object]:
    import dis

    functions = _functions()
    chosen = name if name in functions else next(iter(functions), None)
    instructions = [
        {
            "line": each.line_number if each.starts_line else None,
            "offset": each.offset,
            # `dis` gives a few instructions that have not specialised the names that they have in CPython.
            "name": each.baseopname if each.opname.isupper() else each.opname,
            "baseName": each.baseopname,
            "operands": each.argrepr,
            "isTarget": each.is_jump_target,
        }
        for each in (dis.get_instructions(functions[chosen], adaptive=True) if chosen else ())
    ]
    names = [each for each in _program if isinstance(each, str) and not each.startswith("__")]
    return {"functions": list(functions), "names": names, "chosen": chosen, "instructions": instructions}


def _size_of(value: Any, native: type) -> int:
    """That of the struct, and of the items that follow it."""
    from _checkpoint import _struct_of

    if native is str:
        widest = ord(max(str.__iter__(value), default="a"))
        return 24 + str.__len__(value) * (1 if widest < 0x100 else 2 if widest < 0x10000 else 4)
    if native is bytes:
        return 24 + bytes.__len__(value)
    if native is tuple:
        return 16 + 8 * tuple.__len__(value)
    if native is int:
        return 12 + (int.bit_length(value) + 31) // 32 * 4
    return 8 + len(_struct_of(value))


def describe(expression: str) -> dict[str, object]:
    """The object stays alive until `release`, so that the host can read its bytes."""
    import reprlib

    _inspected[:] = [value := eval(expression, _program)]
    native = next(each for each in type(value).__mro__ if not each.__flags__ & _HEAP_TYPE)
    return {
        "value": hex(id(value)),
        "text": reprlib.repr(value),
        "type": type(value).__name__,
        "nativeType": native.__name__,
        "size": _size_of(value, native),
    }


TOOLS = {"listing": listing, "describe": describe, "release": _inspected.clear}
