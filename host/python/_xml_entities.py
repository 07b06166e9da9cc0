"""What a document type declares, and the guard against entities that expand without measure."""

import re

from _xml_syntax import (
    NAME,
    PREDEFINED,
    REFERENCE,
    Malformed,
    character_of,
)

# Deeper nesting, of entities or in a content model, is refused.
MOST_DEPTH = 100
_WHITE_TO_SPACE = str.maketrans("\t\r\n", "   ")


class Entity:
    def __init__(self, text: str | None, identifiers: tuple[str | None, ...], notation: str | None) -> None:
        self.text = text
        # The base, the system identifier and the public one.
        self.identifiers = identifiers
        self.notation = notation
        self.is_open = False


class Declarations:
    """Shared by a parser and those that it makes for external entities."""

    def __init__(self) -> None:
        self.general: dict[str, Entity] = {}
        self.parameters: dict[str, Entity] = {}
        # For each element and attribute: whether it is plain text, and its default.
        self.attributes: dict[str, dict[str, tuple[bool, str | None]]] = {}
        self.is_standalone = False
        # There is an external subset or a parameter entity, so some entities may be declared out of sight.
        self.may_be_incomplete = False
        self.is_processing = True
        self.was_external_part_read = False
        self.read_size = self.expanded_size = self.depth = 0
        self.free_size = 8 << 20
        self.most_amplification = 100.0
        self.estimates: dict[Entity, int] = {}

    def charge(self, size: int, expected: int = 0) -> None:
        self.expanded_size += size
        total = self.read_size + self.expanded_size + expected
        if total > self.free_size and total > self.read_size * self.most_amplification:
            raise Malformed("AMPLIFICATION_LIMIT_BREACH")

    def _estimate(self, entity: Entity | None, depth: int) -> int:
        """The size of its whole expansion, so that a bomb is refused before any of the work."""
        if entity is None or not entity.text or depth > MOST_DEPTH:
            return 0
        if entity not in self.estimates:
            self.estimates[entity] = 0
            inner = [self._estimate(self.general.get(name), depth + 1) for name in re.findall(REFERENCE, entity.text)]
            self.estimates[entity] = len(entity.text) + sum(inner)
        return self.estimates[entity]

    def open(self, entity: Entity) -> None:
        if entity.is_open:
            raise Malformed("RECURSIVE_ENTITY_REF")
        if self.depth >= MOST_DEPTH:
            raise Malformed("AMPLIFICATION_LIMIT_BREACH")
        size = len(entity.text or "")
        self.charge(size, 0 if self.depth else self._estimate(entity, 0) - size)
        entity.is_open = True
        self.depth += 1

    def close(self, entity: Entity) -> None:
        entity.is_open = False
        self.depth -= 1

    def find(self, name: str) -> Entity | None:
        entity = self.general.get(name)
        if entity is None and (self.is_standalone or not self.may_be_incomplete):
            raise Malformed("UNDEFINED_ENTITY")
        if entity and entity.notation:
            raise Malformed("BINARY_ENTITY_REF")
        return entity

    def attribute_value(self, literal: str) -> str:
        """Line ends must be plain already."""
        literal = literal.translate(_WHITE_TO_SPACE)
        if "&" not in literal:
            return literal
        parts = re.split(REFERENCE, literal)
        if any("&" in part for part in parts[::2]):
            raise Malformed("INVALID_TOKEN")
        parts[1::2] = [PREDEFINED.get(name) or self._in_attribute(name) for name in parts[1::2]]
        return "".join(parts)

    def _in_attribute(self, name: str) -> str:
        if name[0] == "#":
            return character_of(name)
        if not (entity := self.find(name)):
            return ""
        if entity.text is None:
            raise Malformed("ATTRIBUTE_EXTERNAL_ENTITY_REF")
        if "<" in entity.text:
            raise Malformed("INVALID_TOKEN")
        self.open(entity)
        value = self.attribute_value(entity.text)
        self.close(entity)
        return value

    def entity_value(self, literal: str, allows_parameters: bool) -> str:
        def replace(found: re.Match[str]) -> str:
            reference, parameter = found.groups()
            if reference:
                return character_of(reference) if reference[0] == "#" else found[0]
            if not parameter:
                raise Malformed("INVALID_TOKEN")
            if not allows_parameters:
                raise Malformed("PARAM_ENTITY_REF")
            entity = self.parameters.get(parameter)
            if entity is None or entity.text is None:
                self.is_processing = self.is_standalone
                return ""
            self.open(entity)
            value = self.entity_value(entity.text, True)
            self.close(entity)
            return value

        return re.sub(f"{REFERENCE}|%({NAME});|[&%]", replace, literal)


def collapse_spaces(value: str) -> str:
    return " ".join(filter(None, value.split(" ")))
