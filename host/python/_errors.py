"""Showing exceptions that nothing caught."""

import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import TracebackType
    from typing import Any


class UnraisableHookArgs(tuple):  # type: ignore[type-arg]
    """What `sys.unraisablehook` is given."""

    __module__ = "builtins"
    __slots__ = ()
    exc_type = property(lambda self: self[0])
    exc_value = property(lambda self: self[1])
    exc_traceback = property(lambda self: self[2])
    err_msg = property(lambda self: self[3])
    object = property(lambda self: self[4])


def _attempt(show: Any, value: object, failure: str) -> str:
    try:
        return show(value)  # type: ignore[no-any-return]
    except Exception:
        return failure


def _source_line(filename: str, number: int | None) -> str:
    try:
        import linecache

        return linecache.getline(filename, number or 0).strip()
    except Exception:
        return ""


def _write_plainly(file: Any, exception: BaseException, traceback: TracebackType | None) -> None:
    """Needs next to nothing from the library, which may be shadowed, half imported or out of memory."""
    if traceback is not None:
        file.write("Traceback (most recent call last):\n")
    while traceback is not None:
        code = traceback.tb_frame.f_code
        file.write(f'  File "{code.co_filename}", line {traceback.tb_lineno}, in {code.co_name}\n')
        if line := _source_line(code.co_filename, traceback.tb_lineno):
            file.write(f"    {line}\n")
        traceback = traceback.tb_next
    kind = type(exception)
    module = getattr(kind, "__module__", None)
    prefix = "<unknown>." if not isinstance(module, str) else "" if module in ("builtins", "__main__") else f"{module}."
    message = _attempt(str, exception, "<exception str() failed>")
    file.write(f"{prefix}{kind.__qualname__}{': ' if message else ''}{message}\n")


def display_exception(exception: object, traceback: object) -> None:
    file = getattr(sys, "stderr", None)
    if file is None:
        return
    if not isinstance(exception, BaseException):
        file.write(f"TypeError: print_exception(): Exception expected for value, {type(exception).__name__} found\n")
        return
    if exception.__traceback__ is None and type(traceback).__name__ == "traceback":
        exception.__traceback__ = traceback  # type: ignore[assignment]
    try:
        from traceback import _print_exception_bltin  # type: ignore[attr-defined]

        _print_exception_bltin(exception)
    except Exception:
        _write_plainly(file, exception, exception.__traceback__)
    file.flush()


def display_unraisable(details: UnraisableHookArgs) -> None:
    if type(details) is not UnraisableHookArgs:
        raise TypeError("sys.unraisablehook argument type must be UnraisableHookArgs")
    file = getattr(sys, "stderr", None)
    if file is None:
        return
    if details.object is not None:
        shown = _attempt(repr, details.object, "<object repr() failed>")
        file.write(f"{details.err_msg or 'Exception ignored in'}: {shown}\n")
    elif details.err_msg is not None:
        file.write(f"{details.err_msg}:\n")
    _write_plainly(file, details.exc_value, details.exc_traceback)
    file.flush()


def report_unraisable(exception: BaseException, message: str | None, culprit: object) -> None:
    if exception.__traceback__ is None and sys._getframemodulename() is not None:
        import _types

        frame = sys._getframe()
        exception.__traceback__ = _types.TracebackType(None, frame, frame.f_lasti, frame.f_lineno or 0)
    details = UnraisableHookArgs((type(exception), exception, exception.__traceback__, message, culprit))
    hook = getattr(sys, "unraisablehook", None) or display_unraisable
    try:
        hook(details)
    except BaseException as failure:
        if hook is not display_unraisable:
            complaint = "Exception ignored in sys.unraisablehook"
            display_unraisable(UnraisableHookArgs((type(failure), failure, failure.__traceback__, complaint, hook)))
