"""XML's tokens, and the errors of the Expat parser, whose interface `pyexpat` has."""

import re
import sys
from types import ModuleType

# In the order of their codes, from 1.
_MESSAGES = {
    "NO_MEMORY": "out of memory",
    "SYNTAX": "syntax error",
    "NO_ELEMENTS": "no element found",
    "INVALID_TOKEN": "not well-formed (invalid token)",
    "UNCLOSED_TOKEN": "unclosed token",
    "PARTIAL_CHAR": "partial character",
    "TAG_MISMATCH": "mismatched tag",
    "DUPLICATE_ATTRIBUTE": "duplicate attribute",
    "JUNK_AFTER_DOC_ELEMENT": "junk after document element",
    "PARAM_ENTITY_REF": "illegal parameter entity reference",
    "UNDEFINED_ENTITY": "undefined entity",
    "RECURSIVE_ENTITY_REF": "recursive entity reference",
    "ASYNC_ENTITY": "asynchronous entity",
    "BAD_CHAR_REF": "reference to invalid character number",
    "BINARY_ENTITY_REF": "reference to binary entity",
    "ATTRIBUTE_EXTERNAL_ENTITY_REF": "reference to external entity in attribute",
    "MISPLACED_XML_PI": "XML or text declaration not at start of entity",
    "UNKNOWN_ENCODING": "unknown encoding",
    "INCORRECT_ENCODING": "encoding specified in XML declaration is incorrect",
    "UNCLOSED_CDATA_SECTION": "unclosed CDATA section",
    "EXTERNAL_ENTITY_HANDLING": "error in processing external entity reference",
    "NOT_STANDALONE": "document is not standalone",
    "UNEXPECTED_STATE": "unexpected parser state - please send a bug report",
    "ENTITY_DECLARED_IN_PE": "entity declared in parameter entity",
    "FEATURE_REQUIRES_XML_DTD": "requested feature requires XML_DTD support in Expat",
    "CANT_CHANGE_FEATURE_ONCE_PARSING": "cannot change setting once parsing has begun",
    "UNBOUND_PREFIX": "unbound prefix",
    "UNDECLARING_PREFIX": "must not undeclare prefix",
    "INCOMPLETE_PE": "incomplete markup in parameter entity",
    "XML_DECL": "XML declaration not well-formed",
    "TEXT_DECL": "text declaration not well-formed",
    "PUBLICID": "illegal character(s) in public id",
    "SUSPENDED": "parser suspended",
    "NOT_SUSPENDED": "parser not suspended",
    "ABORTED": "parsing aborted",
    "FINISHED": "parsing finished",
    "SUSPEND_PE": "cannot suspend in external parameter entity",
    "RESERVED_PREFIX_XML": "reserved prefix (xml) must not be undeclared or bound to another namespace name",
    "RESERVED_PREFIX_XMLNS": "reserved prefix (xmlns) must not be declared or undeclared",
    "RESERVED_NAMESPACE_URI": "prefix must not be bound to one of the reserved namespace names",
    "INVALID_ARGUMENT": "invalid argument",
    "NO_BUFFER": "a successful prior call to function XML_GetBuffer is required",
    "AMPLIFICATION_LIMIT_BREACH": "limit on input amplification factor (from DTD and entities) breached",
    "NOT_STARTED": "parser not started",
}
CODES = {name: code for code, name in enumerate(_MESSAGES, 1)}
MESSAGES = dict(enumerate(_MESSAGES.values(), 1))

EMPTY, ANY, MIXED, NAMED, CHOICE, SEQUENCE = range(1, 7)
QUANTIFIERS = {"": 0, "?": 1, "*": 2, "+": 3}


def _submodule(name: str, **members: object) -> ModuleType:
    module = sys.modules[name] = ModuleType(name)
    vars(module).update(members)
    return module


errors = _submodule(
    "pyexpat.errors",
    **{f"XML_ERROR_{name}": message for name, message in _MESSAGES.items()}
    | {"messages": dict(MESSAGES), "codes": {message: code for code, message in MESSAGES.items()}},
)
model = _submodule(
    "pyexpat.model",
    **{f"XML_CTYPE_{name}": code for code, name in enumerate(("EMPTY", "ANY", "MIXED", "NAME", "CHOICE", "SEQ"), 1)}
    | {f"XML_CQUANT_{name}": code for code, name in enumerate(("NONE", "OPT", "REP", "PLUS"))},
)


class ExpatError(Exception):
    __module__ = "xml.parsers.expat"
    code: int
    lineno: int
    offset: int


