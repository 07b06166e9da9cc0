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
        return _library_code(self.get_filename(fullname).removeprefix(_ROOT)) or super().get_code(fullname)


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
        loader = LibraryLoader(fullname, path)
        return spec_from_file_location(fullname, path, loader=loader, submodule_search_locations=folders)


def find_in_zip(path: str) -> Any:
    """A path hook that loads `zipimport` only for a path that is not a directory."""
    import zipimport

    return zipimport.zipimporter(path)
