"""No browser can be started, so this acts as CPython's module does on a machine that has none."""

from typing import NoReturn

__all__ = ["Error", "get", "open", "open_new", "open_new_tab"]


class Error(Exception):
    pass


def get(using: str | None = None) -> NoReturn:
    raise Error("could not locate runnable browser")


def open(url: str, new: int = 0, autoraise: bool = True) -> bool:
    """Return False: the page was not shown."""
    return False


open_new = open_new_tab = open
