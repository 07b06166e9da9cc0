"""The parts of `_pickle` that run once for a class or a pickle, and those that only old protocols need."""

# ruff: noqa: B904 - CPython leaves the first error as the context, not the cause.
import copyreg
import sys
from _pickle import Pickler, PicklingError, Unpickler, UnpicklingError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, NoReturn

# The registries of extension codes, which `copyreg` keeps for this module.
registries: Any = copyreg


def follow(root: object, path: list[str]) -> object:
    for name in path:
        root = getattr(root, name)
    return root


def search_modules(target: object, path: list[str]) -> str:
    for name, module in list(sys.modules.items()):
        try:
            if name not in ("__main__", "__mp_main__") and module is not None and follow(module, path) is target:
                return name
        except AttributeError:
            continue
    return "__main__"


def import_module(name: str) -> object:
    __import__(name)
    return sys.modules[name]


def home_of(target: object, name: str) -> str:
    """The name of the module in which `name` leads to the target."""
    path = name.split(".")
    if "<locals>" in path:
        raise PicklingError(f"Can't pickle local object {target!r}")
    home = getattr(target, "__module__", None)
    if home is None:
        home = search_modules(target, path)
    try:
        found = follow(import_module(home), path)
    except (ImportError, ValueError, KeyError) as error:
        raise PicklingError(f"Can't pickle {target!r}: {error}")
    except AttributeError:
        raise PicklingError(f"Can't pickle {target!r}: it's not found as {home}.{name}")
    if found is not target:
        raise PicklingError(f"Can't pickle {target!r}: it's not the same object as {home}.{name}")
    return home


def renamed(home: str, name: str, to_old: bool) -> tuple[str, str]:
    """Translate between the names of Python 2 and those of today."""
    import _compat_pickle as tables

    names = tables.REVERSE_NAME_MAPPING if to_old else tables.NAME_MAPPING
    modules = tables.REVERSE_IMPORT_MAPPING if to_old else tables.IMPORT_MAPPING
    return names.get((home, name)) or (modules.get(home, home), name)


def identifier_line(name: str, kind: str, protocol: int) -> bytes:
    try:
        return name.encode("utf-8" if protocol == 3 else "ascii") + b"\n"
    except UnicodeEncodeError:
        raise PicklingError(f"can't pickle {kind} identifier {name!r} using pickle protocol {protocol}")


def extension_instruction(code: Any) -> bytes:
    number = int.__index__(code)
    if number.bit_length() > 63:
        raise OverflowError("Python int too large to convert to C long")
    if not 0 < number < 2**31:
        raise RuntimeError(f"extension code {number} is out of range")
    instruction, size = (b"\x82", 1) if number < 2**8 else (b"\x83", 2) if number < 2**16 else (b"\x84", 4)
    return instruction + number.to_bytes(size, "little")


def plan_global(target: Any, name: str | None, protocol: int, fix_imports: bool) -> tuple[object, ...]:
    """How to refer to an object by name. Bytes are instructions, None memoizes it, and anything else is pickled."""
    if name is None:
        name = getattr(target, "__qualname__", None) or target.__name__
    home = home_of(target, name)
    if protocol >= 2 and (home, name) in registries._extension_registry:
        return (extension_instruction(registries._extension_registry[home, name]),)
    if protocol >= 4:
        return home, name, b"\x93", None
    name, *attributes = name.split(".")
    if fix_imports:
        home, name = renamed(home, name, to_old=True)
    plan: tuple[object, ...] = (
        b"c" + identifier_line(home, "module", protocol) + identifier_line(name, "global", protocol),
    )
    opening, closing = (b"(", b"tR") if protocol < 2 else (b"", b"\x86R")
    for attribute in attributes:
        plan = (getattr, opening, *plan, attribute, closing)
    return *plan, None


def reduce_builtin(value: Any) -> tuple[object, tuple[object, ...]]:
    kind = type(value)
    if kind is type:
        return type, (value(),)
    if kind is set or kind is frozenset:
        return kind, (list(value),)
    if not value:
        return kind, ()
    if kind is bytearray:
        return kind, (bytes(value),)
    from _codecs import encode

    return encode, (value.decode("latin1"), "latin1")


def reduce_indirectly(value: Any, protocol: int) -> object:
    """For an object whose `__reduce_ex__` is not a plain method."""
    for name, arguments in ("__reduce_ex__", (protocol,)), ("__reduce__", ()):
        try:
            method = getattr(value, name)
        except AttributeError:
            continue
        return method(*arguments)
    raise PicklingError(f"Can't pickle {type(value).__qualname__} object")


