"""What a script can know of the JavaScript program that runs it."""

from _embedding import HostError

__all__ = ["HostError"]
