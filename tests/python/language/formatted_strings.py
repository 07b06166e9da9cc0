name, number, width = "Zoë", 1234.5678, 12
print(f"{name} {name!s} {name!r} {name!a} {{braces}} {{{width}}}")
print(f"{number:.2f}|{number:>{width},.1f}|{number:{'*'}^{width}.{1 + 2}}|{name!r:>8}|{width:#06x}|{width:}")
print(f"{width=} {width = } {name=} {name=!s} {number=:.1f} {width + 1 = :>4}")
print(f"{'same ' + 'quotes'} {f'{f"{width}"}'} {'\n'.join('ab')!r} {'#'}")
print(f"{width != 3} {(lambda: 1)()} {(y := 5)} {y:=5} { {1: 2}[1] } {1, 2} {(*name,)} {width if y else 0}")
print(rf"\n{width}\t", f"\N{BULLET}{width}\x41\u00e9", f"a{{b}}{width}", f"")
print(f"""{
    width  # a comment
    + 1
} spans
lines""")
print(f"{True} {None} {True:d} {2**70} {-0.0} {1e16} {[name]} {b'x'} {1j}")


class Shown:
    def __format__(self, specification):
        return f"format({specification})"

    def __str__(self):
        return "str"

    def __repr__(self):
        return "répr"


shown = Shown()
print(f"{shown} {shown:a:b c} {shown!s} {shown!r:>6} {shown!a} {shown=} {shown=:x} {shown:{shown}}")


class Text(str):
    def __str__(self):
        return "overridden"


class Number(int):
    def __repr__(self):
        return "number"


print(f"{Text('a')} {Text('a'):>3} {Number(1)} {Number(1):d}", type(f"{Text('a')}").__name__)


class Wrong:
    def __format__(self, specification):
        return 1


for make in (lambda: f"{Wrong()}", lambda: f"{None:>5}", lambda: f"{name:d}", lambda: f"{width:.2}"):
    try:
        make()
    except (TypeError, ValueError) as error:
        print(type(error).__name__, error)


def snapshots():
    items = [1]
    text = "a"
    text = f"{text}{items}{items.append(2)}{items}{text}"
    return text


print(snapshots())
