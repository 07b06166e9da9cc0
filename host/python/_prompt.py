"""The interactive prompt."""

import codeop
import os
import sys

import _main


def greet() -> None:
    if not sys.flags.quiet:
        print(f"Python {sys.version} on {sys.platform}", file=sys.stderr)
        print('Type "help", "copyright", "credits" or "license" for more information.', file=sys.stderr)


def _read_line(prompt: object) -> str:
    """Gives "" at the end of input."""
    sys.stdout.flush()
    sys.stderr.write(str(prompt))
    sys.stderr.flush()
    return sys.stdin.readline()


def _run_statement(compiler: codeop.CommandCompiler, filename: str) -> bool:
    """Returns False at the end of input."""
    source = ""
    code = None
    while code is None:
        line = _read_line(sys.ps2 if source else sys.ps1)
        if not line:
            sys.stderr.write("\n")
            if not source:
                return False
        source += line if line.endswith("\n") else line + "\n"
        try:
            code = (
                compiler(source[:-1], filename)
                if line
                else compile(source, filename, "single", compiler.compiler.flags & ~codeop.PyCF_ALLOW_INCOMPLETE_INPUT)  # type: ignore[attr-defined]
            )
        except (SyntaxError, ValueError, OverflowError) as error:
            if isinstance(error, SyntaxError):
                error.filename = "<stdin>"
            error.__suppress_context__ = True
            failure = error.with_traceback(None)
            break
    else:
        _main.run_code(code, source, "<stdin>")
        return True
    raise failure


def _setting(name: str) -> str | None:
    return None if sys.flags.ignore_environment else os.environ.get(name)


def run_startup_file() -> None:
    if not (path := _setting("PYTHONSTARTUP")):
        return
    try:
        with open(path, "rb") as file:
            exec(compile(file.read(), path, "exec"), _main.namespace)
    except Exception as error:
        _main.report(error)


def interact() -> None:
    vars(sys).setdefault("ps1", ">>> ")
    vars(sys).setdefault("ps2", "... ")
    if os.isatty(0) and os.isatty(1) and not _setting("PYTHON_BASIC_REPL"):
        import _editor

        if _editor.interact():
            return
    compiler = codeop.CommandCompiler()
    count = 0
    while not sys.stdin.closed:
        try:
            if not _run_statement(compiler, f"<stdin-{count}>"):
                return
            failure = None
        except SystemExit:
            raise
        except BaseException as error:
            failure = error
        count += 1
        if isinstance(failure, KeyboardInterrupt) and failure.__traceback__ is None:
            sys.stderr.write("\n")
        if failure is not None:
            _main.report(failure)
