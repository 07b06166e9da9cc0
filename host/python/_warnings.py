"""Lets the import system issue warnings without loading `warnings` first."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def warn(*args: Any, **kwargs: Any) -> None:
    import warnings

    warnings.warn(*args, **kwargs)  # noqa: B028


def warn_explicit(*args: Any, **kwargs: Any) -> None:
    import warnings

    warnings.warn_explicit(*args, **kwargs)
