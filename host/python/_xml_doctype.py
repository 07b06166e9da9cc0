"""Reads the declarations of a document type, and tells the parser's handlers."""

import re

import _xml_syntax as syntax
from _xml_entities import MOST_DEPTH, Declarations, Entity, collapse_spaces
from _xml_syntax import NAME, NAME_CHARACTER, SPACE, Malformed

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    type Model = tuple[int, int, str | None, tuple[Model, ...]]

_TOKEN = re.compile(rf""""[^"]*"|'[^']*'|{SPACE}+|%{NAME};|<![A-Za-z]+|#?{NAME_CHARACTER}+[?*+]?|\)[?*+]?|(?s:.)""")
_NAME = re.compile(NAME)
_ATTRIBUTE_TYPES = ("CDATA", "ID", "IDREF", "IDREFS", "ENTITY", "ENTITIES", "NMTOKEN", "NMTOKENS")


def _may_follow(token: str, character: str) -> bool:
    """A keyword, a literal or a name needs a space after it, unless one of a few signs comes next."""
    if token.startswith("<!"):
        signs = ""
    elif token[0] in "\"'":
        signs = ">["
    elif _NAME.match(token[-1]) or token[-1] in "-.0123456789":
        signs = ">[),|"
    else:
        return True
    return character in " \t\r\n%" or character in signs