def bind_constructor(cls: Any, positional: tuple[object, ...], named: dict[str, object]) -> object:
    from functools import partial

    return partial(cls.__new__, cls, *positional, **named)


def find_global(home: str, name: str, protocol: int, fix_imports: bool) -> object:
    sys.audit("pickle.find_class", home, name)
    if protocol < 3 and fix_imports:
        home, name = renamed(home, name, to_old=False)
    module = import_module(home)
    if protocol < 4 or "." not in name:
        return getattr(module, name)
    try:
        return follow(module, name.split("."))
    except AttributeError:
        raise AttributeError(f"Can't resolve path {name!r} on module {home!r}")


def find_extension(unpickler: Unpickler, code: int) -> object:
    if code <= 0:
        raise UnpicklingError("EXT specifies code <= 0")
    if code not in registries._extension_cache:
        if code not in registries._inverted_registry:
            raise ValueError(f"unregistered extension code {code}")
        key = registries._inverted_registry[code]
        if not isinstance(key, tuple) or len(key) != 2 or not all(isinstance(part, str) for part in key):
            raise ValueError(f"_inverted_registry[{code}] isn't a 2-tuple of strings")
        registries._extension_cache[code] = unpickler.find_class(*key)
    return registries._extension_cache[code]


def instantiate(cls: Any, arguments: tuple[object, ...]) -> object:
    is_bare = not arguments and isinstance(cls, type) and not hasattr(cls, "__getinitargs__")
    return cls.__new__(cls) if is_bare else cls(*arguments)


def construct(cls: Any, positional: tuple[object, ...], named: dict[str, object]) -> object:
    return cls.__new__(cls, *positional, **named)


def append_items(target: Any, items: list[object]) -> None:
    if hasattr(target, "extend"):
        target.extend(items)
    else:
        for item in items:
            target.append(item)


def restore_state(target: object, state: object) -> None:
    has_slots = isinstance(state, tuple) and len(state) == 2
    attributes, slots = state if isinstance(state, tuple) and has_slots else (state, {})
    if attributes is not None:
        if not isinstance(attributes, dict):
            raise UnpicklingError("state is not a dictionary")
        namespace = target.__dict__
        for name, value in list(dict.items(attributes)):
            namespace[sys.intern(name) if type(name) is str else name] = value
    if not isinstance(slots, dict):
        raise UnpicklingError("slot state is not a dictionary")
    for name, value in list(dict.items(slots)):
        setattr(target, name, value)


def read_only(buffer: Any) -> object:
    view = memoryview(buffer)
    return buffer if view.readonly else view.toreadonly()


def persistent_text(line: bytes) -> str:
    if not line.isascii():
        raise UnpicklingError("persistent IDs in protocol 0 must be ASCII strings")
    return line.decode()


def unquote(line: bytes) -> object:
    from _codecs import escape_decode

    if len(line) < 2 or line[0] != line[-1] or line[0] not in b"'\"":
        raise UnpicklingError("the STRING opcode argument must be quoted")
    return escape_decode(line[1:-1])[0]


def reject_instruction(code: int) -> NoReturn:
    shown = chr(code) if 32 <= code < 127 and chr(code) not in "'\\" else f"\\x{code:02x}"
    raise UnpicklingError(f"invalid load key, '{shown}'.")


class MemoProxy:
    """A view of the memo of a pickler or an unpickler."""

    __slots__ = ("_owner",)

    def __init__(self, owner: Any) -> None:
        self._owner = owner

    def clear(self) -> None:
        self._owner.memo = {}

    def copy(self) -> Any:
        return self._owner._copy_memo()

    def __reduce__(self) -> tuple[object, ...]:
        return dict, (self.copy(),)


def memo_entries(owner: object, memo: object) -> list[object]:
    """What is assigned to `memo`, as numbers and objects in turn."""
    kind = Pickler if isinstance(owner, Pickler) else Unpickler
    if isinstance(memo, MemoProxy) and isinstance(memo._owner, kind):
        memo = memo.copy()
    if not isinstance(memo, dict):
        raise TypeError(
            f"'memo' attribute must be a {kind.__name__}MemoProxy object or dict, not {type(memo).__name__}"
        )
    pairs = list(memo.values() if kind is Pickler else memo.items())
    if not all(isinstance(pair, tuple) and len(pair) == 2 for pair in pairs):
        raise TypeError("'memo' values must be 2-item tuples")
    return [part for pair in pairs for part in pair]
