"""The end of the boot. It runs once, in the build, and what it imports is in every interpreter from the start."""

import _imp
import builtins
import sys

import _sys
import _system

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# The core's helpers, which must work where importing does not.
_PRELOADED = (
    *("_intrinsics", "_importing", "_errors", "_waiting", "encodings", "encodings.utf_8", "linecache"),
    *("_code", "_embedding", "_failures", "_frames", "_generic_alias", "_templates", "_typing"),
)
# What most scripts come to import. It would add a fifth to the size of each of the library's interpreters.
_FOR_COMMAND = ("io", "os", "_main", "_ast")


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

    def printer(name: str, text: str, *filenames: str) -> object:
        """The constructor would import `os`."""
        made = object.__new__(_sitebuiltins._Printer)
        vars(made).update(_Printer__name=name, _Printer__data=text, _Printer__lines=None, _Printer__filenames=filenames)
        return made

    vars(builtins).update(
        exit=_sitebuiltins.Quitter("exit", "Ctrl-D (i.e. EOF)"),
        quit=_sitebuiltins.Quitter("quit", "Ctrl-D (i.e. EOF)"),
        help=_sitebuiltins._Helper(),
        copyright=printer("copyright", sys.copyright),
        credits=printer("credits", "Krait's standard library is the work of CPython's contributors."),
        license=printer("license", "Krait has the MIT licence.", f"{sys.path[0]}/LICENSE.txt"),
    )


def boot() -> None:
    _sys.add_data()
    _install_importlib()
    main = sys.modules["__main__"] = type(sys)("__main__")
    vars(main).update(__loader__=sys.__loader__, __builtins__=builtins)
    for name in _PRELOADED:
        __import__(name)
    _add_site_builtins()
    del sys.modules[__name__]


def prepare_command() -> None:
    for name in _FOR_COMMAND:
        __import__(name)
    del sys.modules[__name__]
