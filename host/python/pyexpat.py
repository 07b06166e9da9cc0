"""A streaming XML parser with the interface of Expat. It does not validate, and it fetches nothing."""

import _natives
import _xml_parser
import _xml_prolog
import _xml_syntax

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any
del TYPE_CHECKING

# The release whose behaviour this follows. The library asks, to learn what it can use.
version_info = (2, 7, 1)
EXPAT_VERSION = "expat_2.7.1"
native_encoding = "UTF-8"
features = [("sizeof(XML_Char)", 1), ("sizeof(XML_LChar)", 1), ("XML_DTD", 0), ("XML_NS", 0), ("XML_GE", 0)]

XML_PARAM_ENTITY_PARSING_NEVER = _xml_prolog.NEVER
XML_PARAM_ENTITY_PARSING_UNLESS_STANDALONE = _xml_prolog.UNLESS_STANDALONE
XML_PARAM_ENTITY_PARSING_ALWAYS = _xml_prolog.ALWAYS

ExpatError = error = _xml_syntax.ExpatError
XMLParserType = _xml_parser.xmlparser
errors = _xml_syntax.errors
model = _xml_syntax.model

_NEW_DICT: Any = object()


@_natives.builtin
def ErrorString(code: int, /) -> str | None:
    """Return the message for an error's code."""
    return _xml_syntax.MESSAGES.get(_natives.to_int(code, 64))


@_natives.builtin
def ParserCreate(
    encoding: str | None = None, namespace_separator: str | None = None, intern: Any = _NEW_DICT
) -> _xml_parser.xmlparser:
    """Return a new parser. With a separator, each name is reported after its namespace."""
    for name, value in ("encoding", encoding), ("namespace_separator", namespace_separator):
        if value is not None and not isinstance(value, str):
            raise TypeError(f"ParserCreate() argument '{name}' must be str or None, not {type(value).__name__}")
    if namespace_separator and len(namespace_separator.encode()) > 1:
        raise ValueError("namespace_separator must be at most one character, omitted, or None")
    if intern is _NEW_DICT:
        intern = {}
    elif intern is not None and not isinstance(intern, dict):
        raise TypeError("intern must be a dictionary")
    return _xml_parser.new_parser(encoding, namespace_separator, intern)
