"""What importlib needs of the interpreter."""

import _thread
import marshal
import sys

# The native part of this module.
from _imp import _download, _find_library_file, source_hash  # type: ignore[attr-defined]
from _imp import _library_code as _code_at_hand  # type: ignore[attr-defined]
from _imp import exec_builtin as _exec_builtin

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import CodeType, ModuleType

_ALIASES = {
    "_frozen_importlib": "importlib._bootstrap",
    "_frozen_importlib_external": "importlib._bootstrap_external",
    "os.path": "posixpath",
}
# As in CPython, a file of the user's cannot hide one of these.
_FROZEN = (
    *_ALIASES,
    *("__hello__", "__phello__", "__phello__.spam", "_collections_abc", "_sitebuiltins", "abc", "codecs"),
    *("genericpath", "importlib.machinery", "importlib.util", "io", "ntpath", "os", "posixpath", "runpy", "site"),
    *("stat", "zipimport"),
)
_frozen: tuple[str, ...] = _FROZEN

check_hash_based_pycs = "default"
# It changes with the bytecode, and its top bit keeps it apart from every number of CPython's.
pyc_magic_number_token = 0x0A0D8000 | int.from_bytes(
    source_hash(0, marshal.dumps(_code_at_hand("importlib/_bootstrap.py"), 2))[:2]
)

_lock = _thread.RLock()
acquire_lock = _lock.acquire
lock_held = _lock.locked


def _await_download(file: str) -> None:
    """In a browser the library comes in parts."""
    try:
        while ticket := _download(file, False):
            sys.modules["_waiting"].wait_for(ticket)
        return
    except BlockingIOError:
        reason = "a synchronous call cannot wait for it"
    except RuntimeError as error:
        reason = str(error)
    name = file.removeprefix("built-in/").removesuffix(".py").removesuffix("/__init__").replace("/", ".")
    raise ImportError(f"{name!r} has not been downloaded, and {reason}: name it in the option `preload`", name=name)


def _library_code(file: str, /) -> CodeType:
    _await_download(file)
    return _code_at_hand(file)  # type: ignore[no-any-return]


def exec_builtin(module: ModuleType, /) -> int:
    """Run the part of a built-in module that is written in Python."""
    _await_download(f"built-in/{getattr(module, '__name__', '')}.py")
    return _exec_builtin(module)


def release_lock() -> None:
    if not _lock.locked():
        raise RuntimeError("not holding the import lock")
    _lock.release()


def is_builtin(name: str, /) -> int:
    return -1 if name in ("sys", "builtins") else int(name in sys.builtin_module_names)


def extension_suffixes() -> list[str]:
    return []


def _override_frozen_modules_for_tests(override: int, /) -> None:
    """Below zero, only the import system itself stays frozen."""
    global _frozen
    _frozen = _FROZEN if override >= 0 else ("_frozen_importlib", "_frozen_importlib_external", "zipimport")


def _frozen_module_names() -> list[str]:
    return list(_frozen)


def is_frozen(name: str, /) -> bool:
    return name in _frozen


def _frozen_file(name: str) -> str:
    file = _find_library_file(_ALIASES.get(name, name).replace(".", "/")) if name in _frozen else None
    if file is None:
        raise ImportError(f"No such frozen object named {name!r}", name=name)
    return file


def is_frozen_package(name: str, /) -> bool:
    return _frozen_file(name).endswith("/__init__.py")


def find_frozen(name: str, /, *, withdata: bool = False) -> tuple[memoryview | None, bool, str] | None:
    if name not in _frozen:
        return None
    data = memoryview(marshal.dumps(get_frozen_object(name))) if withdata else None
    return data, is_frozen_package(name), _ALIASES.get(name, name)


def _import_os_first() -> None:
    """`genericpath` and `os` import each other, which works only if `os` goes first, as it does in CPython's `site`."""
    import sys

    del sys.modules["genericpath"]
    __import__("os")


def get_frozen_object(name: str, data: bytes | None = None, /) -> CodeType:
    if name == "genericpath" and "os" not in sys.modules:
        return _import_os_first.__code__
    return _library_code(_frozen_file(name)) if data is None else marshal.loads(data)
