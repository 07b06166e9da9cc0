"""The names and numbers of Krait's instructions, which are not CPython's."""

from _code import OPCODE_NAMES, OPERANDS

__all__ = ["cmp_op", "hasarg", "hasconst", "hasexc", "hasfree", "hasjabs", "hasjrel", "hasjump"]
__all__ += ["haslocal", "hasname", "opmap", "opname"]


def _having(*kinds: str) -> list[int]:
    return [number for number, operands in enumerate(OPERANDS) if any(kind in kinds for _, kind in operands)]


cmp_op = ("<", "<=", "==", "!=", ">", ">=")
opname = list(OPCODE_NAMES)
opmap = {name: number for number, name in enumerate(opname[: len(OPERANDS)])}
hasarg = [number for number, operands in enumerate(OPERANDS) if operands]
hasconst = _having("source", "optional", "sources", "code", "keywords")
haslocal = _having("source", "optional", "sources", "destination", "destinations", "result", "register")
hasfree = [number for name, number in opmap.items() if name.endswith("Cell")]
hasjump = _having("target")
hasjabs = list(hasjump)
hasjrel: list[int] = []
hasexc: list[int] = []
hasname = _having("name")
