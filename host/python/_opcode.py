"""Questions about Krait's instructions, by number."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

# These speak of CPython's own specialised instructions.
ENABLE_SPECIALIZATION = ENABLE_SPECIALIZATION_FT = 0


def _test(group: str) -> Callable[[int], bool]:
    def is_in_group(opcode: int) -> bool:
        import opcode as tables

        return opcode in getattr(tables, group)

    return is_in_group


has_arg = _test("hasarg")
has_const = _test("hasconst")
has_free = _test("hasfree")
has_jump = _test("hasjump")
has_local = _test("haslocal")
has_name = _test("hasname")


def is_valid(opcode: int) -> bool:
    from _code import OPCODE_NAMES

    return 0 <= opcode < len(OPCODE_NAMES)
