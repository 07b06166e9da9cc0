"""Turns a light markup into HTML, line by line and character by character."""

SECTION = """\
## Release {number}: naïve café notes

The *quick* release fixes **{number} faults** & adds `x < y` checks.
See [the guide](/guide/{number}) for *more **nested** detail* than this.

- first item with `code`
- second item, **bold** and long enough to look like a real sentence
- third item → [link](/items?id={number})

> Quoted advice: keep "simple" things simple.
"""
ESCAPES = {"&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;"}


def escape(text: str) -> str:
    for character, entity in ESCAPES.items():
        text = text.replace(character, entity)
    return text


def inline(text: str) -> str:
    html = ""
    open_tags: list[str] = []
    position = 0
    while position < len(text):
        character = text[position]
        if character == "*":
            tag = "strong" if text.startswith("**", position) else "em"
            if open_tags and open_tags[-1] == tag:
                html += f"</{open_tags.pop()}>"
            else:
                open_tags.append(tag)
                html += f"<{tag}>"
            position += tag == "strong"
        elif character == "`":
            end = text.find("`", position + 1)
            html += "<code>" + escape(text[position + 1 : end]) + "</code>"
            position = end
        elif character == "[":
            end = text.find(")", position)
            label, _, address = text[position + 1 : end].partition("](")
            html += f'<a href="{escape(address)}">{inline(label)}</a>'
            position = end
        else:
            html += ESCAPES.get(character, character)
        position += 1
    return html


def slug(title: str) -> str:
    return "-".join("".join(c for c in word if c.isalnum()) for word in title.lower().split())


def block(lines: list[str]) -> str:
    first = lines[0]
    if first.startswith("#"):
        title = first.lstrip("# ")
        level = first.index(" ")
        return f'<h{level} id="{slug(title)}">{inline(title)}</h{level}>'
    if all(line.startswith("- ") for line in lines):
        return "<ul>\n" + "\n".join(f"  <li>{inline(line[2:])}</li>" for line in lines) + "\n</ul>"
    if first.startswith(">"):
        return "<blockquote>" + block([line[1:].strip() for line in lines]) + "</blockquote>"
    return "<p>" + inline(" ".join(lines)) + "</p>"


def main() -> str:
    document = "\n".join(SECTION.format(number=number) for number in range(3500))
    html = "\n".join(block(chunk.strip().splitlines()) for chunk in document.split("\n\n"))
    return f"{len(html.encode())} bytes, {html.count('<strong>')} bold, ends {html[-60:]!r}"
