import io
import tokenize

for source in (
    "",
    "if x:\r\n\ty = '''a\r\n\\'''b''' # c\r\n\r\n",
    "é = ('😀',\n  # inside\n  0x_f) \\\n  + 1e3j",
    "f'{a!r:>{w}}{{' rt'''\n{\nb\n}\\N{DASH}\n'''\n",
    "def f():\n  pass\n  # last",
    "'a\\\nb' $ 0777",
    "(a\n",
    "a \\\n",
    "'''a\nb\n",
    "'a\n",
    "if x:\n    a\n  b\n",
    "if x:\n\ta\n        b\n",
    "a\n\0",
):
    print(ascii(source))
    try:
        for token in tokenize.generate_tokens(io.StringIO(source, newline="\n").readline):
            print(" ", tokenize.tok_name[token.exact_type], ascii(token[1:]))
    except (tokenize.TokenError, SyntaxError) as error:
        print(" ", type(error).__name__, error)

print([ascii(token.string) for token in tokenize.tokenize(io.BytesIO(b"# coding: latin-1\n'\xe9'").readline)])

# Style checkers count on a line being read only when its first token is due.
lines = iter(["a = (\n", "1)\n", "'''\n", "\n", "'''\n", "b\n"])
taken = []


def readline():
    taken.append(next(lines))
    return taken[-1]


print([(token.end[0], len(taken)) for token in tokenize.generate_tokens(readline)])

try:
    print(list(tokenize.generate_tokens(io.StringIO("\ud800x = 1\n").readline)))
except UnicodeEncodeError as error:
    print(error)
