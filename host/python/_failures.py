"""Describes an exception to the library's user. host/embed/errors.ts reads the description."""

import linecache
import sys

import _embedding

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import CodeType, TracebackType
    from typing import Any

_native: Any = _embedding

# See Answer in assembly/system/wire.ts.
_FAILURE = 1
_TRACEBACK = 3
_MAX_CAUSES = 100
_MAX_FRAMES = 1000


class _Sources(dict):  # type: ignore[type-arg]
    def lines_of(self, code: CodeType) -> list[str]:
        source = _native.source_of(code)
        if source is None:
            return linecache.getlines(code.co_filename)
        if source not in self:
            self[source] = _embedding.split_lines(source)
        return self[source]  # type: ignore[no-any-return]


def _describe_place(entry: TracebackType, sources: _Sources) -> dict[str, object]:
    code, number = entry.tb_frame.f_code, entry.tb_lineno or 0
    lines = sources.lines_of(code)
    text = lines[number - 1].rstrip() if 0 < number <= len(lines) else ""
    positions = zip(range(entry.tb_lasti // 2 + 1), code.co_positions(), strict=False)
    offset = dict(positions).get(entry.tb_lasti // 2, (None,) * 4)[2] or 0
    column = len(text.encode(errors="replace")[:offset].decode(errors="replace")) if text else offset
    return {"filename": code.co_filename, "line": number, "column": column + 1, "name": code.co_name, "source": text}


def _frames_of(entry: TracebackType | None, sources: _Sources) -> list[dict[str, object]]:
    entries = []
    while entry is not None:
        entries.append(entry)
        entry = entry.tb_next
    del entries[_MAX_FRAMES // 2 : -_MAX_FRAMES // 2]
    places: dict[tuple[int, int], dict[str, object]] = {}
    frames = []
    for each in entries:
        key = id(each.tb_frame.f_code), each.tb_lasti
        if key not in places:
            places[key] = _describe_place(each, sources)
        frames.append(places[key])
    return frames


def _message_of(error: BaseException) -> str:
    try:
        return str(error.msg if isinstance(error, SyntaxError) and error.msg is not None else error)
    except Exception:
        return "<exception str() failed>"


def _describe(error: BaseException, sources: _Sources) -> dict[str, object]:
    frames = _frames_of(error.__traceback__, sources)
    own = [each for each in frames if not str(each["filename"]).startswith(sys._stdlib_dir)]  # type: ignore[attr-defined]
    place = (own or frames)[-1] if frames else None
    # A mistake in what a script gave to `eval` is not on a line of the script.
    if isinstance(error, SyntaxError) and error.lineno and not (frames and str(error.filename).startswith("<")):
        place = {"filename": error.filename, "line": error.lineno, "column": error.offset, "source": error.text}
    description: dict[str, Any] = {
        "type": type(error).__name__,
        "message": _message_of(error),
        "frames": frames,
        "place": place,
    }
    if isinstance(error, SystemExit):
        description["exitCode"] = int(error.code or 0) if isinstance(error.code, int | None) else 1
    elif isinstance(error, _embedding.HostError) and hasattr(error, "_thrown"):
        description["thrown"] = error._thrown
    return description


def _format(error: BaseException, sources: _Sources) -> str:
    import traceback

    whole = traceback.TracebackException.from_exception(error, lookup_lines=False, compact=True)
    # Several runs may have had the same file name, so the lines come from the code itself.
    parts: list[Any] = [whole]
    for part in parts:
        parts += filter(None, (part.__cause__, part.__context__, *(part.exceptions or ())))
        for frame in part.stack:
            if frame.lineno and _native.source_of(frame._code) is not None:
                frame._lines = "".join(sources.lines_of(frame._code)[frame.lineno - 1 : frame.end_lineno])
    return "".join(whole.format())


def report(error: BaseException, serial: int, is_outermost: bool) -> None:
    """The plain facts go first, so that the host has them even if formatting the traceback runs into a limit."""
    sources = _Sources()
    chain: list[dict[str, object]] = []
    seen: set[int] = set()
    link: BaseException | None = error
    while link is not None and id(link) not in seen and len(chain) < _MAX_CAUSES:
        seen.add(id(link))
        chain.append(_describe(link, sources))
        link = None if "thrown" in chain[-1] else link.__cause__
    _native.send_answer(serial, _FAILURE, chain)
    if isinstance(error, SystemExit):
        _embedding.reopen_input()
    elif is_outermost:
        _native.send_answer(serial, _TRACEBACK, _format(error, sources))
