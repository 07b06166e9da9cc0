"""Files that map bytes to bytes, which `shelve` builds on. The only format here is that of `dbm.dumb`."""

import builtins
import os
from dbm import dumb

__all__ = ["error", "open", "whichdb"]

error = (type("error", (Exception,), {"__module__": __name__}), OSError)

type _Path = str | bytes | os.PathLike[str] | os.PathLike[bytes]

_SQLITE_HEADER = b"SQLite format 3\0"


def whichdb(filename: _Path) -> str | None:
    """Name the module for a database: None if there is nothing to read, and "" if the format is unknown."""
    path = os.fsencode(filename)
    try:
        if os.path.exists(path + b".dat") and os.path.exists(path + b".dir"):
            return "dbm.dumb"
        with builtins.open(path, "rb") as file:
            return "dbm.sqlite3" if file.read(len(_SQLITE_HEADER)) == _SQLITE_HEADER else ""
    except OSError:
        return None


def open(file: _Path, flag: str = "r", mode: int = 0o666) -> dumb._Database:
    """Open a database to read ("r"), to write ("w"), to write or create ("c"), or as a new and empty one ("n")."""
    kind = None if "n" in flag else whichdb(file)
    if kind is None and "c" not in flag and "n" not in flag:
        raise error[0]("db file doesn't exist; use 'c' or 'n' flag to create a new db")
    if kind == "":
        raise error[0]("db type could not be determined")
    if kind not in (None, "dbm.dumb"):
        raise error[0](f"db type is {kind}, but the module is not available")
    return dumb.open(file, flag, mode)
