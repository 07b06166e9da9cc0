"""Highlights some of Pygments' own source as HTML, then that page and its style sheet for a terminal."""

from pathlib import Path

import pygments
from pygments.formatters import HtmlFormatter, Terminal256Formatter
from pygments.lexers import get_lexer_by_name

root = Path(pygments.__file__).parent
formatter = HtmlFormatter(linenos="inline", style="friendly")
terminal = Terminal256Formatter(style="monokai")
pages = [
    pygments.highlight((root / name).read_text(encoding="utf-8"), get_lexer_by_name("python"), formatter)
    for name in ("lexer.py", "util.py", "cmdline.py", "formatters/html.py", "formatters/latex.py", "lexers/python.py")
]
print(*pages)
print(pygments.highlight(pages[1], get_lexer_by_name("html"), terminal))
print(pygments.highlight(formatter.get_style_defs(".code"), get_lexer_by_name("css"), terminal))