class Malformed(Exception):
    """The name of an error, and its offset in the text being scanned unless it is at the current event."""

    def __init__(self, name: str, offset: int | None = None) -> None:
        self.name, self.offset = name, offset


# Wide character classes are slow to compile, so these let anything past Latin-1 through. `check_name` is exact.
NAME_CHARACTER = r"[^\x00-,/;-@\[-^`{-\xb6\xb8-\xbf\xd7\xf7]"
NAME = rf"[^\x00-9;-@\[-^`{{-\xbf\xd7\xf7]{NAME_CHARACTER}*+"
SPACE = r"[ \t\r\n]"
_EXACT_START = (
    ":A-Z_a-z\xc0-\xd6\xd8-\xf6\xf8-\u02ff\u0370-\u037d\u037f-\u1fff\u200c\u200d\u2070-\u218f\u2c00-\u2fef"
    "\u3001-\ud7ff\uf900-\ufdcf\ufdf0-\ufffd\U00010000-\U000effff"
)
_EXACT_NAME = f"[{_EXACT_START}][-.0-9\xb7\u0300-\u036f\u203f\u2040{_EXACT_START}]*"

REFERENCE = f"&(#[0-9]++|#x[0-9a-fA-F]++|{NAME});"
COMMENT = r"<!--((?:[^-]++|-(?!-))*+)-->"
INSTRUCTION = rf"<\?({NAME})(?:{SPACE}++((?s:.*?)))?\?>"
_ATTRIBUTES = f"""(?:{SPACE}++{NAME}{SPACE}*+={SPACE}*+(?:"[^<"]*+"|'[^<']*+'))*+"""

# A token is known by the last group that matched.
TEXT, START_TAG, END_TAG, REFERRED, COMMENTED, CDATA = 1, 4, 5, 6, 7, 8
CONTENT = re.compile(
    rf"([^<&]++)|<({NAME})({_ATTRIBUTES}){SPACE}*+(/?)>|</({NAME}){SPACE}*+>|{REFERENCE}|{COMMENT}"
    rf"|<!\[CDATA\[((?s:.*?))]]>|{INSTRUCTION}"
)
# For text that `CONTENT` has checked.
ATTRIBUTE = re.compile(r"""([^ \t\r\n=]++)[^"']++(?:"([^"]*+)"|'([^']*+)')""")
LINE_PIECES = re.compile(r"[^\n]++|\n")

# As much as could be the start of a token. These patterns are compiled only if they are needed.
REFERENCE_START = f"&(?:#x[0-9a-fA-F]*|#[0-9]*|{NAME})?"
MISCELLANY_START = rf"<!--(?:[^-]++|-(?!-))*+(?:--)?|<!-|<\?(?:{NAME}(?:{SPACE}(?s:.*)|\?)?)?"
CONTENT_START = (
    rf"{REFERENCE_START}|{MISCELLANY_START}|<!\[CDATA\[(?s:.*)|<!(?:\[(?:C(?:D(?:A(?:TA?)?)?)?)?)?"
    rf"""|</(?:{NAME}{SPACE}*)?|<(?:{NAME}{_ATTRIBUTES}(?:{SPACE}++{NAME}{SPACE}*(?:={SPACE}*(?:"[^<"]*|'[^<']*)?)?"""
    rf"|{SPACE}*/?))?"
)

PREDEFINED = {"lt": "<", "gt": ">", "amp": "&", "quot": '"', "apos": "'"}


def check_name(name: str) -> str:
    if not name.isascii() and not re.fullmatch(_EXACT_NAME, name):
        raise Malformed("INVALID_TOKEN")
    return name


def is_prefixed(name: str) -> bool:
    """Whether one colon divides it into two names, as namespaces require."""
    prefix, _, local = name.partition(":")
    return bool(prefix and ":" not in local and re.match(NAME, local) and check_name(local))


def with_plain_newlines(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def character_of(reference: str) -> str:
    """For what stands between & and ; in a character reference."""
    is_hexadecimal = reference[1] == "x"
    digits = reference[1 + is_hexadecimal :].lstrip("0")
    code = int(digits, 16 if is_hexadecimal else 10) if 0 < len(digits) < 8 else 0
    if code in (9, 10, 13) or 32 <= code < 0xD800 or 0xE000 <= code < 0xFFFE or 0x10000 <= code < 0x110000:
        return chr(code)
    raise Malformed("BAD_CHAR_REF")


def end_of_match(pattern: str, text: str, start: int) -> int:
    found = re.compile(pattern).match(text, start)
    return found.end() if found else start