class Declaration:
    """The text from `<!` to `>`, or to the `[` of a DOCTYPE. `start` is its offset."""

    def __init__(self, parser: Any, text: str, start: int, is_external: bool) -> None:
        self.parser = parser
        self.declared: Declarations = parser._declared
        self.is_external = is_external
        self.text = text
        self.offset = start
        self.tokens: list[tuple[str, int]] = []
        self._split(text, start)
        self.tokens.reverse()

    def _split(self, text: str, start: int, is_replacement: bool = False) -> None:
        for found in _TOKEN.finditer(text):
            token, offset = found[0], start if is_replacement else start + found.start()
            if token[0] == "%" and len(token) > 1:
                if not self.is_external:
                    raise Malformed("PARAM_ENTITY_REF", offset)
                entity = self.declared.parameters.get(token[1:-1])
                if entity is None or entity.text is None:
                    self.declared.is_processing = self.declared.is_standalone
                    continue
                self.declared.open(entity)
                self._split(entity.text, offset, True)
                self.declared.close(entity)
            elif token[0] not in " \t\r\n":
                self.tokens.append((token, offset))
                if not _may_follow(token, text[found.end() : found.end() + 1]):
                    raise Malformed("INVALID_TOKEN", start if is_replacement else start + found.end())

    def peek(self) -> str:
        return self.tokens[-1][0] if self.tokens else ">"

    def next(self) -> str:
        if not self.tokens:
            raise Malformed("SYNTAX", self.offset)
        token, self.offset = self.tokens.pop()
        return token

    def accept(self, token: str) -> bool:
        return self.peek() == token and bool(self.next())

    def require(self, condition: object) -> None:
        if not condition:
            raise Malformed("SYNTAX", self.offset)

    def name(self, token: str = "", may_have_prefix: bool = True) -> str:
        token = token or self.next()
        self.require(_NAME.fullmatch(token))
        if self.parser._separator is not None and ":" in token:
            self.require(may_have_prefix and syntax.is_prefixed(token))
        return syntax.check_name(token)

    def literal(self) -> str:
        token = self.next()
        self.require(token[0] in "\"'" and len(token) > 1)
        return syntax.with_plain_newlines(token[1:-1])

    def identifiers(self, may_lack_system: bool = False) -> tuple[str | None, str | None]:
        """The system identifier and the public one."""
        if self.accept("SYSTEM"):
            return self.literal(), None
        self.require(self.next() == "PUBLIC")
        public = self.literal()
        if wrong := re.search(r"[^-a-zA-Z0-9 \n'()+,./:=?;!*#@$_%]", public):
            raise Malformed("PUBLICID", self.offset + 1 + wrong.start())
        return None if may_lack_system and self.peek() == ">" else self.literal(), " ".join(public.split())

    def tell(self, handler: Any, *arguments: object) -> None:
        if handler:
            self.parser._call(handler, *arguments)
        elif self.parser._default:
            for token in _TOKEN.findall(self.text):
                self.parser._pass_on(token)

    def read_doctype(self) -> tuple[str | None, str | None]:
        self.require(self.next() == "<!DOCTYPE")
        name = self.name()
        identifiers = (None, None) if self.peek() in ("[", ">") else self.identifiers()
        if identifiers[0] is not None:
            self.declared.may_be_incomplete = True
            if not self.parser._reads_parameters:
                self.parser._check_standalone()
        last = self.next()
        self.require(last in ("[", ">"))
        if last == ">" and self.parser.EndDoctypeDeclHandler:
            self.text = self.text[:-1]
        self.tell(self.parser.StartDoctypeDeclHandler, name, *identifiers, int(last == "["))
        return identifiers

    def read(self) -> None:
        readers = {
            "<!ELEMENT": self.read_element,
            "<!ATTLIST": self.read_attributes,
            "<!ENTITY": self.read_entity,
            "<!NOTATION": self.read_notation,
        }
        keyword = self.next()
        self.require(keyword in readers)
        readers[keyword]()

    def finish(self) -> None:
        self.require(self.next() == ">" and not self.tokens)

    def read_notation(self) -> None:
        name, identifiers = self.name(may_have_prefix=False), self.identifiers(may_lack_system=True)
        self.finish()
        self.tell(self.parser.NotationDeclHandler, name, self.parser._base, *identifiers)

    def read_entity(self) -> None:
        parser, declared = self.parser, self.declared
        is_parameter, name = self.accept("%"), self.name(may_have_prefix=False)
        text = notation = system = public = None
        if self.peek()[0] in "\"'":
            text = declared.entity_value(self.literal(), self.is_external)
        else:
            system, public = self.identifiers()
            notation = self.name(may_have_prefix=False) if not is_parameter and self.accept("NDATA") else None
        self.finish()
        entities = declared.parameters if is_parameter else declared.general
        if not declared.is_processing or name in entities or (name in syntax.PREDEFINED and not is_parameter):
            return self.tell(None)
        identifiers = (parser._base, system, public)
        entities[name] = Entity(text, identifiers, notation)
        if notation and parser.UnparsedEntityDeclHandler:
            return self.tell(parser.UnparsedEntityDeclHandler, name, *identifiers, notation)
        return self.tell(parser.EntityDeclHandler, name, int(is_parameter), text, *identifiers, notation)

    def attribute_type(self) -> str:
        kind = self.next()
        if kind in _ATTRIBUTE_TYPES:
            return kind
        if kind == "NOTATION":
            kind += self.next()
        self.require(kind in ("(", "NOTATION("))
        while True:
            choice = self.next()
            self.require(re.fullmatch(f"{NAME_CHARACTER}+", choice))
            separator = self.next()
            self.require(separator in ("|", ")"))
            kind += choice + separator
            if separator == ")":
                return kind

    def read_attributes(self) -> None:
        element, declared = self.name(), self.declared
        handler = declared.is_processing and self.parser.AttlistDeclHandler
        while self.peek() != ">":
            name, kind = self.name(), self.attribute_type()
            is_required, default = self.accept("#REQUIRED"), None
            if not is_required and not self.accept("#IMPLIED"):
                is_required, literal = self.accept("#FIXED"), self.literal()
                if "<" in literal:
                    raise Malformed("INVALID_TOKEN", self.offset + 1 + literal.index("<"))
                default = declared.attribute_value(literal)
                default = default if kind == "CDATA" else collapse_spaces(default)
            if declared.is_processing:
                declared.attributes.setdefault(element, {}).setdefault(name, (kind == "CDATA", default))
            if handler:
                self.tell(handler, element, name, kind, default, int(is_required))
        self.finish()
        if not handler:
            self.tell(None)

    def particle(self, depth: int) -> Model:
        token = self.next()
        if token != "(":
            name = token.rstrip("?*+")
            return syntax.NAMED, syntax.QUANTIFIERS[token[len(name) :]], self.name(name or token), ()
        self.require(depth < MOST_DEPTH)
        is_mixed = not depth and self.accept("#PCDATA")
        members = [] if is_mixed else [self.particle(depth + 1)]
        separator = "|" if is_mixed or self.peek() == "|" else ","
        while self.accept(separator):
            members.append((syntax.NAMED, 0, self.name(), ()) if is_mixed else self.particle(depth + 1))
        token = self.next()
        self.require(token == ")*" or (token == ")" and not members) if is_mixed else token[0] == ")")
        kind = syntax.MIXED if is_mixed else syntax.CHOICE if separator == "|" else syntax.SEQUENCE
        return kind, syntax.QUANTIFIERS[token[1:]], None, tuple(members)

    def read_element(self) -> None:
        name = self.name()
        if self.peek() == "(":
            model = self.particle(0)
        else:
            keyword = self.next()
            self.require(keyword in ("EMPTY", "ANY"))
            model = (syntax.EMPTY if keyword == "EMPTY" else syntax.ANY, 0, None, ())
        self.finish()
        self.tell(self.parser.ElementDeclHandler, name, model)
