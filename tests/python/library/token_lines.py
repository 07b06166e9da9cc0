"""Simple lines take a fast path, and the lines around them do not."""

import io
import tokenize

SOURCES = [
    "if a<<=1.5 ->b:\n    x[0] **= 'a\\'b'  # note\n\n  # alone\n    f(1,\n  2)\n    0x1f\n\ty = ...\n",
    "def f():\n    '''two\n    lines'''\n    return (f'{a}',\n        1.e3, .5, a.b)\nz != ~1",
    "if a:\n    b\n  c\n",
    "a = (1,\n2\n",
    "a = 'open\n",
    "a) \\\n + é $ 1\r\n",
    "class A:\n  def f():\n    pass\n",
]
for source in SOURCES:
    try:
        for token in tokenize.generate_tokens(io.StringIO(source, newline="").readline):
            print(
                tokenize.tok_name[token.type], ascii(token.string), *token.start, *token.end, len(token.line), end="; "
            )
    except (SyntaxError, tokenize.TokenError) as error:
        print(type(error).__name__, error.args[0], end="")
    print()
