"""A database in two files. `.dat` has the values in blocks, and `.dir` has a line for each key: its offset and size."""

import builtins
import os
from ast import literal_eval
from collections.abc import Iterator, MutableMapping

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import IO, Any, Self

__all__ = ["error", "open"]

type Path = str | bytes | os.PathLike[str] | os.PathLike[bytes]

error = OSError

_BLOCK_SIZE = 512


def _whole_blocks(size: int) -> int:
    return size + -size % _BLOCK_SIZE


def _encoded(value: Any) -> Any:
    return value.encode() if isinstance(value, str) else value


def _stored(value: object, role: str) -> bytes:
    if not isinstance(value, (str, bytes, bytearray)):
        raise TypeError(f"{role} must be bytes or strings")
    return bytes(_encoded(value))


def _line(key: bytes, place: tuple[int, int]) -> bytes:
    return f"{key.decode('latin-1')!r}, {place!r}\n".encode("latin-1")


class _Database(MutableMapping["Any", "Any"]):
    _places: dict[bytes, tuple[int, int]] | None = None

    def __init__(self, path: bytes, flag: str, mode: int) -> None:
        self._values_path = path + b".dat"
        self._keys_path = path + b".dir"
        self._mode = mode
        self._is_writable = flag != "r"
        if flag in ("c", "n"):
            for each in (self._keys_path, self._values_path):
                self._open(each, "wb" if flag == "n" else "ab").close()
        os.stat(self._values_path)
        with self._open(self._keys_path, "rb") as lines:
            # A later line for a key replaces an earlier one.
            entries = (literal_eval(line.decode("latin-1").strip()) for line in lines)
            self._places = {key.encode("latin-1"): place for key, place in entries}
        self._has_stale_lines = False

    def _open(self, path: bytes, access: str) -> IO[bytes]:
        return builtins.open(path, access, opener=lambda name, flags: os.open(name, flags, self._mode))

    def _index(self, *, writing: bool = False) -> dict[bytes, tuple[int, int]]:
        if writing and not self._is_writable:
            raise error("The database is opened for reading only")
        if self._places is None:
            raise error("DBM object has already been closed")
        return self._places

    def __getitem__(self, key: str | bytes) -> bytes:
        offset, size = self._index()[_encoded(key)]
        with self._open(self._values_path, "rb") as file:
            file.seek(offset)
            return file.read(size)

    def __setitem__(self, key: str | bytes, value: str | bytes) -> None:
        places = self._index(writing=True)
        key, value = _stored(key, "keys"), _stored(value, "values")
        old = places.get(key)
        with self._open(self._values_path, "rb+") as file:
            fits = old is not None and len(value) <= _whole_blocks(old[1])
            offset = old[0] if old and fits else _whole_blocks(file.seek(0, os.SEEK_END))
            file.seek(offset)
            file.write(value)
        places[key] = offset, len(value)
        if places[key] != old:
            self._has_stale_lines |= old is not None
            with self._open(self._keys_path, "ab") as file:
                file.write(_line(key, places[key]))

    def __delitem__(self, key: str | bytes) -> None:
        del self._index(writing=True)[_encoded(key)]
        self._has_stale_lines = True
        self.sync()

    def __contains__(self, key: object) -> bool:
        return _encoded(key) in self._index()

    def __iter__(self) -> Iterator[bytes]:
        return iter(self._index())

    def __len__(self) -> int:
        return len(self._index())

    def keys(self) -> Any:
        return list(self)

    def items(self) -> Any:
        return [(key, self[key]) for key in self]

    def clear(self) -> None:
        self._index(writing=True).clear()
        self._has_stale_lines = True
        self.sync()

    def sync(self) -> None:
        """Rewrite the keys without the lines that no longer hold. Every change is in the files already."""
        if self._places is None or not self._has_stale_lines:
            return
        draft = self._keys_path + b".new"
        with self._open(draft, "wb") as file:
            file.writelines(_line(*entry) for entry in self._places.items())
        os.replace(draft, self._keys_path)
        self._has_stale_lines = False

    def close(self) -> None:
        try:
            self.sync()
        finally:
            self._places = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *details: object) -> None:
        self.close()


def open(file: Path, flag: str = "c", mode: int = 0o666) -> _Database:
    """Open a database, with a flag as for `dbm.open`."""
    if flag not in ("r", "w", "c", "n"):
        raise ValueError("Flag must be one of 'r', 'w', 'c', or 'n'")
    return _Database(os.fsencode(file), flag, mode)
