"""The prompt in a terminal: CPython's own editor, `_pyrepl`, with what it needs of a system that Krait lacks."""

import atexit
import contextlib
import os
import sys
import termios

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def _import_console() -> Any:
    """It imports `fcntl` for requests that it does not make here, and asks for signals that never come."""
    import select
    import signal
    from types import SimpleNamespace

    sys.modules["fcntl"] = SimpleNamespace(ioctl=None)  # type: ignore[assignment]
    try:
        console: Any = __import__("_pyrepl.unix_console").unix_console
    finally:
        del sys.modules["fcntl"]
    console.signal = SimpleNamespace(signal=lambda number, handler: signal.SIG_DFL, SIGCONT=None, SIGWINCH=None)
    console.select = SimpleNamespace(select=select.select, POLLIN=None)
    console.UnixConsole.input_hook = None
    console.UnixConsole.getheightwidth = _height_and_width
    return console


def _height_and_width(console: Any) -> tuple[int, int]:
    lines, columns = termios.tcgetwinsize(console.output_fd)
    return lines or 25, columns or 80


def _can_edit() -> bool:
    from _pyrepl.readline import _get_reader

    try:
        termios.tcsetattr(0, termios.TCSANOW, termios.tcgetattr(0))
        _get_reader().console.getheightwidth()
    except termios.error, OSError, RuntimeError:
        return False
    return True


def _keep_history() -> None:
    import site
    from _pyrepl import readline

    path = site.gethistoryfile()
    with contextlib.suppress(OSError):
        readline.read_history_file(path)

    @atexit.register
    def save() -> None:
        with contextlib.suppress(OSError):
            readline.write_history_file(path)


def interact() -> bool:
    """Return False at once if the terminal is not fit for it."""
    if os.environ.get("TERM") == "dumb":
        return False
    # A file of the user's must not hide a module that the editor needs.
    path, sys.path = sys.path, [sys._stdlib_dir]  # type: ignore[attr-defined]
    try:
        _import_console()
        from _pyrepl.console import InteractiveColoredConsole
        from _pyrepl.simple_interact import run_multiline_interactive_console

        if not _can_edit():
            return False
        _keep_history()
    finally:
        sys.path = path
    run_multiline_interactive_console(InteractiveColoredConsole(vars(sys.modules["__main__"]), filename="<stdin>"))
    return True
