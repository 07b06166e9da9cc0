"""Runs the command's program, from setting up `sys` to the last flush. host/cli/options.ts reads the options."""

import _io
import _thread
import atexit
import linecache
import posix
import sys

import _posix
import _sys
import _system

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from types import CodeType
    from typing import Any

# See host/cli/command.ts.
_INTERRUPTED = -2
_CANNOT_OPEN = 2
_FLUSH_FAILED = 120

script_directory: str | None = None
namespace = vars(sys.modules["__main__"])


def start(is_unbuffered: bool = False) -> None:
    """Connect an interpreter that has just been restored to its surroundings."""
    posix.environ.update(posix._create_environ())  # type: ignore[attr-defined]
    _system.create_standard_streams(is_unbuffered)


def _set_stream_encoding(encoding: str, errors: str = "") -> None:
    import codecs

    name = codecs.lookup(encoding or "utf-8").name
    streams: tuple[Any, ...] = sys.stdin, sys.stdout, sys.stderr
    for stream in streams:
        stream.reconfigure(encoding=name, errors=stream.errors if stream is sys.stderr else errors or "strict")


def _configure(settings: dict[str, Any]) -> None:
    start(settings["unbuffered"])
    if not settings["holdsDirectories"]:
        _posix.disown_directory_descriptors()
    if settings["streamEncoding"]:
        _set_stream_encoding(*settings["streamEncoding"].split(":", 1))
    _posix.user_id = settings["userId"]
    sys.argv = list(settings["argv"])
    sys.orig_argv = list(settings["originalArgv"])
    sys.executable = sys._base_executable = settings["executable"]  # type: ignore[attr-defined]
    sys.warnoptions += settings["warnings"]
    sys._xoptions.update(settings["extras"])
    if settings["flags"]:
        _sys.set_flags(dict(settings["flags"]))
        _system.set_optimization(sys.flags.optimize)
        sys.set_int_max_str_digits(sys.flags.int_max_str_digits)
    sys.path[:] = *settings["path"], *sys.path, *settings["packages"]
    if sys.warnoptions:
        __import__("warnings")


def _look_first_in(entry: str) -> None:
    global script_directory
    if not sys.flags.safe_path:
        sys.path.insert(0, entry)
        script_directory = entry or posix.getcwd()


def run_code(code: CodeType, source: str, name: str) -> None:
    """For source that is in no file, and that tracebacks should show all the same."""
    linecache._register_code(code, source, name)  # type: ignore[attr-defined]
    _system.run_program(code, namespace)


def _run_command(source: str) -> None:
    _look_first_in("")
    if source[:1] in " \t\n":
        import textwrap

        source = textwrap.dedent(source)
    run_code(compile(source + "\n", "<string>", "exec"), source, "<string>")


def _run_module(name: str, sets_argv: bool = True) -> None:
    import runpy

    if sets_argv:
        _look_first_in(posix.getcwd())
    runpy._run_module_as_main(name, sets_argv)  # type: ignore[attr-defined]


def run_source(source: str | bytes, filename: str) -> None:
    namespace.update(__file__=filename, __cached__=None)
    if isinstance(source, bytes) and b"\0" in source:
        import _compiling

        raise _compiling.null_byte_error(_compiling.decode(source, filename), filename)
    _system.run_program(compile(source, filename, "exec"), namespace)


def _run_file(path: str) -> None:
    import _frozen_importlib_external as external
    import os

    path = path if path.startswith("/") else os.path.join(posix.getcwd(), path)
    try:
        with _io.FileIO(path) as file:
            source = file.readall()
    except IsADirectoryError:
        source = None
    except OSError as error:
        _complain(f"{sys.orig_argv[0]}: can't open file {path!r}: [Errno {error.errno}] {error.strerror}")
        raise SystemExit(_CANNOT_OPEN) from None
    if source is None or _is_zip_archive(source):
        sys.path.insert(0, path)
        return _run_module("__main__", sets_argv=False)
    _look_first_in(os.path.dirname(os.path.realpath(path)))
    namespace["__loader__"] = external.SourceFileLoader("__main__", path)
    run_source(source, path)


def _is_zip_archive(contents: bytes) -> bool:
    # Source has no null bytes.
    return b"PK\5\6\0\0" in contents[-65558:]


