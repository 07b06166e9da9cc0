"""Decimal arithmetic, for code that asks for CPython's pure-Python version. It is the same as `_decimal`."""

from _decimal_api import *  # noqa: F403
from _decimal_api import __all__, __libmpdec_version__, __version__  # noqa: F401
