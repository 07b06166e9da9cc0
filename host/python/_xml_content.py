"""Scans elements and what is in them. `_xml_prolog` builds on this, and `_xml_parser` on that."""

import re

import _xml_syntax as syntax
from _xml import Scanner
from _xml_entities import Declarations, Entity, collapse_spaces
from _xml_input import Input
from _xml_syntax import ATTRIBUTE, CDATA, COMMENTED, END_TAG, REFERRED, START_TAG, TEXT, Malformed

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

XML_NAMESPACE = "http://www.w3.org/XML/1998/namespace"
_XMLNS_NAMESPACE = "http://www.w3.org/2000/xmlns/"
_NEEDS_WORK = re.compile("[&\t\r\n]")
HANDLERS = [
    f"{name}Handler"
    for name in (
        "AttlistDecl Comment ElementDecl EndCdataSection EndDoctypeDecl "
        "EndElement EndNamespaceDecl EntityDecl ExternalEntityRef NotStandalone "
        "NotationDecl ProcessingInstruction SkippedEntity StartCdataSection StartDoctypeDecl "
        "StartElement StartNamespaceDecl UnparsedEntityDecl XmlDecl "
    ).split()
]
_FIELDS = (
    *(name for name in HANDLERS if not hasattr(Scanner, name)),
    *("_base", "_bindings", "_buffer_size", "_buffer_used", "_declared", "_expands_entities", "_input", "_intern"),
    *("_namespace_opening", "_omits_defaults", "_on_unknown_entity", "_separator", "_shows_prefixes"),
)


