import _string


def show(function, *args, **keywords):
    try:
        print(ascii(function(*args, **keywords)))
    except Exception as error:
        print(type(error).__name__, ascii(str(error)))


class Point:
    x = [10, {"k": "v", 3: "three"}]

    def __format__(self, specification):
        return f"<{specification}>"

    def __repr__(self):
        return "Pé"


templates = ["", "{{}}", "{}{}", "{1}{0}{1}", "{name}", "{name!r:>6}", "{0!a}", "{0!s:.1}", "{0.x[1][k]}", "{.x[1][3]}"]
templates += ["{0:{1}}", "{:{}{}}", "{0:{name}x}", "{1:}", "{1:03}", "€{name:é^5}", "{0[}", "{0:{1:{1}}}", "{0:{{}}}"]
templates += [
    "{",
    "}",
    "a{0",
    "{0!",
    "{0!r",
    "{0!rr}",
    "{0!x}",
    "{0!\0}",
    "{0:",
    "{a{}",
    "{}{0}",
    "{0}{}",
    "{9}",
    "{other}",
]
templates += [
    "{0.}",
    "{0.x[]}",
    "{0.x[0]y}",
    "{0.y}",
    "{0.x[-1]}",
    "{" + "9" * 30 + "}",
    "{١}",
    "{!r}{!s}",
    "{0.x[0]!r}",
]
for template in templates:
    show(template.format, Point(), 7, "z", name="n€")
    show(lambda: list(_string.formatter_parser(template)))


class Defaults(dict):
    def __missing__(self, key):
        return key.upper()


for template, mapping in [("{a}{b}", Defaults(a=1)), ("{a}", {}), ("{}", {}), ("{a}", 1), ("x", None)]:
    show(template.format_map, mapping)

for specification in "5 >5 ^6 €<4 05 <05 .1 6.2s .0 d + # z =5 , _ ,_ ,, .,  . 5ss \1 ٥".split() + [" ", "9" * 30]:
    show(format, "abc", specification)
print(format("a€", ".1").isascii(), "a".__format__(""))

for name in ["", "0", "a.b[0][k]", "1[", "a..b"]:
    first, rest = _string.formatter_field_name_split(name)
    print(repr(first))
    show(list, rest)
show(_string.formatter_parser, 1)
