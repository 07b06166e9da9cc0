def show(function, *args, **keywords):
    try:
        print(ascii(function(*args, **keywords)))
    except Exception as error:
        print(type(error).__name__, ascii(str(error)))


class Whole:
    def __index__(self):
        return 65

    def __repr__(self):
        return "Wholé"


class Raw:
    def __bytes__(self):
        return b"\xffraw"

    def __repr__(self):
        return "Raw"


def both(template, operand):
    show(lambda: template % operand)
    show(lambda: template.encode() % operand)


for template in "%d %5i %-5u| %05d %+d %.4d %08.4d %-08d| %x %#X %#010x %#o %+#.5x %ld".split() + ["% d", "% +d"]:
    print(template, [template % number for number in [0, 42, -42, True, 2**70, Whole()]], template.encode() % -255)
for template in "%f %.0f %#.0f %10.2e %E %g %#g %G %+08.2f %-9.1f| %F".split():
    print(template, [template % number for number in [0.0, -1.5, 1e20, 3, float("inf"), float("nan")]])
for template in "%s %5s %-5s| %.1s %05s %r %a %c %3c %.0c %b %d %i %x %f".split():
    for value in ["é", b"a", "ab", 2.5, 300, Whole(), Raw()]:
        both(template, (value,))

both("%%|%*d|%-*d|%*d|%.*f|%.*s", (4, 1, 4, 2, -4, 3, 1, 2.25, -1, b"x"))
both("%(a)r %(b(c))d", {"a": 1, "b(c)": 2, b"a": 3, b"b(c)": 4})
for template in [
    "",
    "%",
    "%(",
    "%(a",
    "%(a)",
    "%(b)s",
    "%r%r",
    "%y",
    "%5%",
    "%\0",
    "%*d",
    "%(a)r%r",
    "%." + "9" * 12 + "d",
    "%" + "9" * 30 + "d",
]:
    for operand in [(), 1.5, {"a": 1, b"a": 1}, []]:
        both(template, operand)
both("%c", -1)
both("%c", 2**70)
both("%d", float("inf"))
show(lambda: bytearray(b"%s %s %c") % (memoryview(b"view"), bytearray(b"array"), bytearray(b"c")))
print(("%.1s" % "a€").isascii(), "€%s".__mod__("😀") == "€😀")

for directive in ("%1d", "%6d", "%-6d", "%06d", "%-06d"):
    print([directive % number for number in (0, -7, 100, -99999, 2**61)])
print([b"\xfe%s|%b" % (value, value) for value in (b"", b"a", b"\xff" * 3, bytearray(b"q\x80"))])
