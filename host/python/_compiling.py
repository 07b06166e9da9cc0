"""The rare parts of `compile`: source in other encodings, warnings and errors."""

import builtins
import sys

import _system

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import CodeType
    from typing import Any

_BOM = b"\xef\xbb\xbf"
_NAME_CHARACTERS = b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_."


def _coding_in(comment: bytes) -> str | None:
    for rest in comment.split(b"coding")[1:]:
        if rest[:1] in (b":", b"="):
            value = rest[1:].lstrip(b" \t")
            name = value[: len(value) - len(value.lstrip(_NAME_CHARACTERS))]
            if name:
                return _usual_name(name.decode())
    return None


def _usual_name(name: str) -> str:
    folded = name.lower().replace("_", "-") + "-"
    if folded.startswith("utf-8-"):
        return "utf-8"
    return "iso-8859-1" if folded.startswith(("latin-1-", "iso-8859-1-", "iso-latin-1-")) else name


def _declared_encoding(source: bytes) -> str | None:
    for line in source.splitlines()[:2]:
        line = line.lstrip(b" \t\f")
        if line and not line.startswith(b"#"):
            break
        if name := _coding_in(line):
            return name
    return None


def decode(source: bytes, filename: str) -> str:
    has_bom = source.startswith(_BOM)
    source = source.removeprefix(_BOM)
    encoding = _declared_encoding(source)
    if has_bom and encoding not in (None, "utf-8"):
        number = 1 if _coding_in(source.splitlines()[0]) else 2
        text = source.splitlines()[number - 1].decode(errors="replace")
        raise SyntaxError(f"encoding problem: {encoding} with BOM", (filename, number, 0, text, number, len(text)))
    try:
        return source.decode(encoding or "utf-8")
    except (LookupError, ValueError) as error:
        failure = error
    if encoding not in (None, "utf-8") or not isinstance(failure, UnicodeDecodeError):
        raise SyntaxError(str(failure), (filename, 0, -1, None))
    lines = source[: failure.start + 1].splitlines()
    number = len(lines)
    offset = len(lines[-1][:-1].decode()) + 1
    is_script = filename == getattr(sys.modules.get("__main__"), "__file__", None)
    place = f" in file {filename}" if is_script else ""
    message = (
        f"Non-UTF-8 code starting with '\\x{source[failure.start]:02x}'{place} on line {number}, "
        "but no encoding declared; see https://peps.python.org/pep-0263/ for details"
    )
    text = source.splitlines()[number - 1].decode(errors="replace")
    raise SyntaxError(message, (filename, number, offset, text, number, offset))


def null_byte_error(source: str, filename: str) -> SyntaxError:
    *before, text = source.partition("\0")[0].split("\n")
    number = len(before) + 1
    return SyntaxError("source code cannot contain null bytes", (filename, number, 0, text, number, 0))


def _line_of_file(filename: str, number: int) -> str | None:
    if filename.startswith("<"):
        return None
    try:
        with open(filename, "rb") as file:
            return decode(file.read(), filename).replace("\r\n", "\n").split("\n")[number - 1] + "\n"
    except OSError, SyntaxError, IndexError:
        return None


def make_error(description: tuple[Any, ...], filename: str) -> BaseException:
    kind, message, line, offset, text, end_line, end_offset, metadata = description
    error_class = getattr(builtins, kind)
    if line is None or not issubclass(error_class, SyntaxError):
        return error_class(message)
    if text is None:
        text = _line_of_file(filename, line)
    error = error_class(message, (filename, line, offset, text, end_line, end_offset))
    error._metadata = metadata
    return error


def _is_being_imported(filename: str) -> bool:
    names = tuple(sys.modules["_frozen_importlib"]._module_locks)
    return any(getattr(sys.modules.get(name), "__file__", None) == filename for name in names)


def finish(reply: tuple[CodeType, bytes], filename: str) -> CodeType:
    code, report = reply
    warnings, error, was_kept = _system.load_report(report)
    if was_kept and _is_being_imported(filename):
        return code
    for message, line, as_error in warnings:
        import _warnings

        try:
            _warnings.warn_explicit(message, SyntaxWarning, filename, line)
        except SyntaxWarning:
            error = as_error
            break
    if error is not None:
        raise make_error(error, filename)
    return code