def _run_input(_: str) -> None:
    _look_first_in("")
    if not (sys.flags.interactive or sys.stdin.isatty()):
        return run_source(sys.stdin.buffer.read(), "<stdin>")
    import _prompt

    _prompt.greet()
    _prompt.run_startup_file()
    _prompt.interact()


def _interact_afterwards(_: str) -> None:
    import _prompt

    _prompt.interact()


_RUNNERS: dict[str, Callable[[str], None]] = {
    "command": _run_command,
    "module": _run_module,
    "file": _run_file,
    "input": _run_input,
}


def _complain(message: object) -> None:
    file = getattr(sys, "stderr", None) or sys.__stderr__
    try:
        print(message, file=file)
    except Exception:
        return


def _status_of(request: SystemExit) -> int:
    if request.code is None or isinstance(request.code, int):
        return (request.code or 0) & 0xFF
    _complain(request.code)
    return 1


def report(error: BaseException) -> None:
    """Show an exception that nothing caught. Only a SystemExit from the hook gets out."""
    details = type(error), error, error.__traceback__
    sys.last_exc = error
    sys.last_type, sys.last_value, sys.last_traceback = details
    _flush_quietly()
    if not hasattr(sys, "excepthook"):
        _complain("sys.excepthook is missing")
        return sys.__excepthook__(*details)
    try:
        return sys.excepthook(*details)
    except SystemExit:
        raise
    except BaseException as failure:
        hook_details = type(failure), failure, failure.__traceback__
    _complain("Error in sys.excepthook:")
    sys.__excepthook__(*hook_details)
    _complain("\nOriginal exception was:")
    sys.__excepthook__(*details)


def _flush_quietly() -> None:
    try:
        sys.stdout.flush()
    except Exception:
        return


def _attempt(run: Callable[[str], None], target: str, shows_exit: bool = False) -> int:
    try:
        run(target)
        return 0
    except BaseException as caught:
        error = caught
    if isinstance(error, SystemExit) and not shows_exit:
        return _status_of(error)
    try:
        report(error)
    except SystemExit as request:
        return _status_of(request)
    except MemoryError:
        # This needs no memory.
        posix.write(2, b"MemoryError\n")
        return 1
    except Exception:
        # There is nowhere left to say so.
        return 1
    return _INTERRUPTED if isinstance(error, KeyboardInterrupt) else 1


def _layers_of(stream: Any) -> list[object]:
    buffer = stream.buffer if type(stream) is _io.TextIOWrapper else stream
    return [stream, buffer, buffer.raw if type(buffer) in (_io.BufferedReader, _io.BufferedWriter) else None]


def _finalize_objects() -> None:
    """Run every finaliser that is still due, while modules are whole. Files go last, the outer layers first."""
    objects = _system.begin_finalizing()
    streams = (vars(sys).get(name) for name in ("stdin", "stdout", "stderr", "__stdin__", "__stdout__", "__stderr__"))
    spared = {id(layer) for stream in streams for layer in _layers_of(stream)}
    objects = [each for each in objects if id(each) not in spared]
    if not objects:
        return
    positions = {id(value): position for position, value in enumerate(namespace.values())}
    layers = (_io._TextIOBase, _io._BufferedIOBase, _io._IOBase)

    def turn(each: object) -> tuple[int, bool, int]:
        layer = next((depth for depth, base in enumerate(layers) if issubclass(type(each), base)), -1)
        return layer, type(each).__module__ == "_io", positions.get(id(each), len(positions))

    for each in sorted(objects, key=turn):
        _system.finalize(each)


def _shut_down(_: str) -> None:
    if "threading" in sys.modules:
        sys.modules["threading"]._shutdown()


def finish(status: int) -> int:
    _attempt(_shut_down, "")
    atexit._run_exitfuncs()
    _thread._end_daemons()  # type: ignore[attr-defined]
    _finalize_objects()
    return status if _system.flush_standard_streams() else _FLUSH_FAILED


def main(kind: str, target: str, settings: tuple[tuple[str, Any], ...]) -> int:
    _configure(dict(settings))
    inspects = bool(sys.flags.inspect) and kind != "input"
    status = _attempt(_RUNNERS[kind], target, shows_exit=inspects)
    if inspects and (sys.flags.interactive or sys.stdin.isatty()):
        status = _attempt(_interact_afterwards, "")
    return finish(status)
