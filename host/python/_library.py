"""Imports from the bundled library, which is compiled already and has an index in place of directories."""

import sys
from _frozen_importlib_external import FileFinder, SourceFileLoader, spec_from_file_location
from _imp import _find_library_file, _library_code  # type: ignore[attr-defined]

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_ROOT = sys._stdlib_dir + "/"  # type: ignore[attr-defined]


class LibraryLoader(SourceFileLoader):
    def get_code(self, fullname: str) -> Any:
        path = self.get_filename(fullname)
        if sys.flags.optimize and b"__debug__" in (source := self.get_data(path)):
            return self.source_to_code(source, path)
        return _library_code(path.removeprefix(_ROOT)) or super().get_code(fullname)


def _adapt_platform(module: Any) -> None:
    """`platform` takes any implementation that it does not know for CPython, unless its cache has the answer."""
    version, build, compiler = (part.strip("()[]") for part in sys.version.split())
    module._sys_version_cache[sys.version] = ("Krait", version, "", "", build, "", compiler)


def _adapt_pager(module: Any) -> None:
    """PAGER names a program, which cannot be run."""

    def get_pager() -> Any:
        import os

        is_terminal = all(hasattr(file, "isatty") and file.isatty() for file in (sys.stdin, sys.stdout))
        return module.tty_pager if is_terminal and os.getenv("TERM") not in ("dumb", "emacs") else module.plain_pager

    module.get_pager = get_pager


# What is done to a few of CPython's modules once they have run.
_ADAPTERS = {
    "_pyrepl/pager.py": _adapt_pager,
    "http/client.py": lambda module: __import__("_http").adapt(module),
    "platform.py": _adapt_platform,
}


class _AdaptingLoader(LibraryLoader):
    def exec_module(self, module: Any) -> None:
        super().exec_module(module)
        _ADAPTERS[self.path.removeprefix(_ROOT)](module)


class LibraryFinder(FileFinder):
    def __init__(self, path: str) -> None:
        if not f"{path}/".startswith(_ROOT) or "/." in path:
            raise ImportError("not a folder of the library", path=path)
        super().__init__(path.rstrip("/"))

    def find_spec(self, fullname: str, target: object = None) -> Any:
        file = _find_library_file(f"{self.path}/{fullname.rpartition('.')[2]}".removeprefix(_ROOT))
        if file is None:
            return None
        path = _ROOT + file
        folders = [path.rpartition("/")[0]] if file.endswith("/__init__.py") else None
        loader = (_AdaptingLoader if file in _ADAPTERS else LibraryLoader)(fullname, path)
        return spec_from_file_location(fullname, path, loader=loader, submodule_search_locations=folders)


def find_in_zip(path: str) -> Any:
    """A path hook that loads `zipimport` only for a path that is not a directory."""
    import zipimport

    return zipimport.zipimporter(path)
