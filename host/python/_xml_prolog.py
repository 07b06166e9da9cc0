"""Scans what lies outside the root element, and takes a document from one part to the next."""

import re

import _xml_syntax as syntax
from _xml_content import ContentScanner
from _xml_entities import Entity
from _xml_syntax import NAME, NAME_CHARACTER, SPACE, Malformed

NEVER, UNLESS_STANDALONE, ALWAYS = range(3)
# The parts of a document, and then the two kinds of external entity.
PROLOG, SUBSET, AFTER_DOCTYPE, ROOT, EPILOG, EXTERNAL_SUBSET, EXTERNAL_CONTENT = range(7)

_MISCELLANY = re.compile(f"{SPACE}++|{syntax.COMMENT}|{syntax.INSTRUCTION}")
_ELEMENT = re.compile(f"<{NAME}")
_DECLARATION_BODY = r"""<![A-Za-z]++(?:[^"'<>\[]++|"[^"]*+"|'[^']*+')*+"""
_DECLARATION = rf"{_DECLARATION_BODY}[>\[]|%{NAME};|]]>|]{SPACE}*+>|<!\[{SPACE}*+(%{NAME};|[A-Z]++){SPACE}*+\["
_DECLARATION_START = (
    rf"""{syntax.MISCELLANY_START}|{_DECLARATION_BODY}(?:["'](?s:.*))?|<!\[[^\[]*|<!?|%(?:{NAME})?|]]|]{SPACE}*"""
)
_PSEUDO_ATTRIBUTE = r"""{0}+{1}{0}*={0}*(?P<{1}_quote>["'])(?P<{1}>{2})(?P={1}_quote)"""
_XML_DECLARATION = r"<\?xml(?:{})?(?:{})?(?:{})?{}*".format(
    _PSEUDO_ATTRIBUTE.format(SPACE, "version", r"1\.[0-9]+"),
    _PSEUDO_ATTRIBUTE.format(SPACE, "encoding", "[A-Za-z][-.0-9A-Za-z_]*"),
    _PSEUDO_ATTRIBUTE.format(SPACE, "standalone", "yes|no"),
    SPACE,
)
_FIELDS = (
    "_external_subset",
    "_included_sections",
    "_is_at_start",
    "_part",
    "_reads_parameters",
    "_uses_foreign_subset",
)


