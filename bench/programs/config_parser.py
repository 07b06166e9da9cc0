"""Writes nested settings as text, then reads them back with a tokenizer and a recursive descent parser."""

from collections.abc import Iterator

WORDS = {"on": True, "off": False, "nothing": None}


class Token:
    __slots__ = ("kind", "text", "line")

    def __init__(self, kind: str, text: str, line: int) -> None:
        self.kind = kind
        self.text = text
        self.line = line


def tokenize(text: str) -> Iterator[Token]:
    position, line = 0, 1
    while position < len(text):
        character = text[position]
        start = position
        position += 1
        if character == "\n":
            line += 1
        elif character.isspace():
            continue
        elif character in "{}[]=,":
            yield Token(character, character, line)
        elif character == '"':
            position = text.index('"', position) + 1
            yield Token("string", text[start + 1 : position - 1], line)
        else:
            while position < len(text) and (text[position].isalnum() or text[position] in "._"):
                position += 1
            yield Token("name" if character.isalpha() else "number", text[start:position], line)
    yield Token("end", "", line)


class Parser:
    def __init__(self, text: str) -> None:
        self.tokens = tokenize(text)
        self.current = next(self.tokens)

    def expect(self, kind: str) -> str:
        token = self.current
        if token.kind != kind:
            raise SyntaxError(f"line {token.line}: expected {kind}, found {token.text!r}")
        self.current = next(self.tokens)
        return token.text

    def accept(self, kind: str) -> bool:
        if self.current.kind != kind:
            return False
        self.expect(kind)
        return True

    def value(self) -> object:
        if self.accept("{"):
            table = {}
            while not self.accept("}"):
                key = self.expect("name")
                self.expect("=")
                table[key] = self.value()
            return table
        if self.accept("["):
            items = []
            while not self.accept("]"):
                items.append(self.value())
                self.accept(",")
            return items
        if self.current.kind == "number":
            text = self.expect("number")
            return float(text) if "." in text else int(text)
        if self.current.kind == "name":
            return WORDS[self.expect("name")]
        return self.expect("string")


def dump(value: object, depth: int = 0) -> str:
    if isinstance(value, dict):
        indent = "  " * depth
        body = "".join(f"{indent}  {key} = {dump(item, depth + 1)}\n" for key, item in value.items())
        return "{\n" + body + indent + "}"
    if isinstance(value, list):
        return "[" + ", ".join(dump(item, depth) for item in value) + "]"
    if isinstance(value, bool):
        return "on" if value else "off"
    if isinstance(value, str):
        return f'"{value}"'
    return "nothing" if value is None else repr(value)


def service(number: int) -> dict[str, object]:
    return {
        "title": f"service number {number}",
        "enabled": number % 3 != 0,
        "ports": [8000 + number + offset for offset in range(number % 5)],
        "limits": {"processor": number % 16 / 4, "memory": 128 << number % 5, "disk": None},
        "routes": [{"path": f"/v{version}/items", "weight": -version} for version in range(number % 4)],
    }


def main() -> str:
    settings = {f"service_{number}": service(number) for number in range(3800)}
    text = dump(settings)
    return f"{len(text)} characters, round trip {Parser(text).value() == settings}"