class ContentScanner(Scanner):  # type: ignore[misc]
    """The base makes these empty containers.

    `_buffer`: text that is yet to be reported.
    `_open`: for each open element, its name as written and as reported, and the bindings that it hides.
    `_element_names` and `_attribute_names`: names as reported under the current bindings.
    """

    __slots__ = _FIELDS
    AttlistDeclHandler: Any
    CommentHandler: Any
    ElementDeclHandler: Any
    EndCdataSectionHandler: Any
    EndDoctypeDeclHandler: Any
    EndElementHandler: Any
    EndNamespaceDeclHandler: Any
    EntityDeclHandler: Any
    ExternalEntityRefHandler: Any
    NotStandaloneHandler: Any
    NotationDeclHandler: Any
    ProcessingInstructionHandler: Any
    SkippedEntityHandler: Any
    StartCdataSectionHandler: Any
    StartDoctypeDeclHandler: Any
    StartElementHandler: Any
    StartNamespaceDeclHandler: Any
    UnparsedEntityDeclHandler: Any
    XmlDeclHandler: Any

    def _set_up(self, encoding: str | None, separator: str | None, intern: dict[str, str] | None) -> None:
        self.AttlistDeclHandler = self.CommentHandler = self.ElementDeclHandler = self.EndCdataSectionHandler = None
        self.EndDoctypeDeclHandler = self.EndElementHandler = self.EndNamespaceDeclHandler = None
        self.EntityDeclHandler = self.ExternalEntityRefHandler = self.NotStandaloneHandler = None
        self.NotationDeclHandler = self.ProcessingInstructionHandler = self.SkippedEntityHandler = None
        self.StartCdataSectionHandler = self.StartDoctypeDeclHandler = self.StartElementHandler = None
        self.StartNamespaceDeclHandler = self.UnparsedEntityDeclHandler = self.XmlDeclHandler = None
        # These three are for `_elementtree`.
        self._namespace_opening, self._splits_lines = "", True
        self._on_unknown_entity: Any = None
        self._input = Input(encoding)
        self._declared = Declarations()
        self._separator = separator
        self._intern = intern
        self._base: str | None = None
        self._default: Any = None
        self._on_text: Any = None
        self._expands_entities = True
        self._is_buffering = self._orders_attributes = self._omits_defaults = self._shows_prefixes = False
        self._buffer_size, self._buffer_used = 8192, 0
        # The offset of the token being handled. Inside an entity it stays at the reference.
        self._event = 0
        self._bindings: dict[str | None, str | None] = {"xml": XML_NAMESPACE}

    def _flush(self) -> None:
        if self._buffer:
            text = "".join(self._buffer)
            self._buffer.clear()
            self._buffer_used = 0
            if self._on_text:
                self._on_text(text)

    def _call(self, handler: Any, *arguments: object) -> Any:
        self._flush()
        return handler(*arguments)

    def _pass_on(self, source: str) -> None:
        if self._default and source:
            self._call(self._default, source)

    def _tell(self, source: str, handler: Any, *arguments: object) -> None:
        if handler:
            self._call(handler, *arguments)
        else:
            self._pass_on(source)

    def _text(self, text: str, source: str) -> None:
        if self._is_buffering and self._on_text:
            if self._buffer_used + len(text) > self._buffer_size:
                self._flush()
            self._buffer.append(text)
            self._buffer_used += len(text)
        elif self._on_text:
            for piece in syntax.LINE_PIECES.findall(text) if self._splits_lines and "\n" in text else (text,):
                if self._on_text:
                    self._on_text(piece)
        elif self._default:
            for piece in re.findall(r"[^\r\n]+|\r\n?|\n", source):
                self._pass_on(piece)

    def _instruction(self, source: str, target: str, data: str | None) -> None:
        if target.lower() == "xml":
            raise Malformed("MISPLACED_XML_PI") if target == "xml" else Malformed("INVALID_TOKEN", self._event + 5)
        if ":" in target and self._separator is not None:
            raise Malformed("INVALID_TOKEN", self._event + 2 + target.index(":"))
        data = syntax.with_plain_newlines(data or "")
        self._tell(source, self.ProcessingInstructionHandler, syntax.check_name(target), data)

    def _resolve(self, name: str, is_element: bool) -> str:
        reported = name if name.isascii() else syntax.check_name(name)
        if self._separator is not None and (":" in name or None in self._bindings):
            prefix, colon, local = name.rpartition(":")
            if colon and not syntax.is_prefixed(name):
                raise Malformed("INVALID_TOKEN")
            namespace = self._bindings.get(prefix or None) if colon or is_element else None
            if colon and not namespace:
                raise Malformed("UNBOUND_PREFIX")
            if namespace:
                suffix = (prefix,) if colon and self._shows_prefixes and self._separator else ()
                reported = self._namespace_opening + self._separator.join((namespace, local, *suffix))
        if self._intern is not None:
            reported = self._intern.setdefault(reported, reported)
        (self._element_names if is_element else self._attribute_names)[name] = reported
        return reported

    def _set_binding(self, prefix: str | None, namespace: str | None) -> None:
        if self._bindings.get(prefix) != namespace:
            self._bindings[prefix] = namespace
            self._element_names.clear()
            self._attribute_names.clear()

    def _bind(self, attributes: dict[str, str]) -> list[tuple[str | None, str | None]]:
        """Takes the declarations of namespaces out of the attributes. Returns the bindings that they hide."""
        hidden = []
        for name in [name for name in attributes if name == "xmlns" or name.startswith("xmlns:")]:
            prefix, namespace = name[6:] or None, attributes.pop(name) or None
            if name != "xmlns" and not syntax.is_prefixed(name):
                raise Malformed("INVALID_TOKEN")
            if prefix and not namespace:
                raise Malformed("UNDECLARING_PREFIX")
            if prefix == "xmlns":
                raise Malformed("RESERVED_PREFIX_XMLNS")
            if (prefix == "xml") != (namespace == XML_NAMESPACE) or namespace == _XMLNS_NAMESPACE:
                raise Malformed("RESERVED_PREFIX_XML" if prefix == "xml" else "RESERVED_NAMESPACE_URI")
            # A separator that a URI cannot hold would make the reported name ambiguous.
            if namespace and self._separator and self._separator in namespace:
                if not re.match(r"[-\w.~%!$&'()*+,;=:/?#\[\]@]", self._separator):
                    raise Malformed("SYNTAX")
            hidden.append((prefix, self._bindings.get(prefix)))
            self._set_binding(prefix, namespace)
            if self.StartNamespaceDeclHandler:
                self._call(self.StartNamespaceDeclHandler, prefix, namespace)
        return hidden

    def _read_attributes(self, token: re.Match[str]) -> dict[str, str]:
        source = token[3]
        found = ATTRIBUTE.findall(source)
        attributes = {name: double or single for name, double, single in found}
        if len(attributes) < len(found):
            seen = set()
            for each in ATTRIBUTE.finditer(source):
                if each[1] in seen:
                    raise Malformed("DUPLICATE_ATTRIBUTE", token.start(3) + each.start())
                seen.add(each[1])
        if _NEEDS_WORK.search(source):
            if stray := re.search(f"(?!{syntax.REFERENCE}){syntax.REFERENCE_START}", source):
                raise Malformed("INVALID_TOKEN", token.start(3) + stray.end())
            for each in ATTRIBUTE.finditer(source):
                try:
                    value = self._declared.attribute_value(syntax.with_plain_newlines(attributes[each[1]]))
                except Malformed as error:
                    if error.name not in ("UNDEFINED_ENTITY", "AMPLIFICATION_LIMIT_BREACH"):
                        error.offset = token.start(3) + source.index("&", each.start())
                    raise
                attributes[each[1]] = value
        return attributes

    def _apply_declarations(self, element: str, attributes: dict[str, str]) -> None:
        declarations = self._declared.attributes[element]
        self._declared.charge(len(declarations))
        for name, (is_plain, default) in declarations.items():
            if name in attributes:
                attributes[name] = attributes[name] if is_plain else collapse_spaces(attributes[name])
            elif default is not None and (not self._omits_defaults or self._declares_namespace(name)):
                attributes[name] = default

    def _declares_namespace(self, name: str) -> bool:
        return self._separator is not None and name.partition(":")[0] == "xmlns"

    def _start_element(self, token: re.Match[str]) -> None:
        name, source, slash = token.group(2, 3, 4)
        attributes: Any = self._read_attributes(token) if source else {}
        has_declarations = name in self._declared.attributes
        if has_declarations:
            self._apply_declarations(name, attributes)
        hidden = None
        if attributes:
            if self._separator is not None and (has_declarations or "xmlns" in source):
                hidden = self._bind(attributes)
            known, count = self._attribute_names, len(attributes)
            attributes = {known.get(key) or self._resolve(key, False): value for key, value in attributes.items()}
            if len(attributes) < count or (self._shows_prefixes and count > 1 and self._has_clash(attributes)):
                raise Malformed("DUPLICATE_ATTRIBUTE")
        reported = self._element_names.get(name) or self._resolve(name, True)
        self._open.append((name, reported, hidden))
        if handler := self.StartElementHandler:
            if self._orders_attributes:
                attributes = [part for pair in attributes.items() for part in pair] if attributes else []
            if self._buffer:
                self._flush()
            handler(reported, attributes)
        elif not (slash and self.EndElementHandler):
            self._pass_on(token[0])
        if slash:
            if not self._declared.depth:
                self._event = token.end()
            self._end_element("")

    def _has_clash(self, attributes: dict[str, str]) -> bool:
        """Two prefixes can stand for one namespace."""
        return bool(self._separator) and len(attributes) > len(
            {name.rpartition(self._separator or "")[0] or (name,) for name in attributes}
        )

    def _end_element(self, source: str) -> None:
        _, reported, hidden = self._open.pop()
        if handler := self.EndElementHandler:
            if self._buffer:
                self._flush()
            handler(reported)
        else:
            self._pass_on(source)
        if hidden:
            for prefix, namespace in reversed(hidden):
                self._set_binding(prefix, namespace)
                if self.EndNamespaceDeclHandler:
                    self._call(self.EndNamespaceDeclHandler, prefix)

    def _read_external(self, context: str | None, entity: Entity) -> None:
        self._declared.open(entity)
        if not self._call(self.ExternalEntityRefHandler, context, *entity.identifiers):
            raise Malformed("EXTERNAL_ENTITY_HANDLING")
        self._declared.close(entity)

    def _scan_replacement(self, entity: Entity, scan: Any) -> None:
        text, event, open_count = entity.text or "", self._event, len(self._open)
        self._declared.open(entity)
        try:
            scanned = scan(text, 0, True, open_count)
            if scanned < len(text):
                raise Malformed("UNCLOSED_TOKEN")
        except Malformed as error:
            raise Malformed(error.name, event) from None
        if len(self._open) != open_count:
            raise Malformed("ASYNC_ENTITY")
        self._declared.close(entity)

    def _reference(self, source: str, name: str) -> None:
        if character := syntax.character_of(name) if name[0] == "#" else syntax.PREDEFINED.get(name):
            return self._text(character, source)
        entity = self._declared.find(name)
        if self._on_unknown_entity and (entity is None or entity.text is None):
            self._on_unknown_entity(name)
            return None
        if entity is None or (entity.text is not None and not self._expands_entities):
            return self._tell(source, self.SkippedEntityHandler, name, 0)
        if entity.text is not None:
            return self._scan_replacement(entity, self._scan_content)
        return self._read_external(name, entity) if self.ExternalEntityRefHandler else self._pass_on(source)

    def _scan_content(self, text: str, position: int, is_last: bool, floor: int | None = None, stop: int = -1) -> int:
        """Goes on until a token is incomplete, or only `stop` elements are open. Returns how far it got.

        In an entity's replacement text, `floor` is how many elements were open before it.
        """
        match, elements, is_source = syntax.CONTENT.match, self._open, floor is None
        is_plain = is_source and not self._declared.attributes
        while True:
            if is_plain:
                start, position = position, self._scan_plain(text, position)
                if position > start and len(elements) == stop:
                    return position
            if not (token := match(text, position)):
                break
            if is_source:
                self._event = position
            kind = token.lastindex
            if kind == TEXT:
                data = token[0]
                if not is_last and token.end() == len(text) and data[-1] in "\r]":
                    # The next piece may complete a line end, or a forbidden ]]>.
                    data = data[: -2 if data.endswith("]]") else -1]
                    if not data:
                        return position
                if "]]>" in data:
                    raise Malformed("INVALID_TOKEN", position + data.index("]]>") + 2)
                self._text(syntax.with_plain_newlines(data) if is_source and "\r" in data else data, data)
                position += len(data)
                continue
            if kind == START_TAG:
                self._start_element(token)
            elif kind == END_TAG:
                if len(elements) <= (floor or 0):
                    raise Malformed("ASYNC_ENTITY")
                if elements[-1][0] != token[END_TAG]:
                    raise Malformed("TAG_MISMATCH", position + 2)
                self._end_element(token[0])
            elif kind == REFERRED:
                self._reference(token[0], token[REFERRED])
            elif kind == COMMENTED:
                self._tell(token[0], self.CommentHandler, syntax.with_plain_newlines(token[COMMENTED]))
            elif kind == CDATA:
                self._tell("<![CDATA[", self.StartCdataSectionHandler)
                if data := token[CDATA]:
                    self._text(syntax.with_plain_newlines(data), data)
                self._tell("]]>", self.EndCdataSectionHandler)
            else:
                self._instruction(token[0], *token.group(CDATA + 1, CDATA + 2))
            position = token.end()
            if len(elements) == stop:
                return position
        if position < len(text) and (end := syntax.end_of_match(syntax.CONTENT_START, text, position)) < len(text):
            raise Malformed("INVALID_TOKEN", end)
        return position
