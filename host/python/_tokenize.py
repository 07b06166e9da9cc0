"""The compiler's tokenizer, for the `tokenize` module. It reads a line only when the tokens before it are used up."""

import token

import _compiling
import _syntax

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from typing import Any

    type Token = tuple[int, str, tuple[int, int], tuple[int, int], str]

_TYPES = {name: number for number, name in token.tok_name.items()} | token.EXACT_TOKEN_TYPES
_TYPES_WITH_OP = {name: token.OP if token.DEDENT < number < token.OP else number for name, number in _TYPES.items()}
# See `TokenizerState` in host/compiler/tokenizer/tokenizer.ts.
_FIRST_STATE = (0, True, False, ((0, 0),), (), None)
_MOST_INDENTS = 100
_LAYOUT = frozenset(("NEWLINE", "NL", "INDENT", "DEDENT", "ENDMARKER"))


class _Reader:
    def __init__(self, readline: Callable[[], Any], encoding: str | None) -> None:
        self.readline = readline
        self.encoding = encoding
        self.lines: list[str] = []

    def read(self) -> str:
        """Add the next line to `lines`, and return it. It is empty at the end."""
        try:
            line = self.readline()
        except StopIteration:
            return ""
        if self.encoding is not None:
            if not isinstance(line, bytes):
                raise TypeError("readline() returned a non-bytes object")
            line = line.decode(self.encoding, "replace")
        elif not isinstance(line, str):
            raise TypeError("readline() returned a non-string object")
        # A lone surrogate is an error.
        if not line.isascii():
            line.encode()
        if "\0" in line:
            raise _compiling.null_byte_error("".join(self.lines) + line, "<string>")
        if line.find("\n", 0, -1) >= 0:
            *whole, rest = line.split("\n")
            self.lines += [part + "\n" for part in whole] + [rest] * bool(rest)
        elif line:
            self.lines.append(line)
        return line

    def read_until(self, closers: tuple[str, ...]) -> bool:
        """Read up to a line that may finish the current token, so that a long one is scanned only once."""
        while line := self.read():
            if not closers:
                return True
            bare = line.replace("\\\\", "").replace("\\'", " ").replace('\\"', " ")
            bare = bare.replace("\\\r\n", "").replace("\\\n", "")
            if any(closer in bare for closer in closers):
                return True
        return False


def _layout_token(kind: str, number: int, column: int, line: str, extra_tokens: bool) -> Token:
    if kind in ("NEWLINE", "NL"):
        text = line[column:]
        if not extra_tokens:
            text = text.removesuffix("\n")
        end = column + len(text) + (extra_tokens and not text.endswith("\n"))
        return _TYPES[kind], text, (number, column), (number, end), line
    if not extra_tokens:
        return _TYPES[kind], "", (number, -1), (number, -1), line
    if kind == "INDENT":
        return token.INDENT, line[:column], (number, 0), (number, column), line
    if not line:
        number, column = number + 1, 0
    return _TYPES[kind], "", (number, column), (number, column), line


def _scan_plain(line: str, number: int, state: Any, tokens: list[Token]) -> Any:
    """Add the tokens of a simple line, which spares a call to the host. Return the new state, or None to decline."""
    _, is_at_line_start, _, indents, brackets, templates = state
    if not is_at_line_start or templates or "\r" in line:
        return None
    width = len(line) - len(line.lstrip(" "))
    if (width, width) != indents[-1] and not brackets and line[width : width + 1] not in "#\n":
        if (width, width) in indents:
            kept = indents.index((width, width)) + 1
            tokens += [_layout_token("DEDENT", number, width, line, True)] * (len(indents) - kept)
            indents = indents[:kept]
        elif width > indents[-1][0] and len(indents) < _MOST_INDENTS:
            tokens.append(_layout_token("INDENT", number, width, line, True))
            indents += ((width, width),)
        else:
            return None
    depth = _syntax.add_plain_tokens(tokens, line, width, number, len(brackets))
    # With extra tokens, it does not matter which brackets are open.
    return None if depth is None else (0, True, False, indents, ("(",) * depth, None)


def _generate(reader: _Reader, extra_tokens: bool) -> Iterator[Token]:
    lines = reader.lines
    types = _TYPES_WITH_OP if extra_tokens else _TYPES
    done = 0
    state: Any = _FIRST_STATE
    closers = ()
    has_more = True
    while has_more:
        has_more = reader.read_until(closers)
        if extra_tokens and not closers:
            plain: list[Token] = []
            if len(lines) == done + 1 and (after := _scan_plain(lines[done], done + 1, state, plain)):
                state, done = after, done + 1
                yield from plain
                continue
            if len(lines) == done and state[1] and not state[4] and not state[5]:
                for _ in state[3][1:]:
                    yield _layout_token("DEDENT", done, 0, "", True)
                yield _layout_token("ENDMARKER", done, 0, "", True)
                return
        tokens, state, passed, closers = _syntax.tokenize(lines[done:], state, has_more, extra_tokens)
        for kind, first, start, last, end in tokens:
            first += done
            if kind in _LAYOUT:
                if start < 0:
                    yield _layout_token(
                        kind, len(lines), 0, "" if extra_tokens or not lines else lines[-1], extra_tokens
                    )
                else:
                    yield _layout_token(kind, first, start, lines[first - 1], extra_tokens)
            elif first == (last := last + done):
                line = lines[first - 1]
                yield types[kind], line[start:end], (first, start), (first, end), line
            else:
                line = "".join(lines[first - 1 : last])
                text = line[start : len(line) - len(lines[last - 1]) + end]
                yield types[kind], text, (first, start), (last, end), line
        if state is None:
            raise _compiling.make_error(_syntax.explain_token_error(lines, extra_tokens), "<string>")
        done += passed


class TokenizerIter:
    __slots__ = ("_tokens",)

    def __init__(self, readline: Callable[[], Any], /, *, extra_tokens: bool, encoding: str | None = None) -> None:
        self._tokens = _generate(_Reader(readline, encoding), bool(extra_tokens))

    def __iter__(self) -> Iterator[Token]:
        return self._tokens

    def __next__(self) -> Token:
        return next(self._tokens)
