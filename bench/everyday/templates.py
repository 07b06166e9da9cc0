"""Parses page templates into nodes and renders them, with lookups that fall back by exceptions."""

from collections.abc import Iterator
from typing import Any

PAGE = """<h1>{title|upper}</h1>{for shop shops}<h2>{shop.name}</h2><ul>{for item shop.stock}
<li>{item.label|escape}: {item.price}{if item.is_scarce} (only {item.count} left){end}{if item.offer}!{end}</li>{end}
</ul>{end}<p>{contact.mail}</p>"""
FILTERS = {"upper": str.upper, "escape": lambda text: text.replace("&", "&amp;").replace("<", "&lt;")}
Scopes = list[dict[str | None, object]]


def look_up(scopes: Scopes, path: list[str]) -> Any:
    value = next((scope[path[0]] for scope in reversed(scopes) if path[0] in scope), "")
    for name in path[1:]:
        if isinstance(value, dict):
            try:
                value = value[name]
            except KeyError:
                return ""
        else:
            value = getattr(value, name, "")
    return value


class Text:
    def __init__(self, text: str) -> None:
        self.text = text

    def render(self, scopes: Scopes, output: list[str]) -> None:
        output.append(self.text)


class Field:
    def __init__(self, source: str) -> None:
        path, *self.filters = source.split("|")
        self.path = path.split(".")

    def render(self, scopes: Scopes, output: list[str]) -> None:
        text = str(look_up(scopes, self.path))
        for name in self.filters:
            text = FILTERS[name](text)
        output.append(text)


class Block:
    def __init__(self, words: list[str], body: list) -> None:
        self.variable = words[1] if words[0] == "for" else None
        self.path = words[-1].split(".")
        self.body = body

    def render(self, scopes: Scopes, output: list[str]) -> None:
        subject = look_up(scopes, self.path)
        for item in subject if self.variable else [None] * bool(subject):
            scopes.append({self.variable: item})
            try:
                for node in self.body:
                    node.render(scopes, output)
            finally:
                scopes.pop()


def parse(pieces: Iterator[tuple[int, str]]) -> list:
    nodes: list = []
    for index, piece in pieces:
        if index % 2 == 0:
            nodes.append(Text(piece))
        elif piece == "end":
            break
        else:
            nodes.append(Block(piece.split(), parse(pieces)) if " " in piece else Field(piece))
    return nodes


class Item:
    def __init__(self, number: int) -> None:
        self.label, self.price, self.count = f"nuts & bolts {number}", number * 35 % 900, number % 11

    @property
    def is_scarce(self) -> bool:
        return self.count < 3


def main() -> str:
    nodes = parse(enumerate(PAGE.replace("}", "{").split("{")))
    shops = [{"name": f"shop {shop}", "stock": [Item(shop * 20 + each) for each in range(12)]} for shop in range(8)]
    size = 0
    for visit in range(330):
        output: list[str] = []
        for node in nodes:
            node.render([{"title": f"visit {visit}", "shops": shops, "contact": {}}], output)
        size += len("".join(output))
    return f"{size} characters"
