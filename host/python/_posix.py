"""The parts of `posix` that are written in Python."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any, Self

_TYPE_MASK = 0o170000
_DIRECTORY = 0o040000
_REGULAR = 0o100000
_LINK = 0o120000
_ABILITIES = """
    FCHDIR FCHMOD FCHMODAT FDOPENDIR FSTATAT FTRUNCATE FUTIMENS LSTAT LUTIMES MKDIRAT OPENAT READLINKAT RENAMEAT
    SYMLINKAT UNLINKAT UTIMENSAT
"""

_posix: Any = None
# The command sets this. Files in memory belong to 0.
user_id = 0


def complete(module: Any) -> None:
    global _posix
    _posix = module
    vars(module).update(F_OK=0, X_OK=1, W_OK=2, R_OK=4, EX_OK=0, error=OSError, DirEntry=DirEntry, getuid=getuid)
    vars(module).update(GRND_NONBLOCK=1, GRND_RANDOM=2, O_NOCTTY=0o400)
    module.environ = module._create_environ()
    module._have_functions = [f"HAVE_{name}" for name in _ABILITIES.split()]


# Like a native function, it does not bind when a class keeps it.
@staticmethod  # type: ignore[misc]
def getuid() -> int:
    """Return the user who owns the files that are made."""
    return user_id


def disown_directory_descriptors() -> None:
    """For a system where a `dir_fd` only stands for the path that it was opened by, which a rename can change."""
    import os

    os.supports_dir_fd.clear()
    os.supports_fd -= {os.chdir, os.listdir, os.scandir}
    os.__all__.remove("fwalk")
    del os.fwalk


def measure_times() -> Any:
    import time

    return _posix.times_result((time.process_time(), 0.0, 0.0, 0.0, time.monotonic()))


class DirEntry:
    """A name in a directory, with what is known of its file."""

    __module__ = "posix"
    __slots__ = ("_directory", "_own_status", "_status", "_type", "name", "path")
    _directory: int | None
    _own_status: Any
    _status: Any
    _type: int
    name: Any
    path: Any

    def __new__(cls, *args: object, **kwargs: object) -> Self:
        raise TypeError("cannot create 'posix.DirEntry' instances")

    def __class_getitem__(cls, item: object) -> Any:
        return type(list[int])(cls, item)  # type: ignore[misc]

    def __reduce__(self) -> Any:
        raise TypeError("cannot pickle 'posix.DirEntry' object")

    def __fspath__(self) -> Any:
        return self.path

    def __repr__(self) -> str:
        return f"<DirEntry {self.name!r}>"

    def stat(self, *, follow_symlinks: bool = True) -> Any:
        if follow_symlinks and self._type == _LINK:
            self._status = self._status or _posix.stat(self.path, dir_fd=self._directory)
            return self._status
        self._own_status = self._own_status or _posix.lstat(self.path, dir_fd=self._directory)
        return self._own_status

    def _has_type(self, wanted: int, follow_symlinks: bool) -> bool:
        if self._type != _LINK or not follow_symlinks:
            return self._type == wanted
        try:
            return self.stat().st_mode & _TYPE_MASK == wanted
        except FileNotFoundError:
            return False

    def is_dir(self, *, follow_symlinks: bool = True) -> bool:
        return self._has_type(_DIRECTORY, follow_symlinks)

    def is_file(self, *, follow_symlinks: bool = True) -> bool:
        return self._has_type(_REGULAR, follow_symlinks)

    def is_symlink(self) -> bool:
        return self._type == _LINK

    def is_junction(self) -> bool:
        return False

    def inode(self) -> int:
        return self.stat(follow_symlinks=False).st_ino


class ScandirIterator:
    __module__ = "posix"
    __slots__ = ("_entries", "_is_open")

    def __init__(self, entries: list[DirEntry]) -> None:
        self._entries: Iterator[DirEntry] = iter(entries)
        self._is_open = True

    def __iter__(self) -> Self:
        return self

    def __next__(self) -> DirEntry:
        for entry in self._entries:
            return entry
        self._is_open = False
        raise StopIteration

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *details: object) -> None:
        self.close()

    def close(self) -> None:
        self._entries = iter(())
        self._is_open = False

    def __del__(self) -> None:
        if self._is_open:
            import _warnings

            _warnings.warn(f"unclosed scandir iterator {self!r}", ResourceWarning, source=self)


def scan(path: Any, found: list[tuple[Any, int]]) -> ScandirIterator:
    directory = path if isinstance(path, int) else None
    separator = b"/" if isinstance(path, bytes) else "/"
    prefix = "" if directory is not None else path if path.endswith(separator) else path + separator
    entries = []
    for name, file_type in found:
        entry = object.__new__(DirEntry)
        entry.name, entry.path, entry._type, entry._directory = name, prefix + name, file_type, directory
        entry._status = entry._own_status = None
        entries.append(entry)
    return ScandirIterator(entries)
