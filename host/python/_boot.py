"""The end of the boot. It runs once, in the build, and what it imports is in every interpreter from the start."""

import _imp
import builtins
import sys

import _sys
import _system

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# Those of the core's helpers that must work when importing does not, and what nearly every program uses.
_PRELOADED = (
    *("_intrinsics", "_importing", "_errors", "_waiting", "encodings", "encodings.utf_8", "io", "os", "linecache"),
    "_main",
)
# Built-in modules that much of the library needs, and that are slow to set up.
_PRELOADED_BUILT_INS = ("_ast", "_code", "_embedding", "_failures", "_generic_alias", "_templates", "_typing")


def _install_importlib() -> None:
    machinery: Any = type(sys)("_frozen_importlib")
    sys.modules[machinery.__name__] = machinery
    exec(_imp.get_frozen_object(machinery.__name__), vars(machinery))
    machinery.__origname__ = "importlib._bootstrap"
    # Only modules that are loaded by now get a spec, and `_install` imports this one too late for what it imports.
    __import__("_warnings")
    machinery._install(sys, _imp)
    _system.use_importlib(machinery)
    machinery._install_external_importers()

    import _library

    sys.path_hooks[:] = [_library.LibraryFinder, *sys.path_hooks, _library.find_in_zip]


def _add_site_builtins() -> None:
    import _sitebuiltins

    vars(builtins).update(
        exit=_sitebuiltins.Quitter("exit", "Ctrl-D (i.e. EOF)"),
        quit=_sitebuiltins.Quitter("quit", "Ctrl-D (i.e. EOF)"),
        help=_sitebuiltins._Helper(),
        copyright=_sitebuiltins._Printer("copyright", sys.copyright),
        credits=_sitebuiltins._Printer("credits", "Krait's standard library is the work of CPython's contributors."),
        license=_sitebuiltins._Printer("license", "Krait has the MIT licence.", ["LICENSE.txt"], sys.path[:1]),
    )


def boot() -> None:
    _sys.add_data()
    _install_importlib()
    main = sys.modules["__main__"] = type(sys)("__main__")
    vars(main).update(__loader__=sys.__loader__, __builtins__=builtins)
    for name in _PRELOADED + _PRELOADED_BUILT_INS:
        __import__(name)
    _add_site_builtins()
    del sys.modules[__name__]
