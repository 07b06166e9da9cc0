"""What `natives.py` compares with CPython: which cases, and what of their outcomes. All the exceptions are here."""

import re
from typing import Any

# CPython runs outside any sandbox, so it is given only modules that reach no files, processes, signals or environment.
# That also leaves out clocks, the collector, the compiler's trees, and Krait's own modules.
MODULES = """
_bisect _blake2 _bz2 _codecs _collections _contextvars _csv _datetime _decimal _functools _hashlib _heapq _io _json _md5
_operator _pickle _queue _random _sha1 _sha2 _sha3 _sre _statistics _string _struct _thread _typing _weakref array
binascii builtins cmath contextvars csv hashlib itertools marshal math operator random time unicodedata zlib
"""

# Each is searched for in a case, which is a receiver, a name and operands between tabs.
LEFT_OUT = {
    "reaches outside": r"FileIO|\t(open|open_code|input|print|compile|__import__)(\t|$)|^__import__\('_thread'\)\t",
    "clocks": r"^__import__\('time'\)\t(?!gmtime|asctime|strftime)|\t(now|utcnow|today)(\t|$)",
    "addresses, seeds and sizes": r"\t(id|hash|__hash__|__sizeof__|__alloc__|buffer_info)(\t|$)|Random\.__new__",
    "private names": r"^[^\t]*\t=?_[a-zA-Z]|'_codecs'\)\t\w+_errors|\)\._(ref|GenericAlias)\.",
    "reference counts, and which strings are shared": r"\tgetweakref|'_pickle'\)\tdumps|'marshal'\)\tdumps",
    "bytecode and layouts": r"__code__|\t=?(tb_lasti|f_lasti|__(basic|item)size__|__(dict|weakref)offset__|__flags__)",
    "names and docstrings": r"\t=?(dir|vars|(f_)?globals|locals|__(dir|doc|dict|subclasses|builtins)__|f_builtins)\b",
    "finalisers run between statements": r"Dying",
}
# These depend on the size of the heap, of an object and of the stack.
UNCOMPARED_ERRORS = (MemoryError, RecursionError)
# For those, and for a case in which a container was sabotaged, since the result then shows the order of callbacks.
UNCOMPARED = "uncompared"

SHOWN_BY_REPR = "NoneType bool str bytes bytearray range Decimal date time datetime timedelta array"
MOST_ITEMS = 3000
_TAKES_C_STRINGS = re.compile(r"_(en|de)code\t|\t(fromhex|__getformat__|__format__|tobytes)\t")
_left_out = re.compile("|".join(LEFT_OUT.values()))


def is_compared(case: str) -> bool:
    return not _left_out.search(case) and set(re.findall(r"__import__\('(\w+)'\)", case)) <= set(MODULES.split())


def excuse(case: str, ours: str, theirs: str) -> str:
    """Why two outcomes may differ, if they may."""
    receiver, _, *sources = case.split("\t")
    are_refusals = ours.startswith("raises") and theirs.startswith("raises")
    if are_refusals and "raises TypeError" in (ours, theirs) and len(sources) + (".__new__(" in receiver) > 1:
        return "which of several wrong operands is refused"
    if (
        theirs in ("raises ValueError", "raises UnicodeEncodeError")
        and {r"'a\0'", r"'\ud800'"} & set(sources)
        and _TAKES_C_STRINGS.search(case)
    ):
        return "a name or an option cannot be a C string"
    if re.match(r"(derived|treacherous)\((str|bytes)", receiver) and re.sub(r"b?'ab?c?'", "object", ours) == re.sub(
        r"b?'ab?c?'", "object", theirs
    ):
        return "whether an unchanged instance of a subclass is copied"
    return ""


def shown(value: Any, depth: int = 4) -> str:
    """Plain data in full, and nothing of any other object."""
    name = type(value).__name__
    if name == "int":
        return f"{value.bit_length()} bits" if value.bit_length() > MOST_ITEMS else str(value)
    if name in ("float", "complex"):
        # The last digits of transcendental functions are the platform's.
        return f"{name} {value:.13}"
    is_container = name in ("tuple", "list", "deque", "set", "frozenset", "dict", "OrderedDict")
    if (is_container or name in ("str", "bytes", "bytearray", "array")) and len(value) > MOST_ITEMS:
        return f"{name} of {len(value)}"
    if name in SHOWN_BY_REPR.split():
        return re.sub(r" at 0[xX]\w+|[^'\"]*(?=/stress/)", "", ascii(value))
    if not is_container or not depth:
        return "object"
    items = [shown(each, depth - 1) for each in (value.items() if name.lower().endswith("dict") else value)]
    return f"{name}({', '.join(sorted(items) if name.endswith('set') else items)})"


def shown_error(error: BaseException) -> str:
    return UNCOMPARED if isinstance(error, UNCOMPARED_ERRORS) else f"raises {type(error).__name__}"
