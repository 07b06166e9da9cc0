"""Decimal arithmetic."""

from _decimal_api import *  # noqa: F403
from _decimal_api import __libmpdec_version__, __version__  # noqa: F401