class DocumentScanner(ContentScanner):
    __slots__ = _FIELDS

    def _set_up(self, encoding: str | None, separator: str | None, intern: dict[str, str] | None) -> None:
        super()._set_up(encoding, separator, intern)
        self._part = PROLOG
        self._is_at_start = True
        self._reads_parameters = NEVER
        self._uses_foreign_subset = False
        self._external_subset: tuple[str | None, str | None] = (None, None)
        self._included_sections = 0

    def _xml_declaration(self, source: str) -> None:
        is_document = self._part == PROLOG
        found = re.match(_XML_DECLARATION, source)
        assert found
        version, encoding, standalone = found.group("version", "encoding", "standalone")
        is_complete = version is not None if is_document else encoding and not standalone
        if not is_complete or found.end() != len(source) - 2:
            raise Malformed("XML_DECL" if is_document else "TEXT_DECL", found.end())
        is_wide = self._input.codec.startswith("utf-16") and not self._input.forced_encoding
        if is_wide and encoding and encoding.lower() in ("utf-8", "iso-8859-1", "us-ascii"):
            raise Malformed("INCORRECT_ENCODING", found.start("encoding"))
        if standalone == "yes":
            self._declared.is_standalone = True
            if self._reads_parameters == UNLESS_STANDALONE:
                self._reads_parameters = NEVER
        self._tell(source, self.XmlDeclHandler, version, encoding, {None: -1, "no": 0, "yes": 1}[standalone])

    def _check_standalone(self) -> None:
        if self.NotStandaloneHandler and not self._declared.is_standalone and not self._call(self.NotStandaloneHandler):
            raise Malformed("NOT_STANDALONE")

    def _read_external_declarations(self, entity: Entity) -> bool:
        if not (self._reads_parameters and self.ExternalEntityRefHandler):
            return False
        self._declared.was_external_part_read = False
        self._read_external(None, entity)
        if self._declared.was_external_part_read:
            self._check_standalone()
        return self._declared.was_external_part_read

    def _end_prolog(self) -> None:
        """Reads the external subset, if there is one."""
        is_named = self._external_subset[0] is not None
        if is_named or self._uses_foreign_subset:
            was_incomplete, self._declared.may_be_incomplete = self._declared.may_be_incomplete, True
            if not self._read_external_declarations(Entity(None, (self._base, *self._external_subset), None)):
                self._declared.may_be_incomplete = was_incomplete
        self._part = AFTER_DOCTYPE

    def _enter_root(self) -> None:
        if self._part == PROLOG and self._uses_foreign_subset:
            self._end_prolog()
        self._part = ROOT

    def _parameter_reference(self, source: str) -> None:
        declared, name = self._declared, source[1:-1]
        declared.may_be_incomplete = True
        entity = declared.parameters.get(name) if self._reads_parameters else None
        if entity and entity.text is not None:
            return self._scan_replacement(entity, self._scan_outside)
        if entity and self._read_external_declarations(entity):
            return None
        declared.is_processing = declared.is_standalone
        if not self._reads_parameters:
            self._check_standalone()
        elif not entity:
            if declared.is_standalone:
                raise Malformed("UNDEFINED_ENTITY")
            return self._tell(source, self.SkippedEntityHandler, name, 1)
        if not (entity and self.ExternalEntityRefHandler):
            self._pass_on(source)

    def _conditional_section(self, token: re.Match[str]) -> int:
        """Returns where to go on, or where the section starts if its end has not arrived."""
        keyword = token[1]
        if entity := keyword[0] == "%" and self._declared.parameters.get(keyword[1:-1]):
            keyword = (entity.text or "").strip()
        if keyword == "INCLUDE":
            self._included_sections += 1
            return token.end()
        if keyword != "IGNORE":
            raise Malformed("SYNTAX")
        depth = 1
        for mark in re.compile(r"<!\[|]]>").finditer(token.string, token.end()):
            depth += 1 if mark[0] == "<![" else -1
            if not depth:
                return mark.end()
        return token.start()

    def _declaration(self, token: re.Match[str]) -> int:
        from _xml_doctype import Declaration

        source, part = token[0], self._part
        is_markup = source[0] == "<" and not token[1]
        if is_markup and part == PROLOG:
            self._external_subset = Declaration(self, source, token.start(), False).read_doctype()
            self._part = SUBSET
            if source[-1] == ">":
                self._end_prolog()
                self._tell("", self.EndDoctypeDeclHandler)
        elif part not in (SUBSET, EXTERNAL_SUBSET):
            raise Malformed("SYNTAX")
        elif is_markup:
            Declaration(self, source, token.start(), part == EXTERNAL_SUBSET).read()
        elif source[0] == "%":
            self._parameter_reference(source)
        elif token[1] and part == EXTERNAL_SUBSET:
            return self._conditional_section(token)
        elif source == "]]>" and self._included_sections:
            self._included_sections -= 1
        elif source[0] == "]" and source != "]]>" and part == SUBSET and not self._declared.depth:
            if not self.StartDoctypeDeclHandler:
                self._pass_on("]")
                self._pass_on(source[1:-1])
            self._end_prolog()
            self._tell(">", self.EndDoctypeDeclHandler)
        else:
            raise Malformed("SYNTAX")
        return token.end()

    def _check_unfinished(self, text: str, position: int, is_last: bool) -> None:
        """Raises the error for what is at `position`, unless more text could make a token of it."""
        misplaced = "JUNK_AFTER_DOC_ELEMENT" if self._part == EPILOG else "SYNTAX"
        end = syntax.end_of_match(f"{NAME_CHARACTER}+", text, position)
        if end > position:
            if end < len(text) and text[end] not in " \t\r\n>),[|%?*+":
                raise Malformed("INVALID_TOKEN", end)
            if end < len(text) or is_last:
                raise Malformed(misplaced, position)
        elif _ELEMENT.match(text, position) or text[position] in "(),|[>":
            raise Malformed(misplaced, position)
        elif (end := syntax.end_of_match(_DECLARATION_START, text, position)) < len(text):
            raise Malformed("INVALID_TOKEN", end)

    def _scan_outside(self, text: str, position: int, is_last: bool, floor: int | None = None) -> int:
        while position < len(text):
            if floor is None:
                self._event = position
            if token := _MISCELLANY.match(text, position):
                source = token[0]
                if token[2] == "xml" and self._part == EPILOG:
                    raise Malformed("JUNK_AFTER_DOC_ELEMENT")
                if token[2]:
                    self._instruction(source, token[2], token[3])
                elif token[1] is not None:
                    self._tell(source, self.CommentHandler, syntax.with_plain_newlines(token[1]))
                elif source[-1] == "\r" and token.end() == len(text) and not is_last:
                    break
                else:
                    self._pass_on(source)
                position = token.end()
            elif self._part in (PROLOG, AFTER_DOCTYPE) and _ELEMENT.match(text, position):
                self._enter_root()
                break
            elif token := re.compile(_DECLARATION).match(text, position):
                if self._part == EPILOG:
                    raise Malformed("JUNK_AFTER_DOC_ELEMENT")
                start, position = position, self._declaration(token)
                if position == start:
                    break
            else:
                self._check_unfinished(text, position, is_last)
                break
        return position

    def _scan(self, text: str, is_last: bool) -> int:
        """Returns how much of the text was used."""
        position = 0
        if self._is_at_start and self._part == PROLOG and _ELEMENT.match(text):
            self._is_at_start = False
            self._enter_root()
        elif self._is_at_start:
            token = _MISCELLANY.match(text)
            if not token and not is_last and "<?xml".startswith(text[:5]):
                return 0
            self._is_at_start = False
            if token and token[2] == "xml":
                self._xml_declaration(token[0])
                position = token.end()
        if self._part == EXTERNAL_CONTENT:
            return self._scan_content(text, position, is_last)
        if self._part != ROOT and text:
            position = self._scan_outside(text, position, is_last)
        if self._part == ROOT:
            start, position = position, self._scan_content(text, position, is_last, stop=0)
            if position > start and not self._open:
                self._part = EPILOG
                if position < len(text):
                    position = self._scan_outside(text, position, is_last)
        return position

    def _check_end(self, text: str, position: int) -> None:
        if defect := self._input.defect:
            raise Malformed(defect, len(text) if defect == "INVALID_TOKEN" else position)
        if position < len(text):
            if text.startswith("<![CDATA[", position):
                raise Malformed("UNCLOSED_CDATA_SECTION", len(text))
            raise Malformed("UNCLOSED_TOKEN", position)
        if self._part == EXTERNAL_CONTENT and self._open:
            raise Malformed("ASYNC_ENTITY", position)
        if self._part < EPILOG:
            raise Malformed("NO_ELEMENTS", position)
