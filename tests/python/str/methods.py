def show(function, *args, **keywords):
    try:
        print(ascii(function(*args, **keywords)))
    except Exception as error:
        print(type(error).__name__, ascii(str(error)))


for method in ["find", "rfind", "index", "rindex", "count", "startswith", "endswith"]:
    search = getattr("ab€ab€ab", method)
    for args in [("ab",), ("€", 3), ("b", -4, -1), ("",), ("", 8), ("", 9), ("", 3, 2), ("😀",), ("a", None, 10**30)]:
        show(search, *args)
    for args in [(1,), (("x", "ab"),), (("x", 1),), ("a", "b"), ()]:
        show(search, *args)

for method in ["split", "rsplit"]:
    for text in ["", " a  b\u2003c\x1c ", "a,b,,c,"]:
        for args in [(), (None, 0), (None, 1), (",",), (",", 2), (",,",), ("",), (1,)]:
            show(getattr(text, method), *args)
show("a b c".split, maxsplit=1)
lines = "a\nb\r\nc\rd\ve\ff\x1cg\x85h" + "long " * 9 + "\x1e\n"
for text in ["", lines, lines + "\u2028z"]:
    show(text.splitlines)
    show(text.splitlines, keepends=True)
for method in ["partition", "rpartition", "removeprefix", "removesuffix", "strip", "lstrip", "rstrip"]:
    for argument in ["€", "€a", "x", "", None, 1]:
        show(getattr("€a b€", method), argument)
show("\x85\xa0 a \u3000".strip)

for args in [("a", "€"), ("€", "e"), ("", "-"), ("", "-", 2), ("a", "", 1), ("an", "😀"), ("a", "b", 0), (1, "")]:
    show("ban€ana".replace, *args)
print(
    "é".replace("é", "e").isascii(),
    "a€".replace("€", "b") == "ab",
    "".replace("", "x"),
    "aa".replace("a", "b", count=1),
)
print(("ab" * 30).replace("a", "c", 21))

for method in ["ljust", "rjust", "center"]:
    for args in [(-1,), (5,), (6, "€"), (5, "ab"), (5, 1), (2**62,)]:
        show(getattr("ab", method), *args)
print("a".center(4, "*"), [text.zfill(4) for text in ["", "-", "-1", "+€", "12345", "a-"]])
for size in [8, 3, 0, -1, 2**40]:
    show("a\tbc€\t\n\td".expandtabs, tabsize=size)

for items in [[], ["a"], ("a", "é"), "abc", iter(["x", "😀"]), ["a", 1], 1, (c for c in "ab")]:
    show("€".join, items)
print("€".join(["a"]).isascii(), "".join({"k": 1}))

for args in [
    ("ab", "x€"),
    ("a", "b", "c"),
    ({"a": "<>", 98: None},),
    ("a",),
    ("a", "bc"),
    (1, "a"),
    ("a", 1),
    ({"ab": 1},),
    ({1.5: 1},),
]:
    show(lambda: "abcabc€".translate(str.maketrans(*args)))
for table in [{97: -1}, {97: 1.5}, {0x20AC: "e"}, "xyz" * 33, 1, {97: 0x1F600}]:
    show("abcabc€".translate, table)
