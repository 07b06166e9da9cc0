"""Reading and writing delimited text."""

import csv
import io


def show(action, *args, **kwargs):
    try:
        print(repr(action(*args, **kwargs)))
    except Exception as error:
        print(type(error).__name__, error)


def read(text, **options):
    return list(csv.reader(io.StringIO(text, newline=""), **options))


def write(rows, **options):
    stream = io.StringIO()
    csv.writer(stream, **options).writerows(rows)
    return stream.getvalue()


STYLES = [{"quoting": quoting} for quoting in range(6)] + [
    {"escapechar": "\\"},
    {"escapechar": "\\", "doublequote": False},
    {"escapechar": "\\", "quotechar": None},
    {"delimiter": " ", "skipinitialspace": True},
    {"delimiter": "€", "lineterminator": "|", "strict": True},
]
for style in STYLES:
    print(style)
    for rows in ([["a b", 1, 2.5, None, ""]], [['say "hi"', "x,y", "two\nlines", "back\\slash", "€|"]], [[None], []]):
        show(write, rows, **style)
    for text in ('1,"",,"é"\r\n\r\n 2, "3"', '"a""b","c\nd"e,"f\\"g"\n', 'a\\\nb\\,c,"open', '"x"y\n', "end\\"):
        show(read, text, **style)

reader = csv.reader(["a,b", '"c', 'd"', b"bytes", "e\nf"], "excel")
print(next(reader), next(reader), reader.line_num, reader.dialect is csv.get_dialect("excel"))
show(next, reader)
show(next, reader)
print(csv.field_size_limit(3), csv.field_size_limit())
for text in ("abc", "abcd", '"ab""c"'):
    show(read, text)
csv.field_size_limit(100)

csv.register_dialect("pipes", csv.unix_dialect, delimiter="|")
dialect = csv.get_dialect("pipes")
print(csv.list_dialects(), [getattr(dialect, name) for name in dir(dialect) if not name.startswith("_")])
print(list(csv.DictReader(io.StringIO(write([["k", "v"], [1, 2]], dialect="pipes")), dialect=dialect)))
csv.unregister_dialect("pipes")
show(csv.get_dialect, "pipes")
show(csv.unregister_dialect, "pipes")
for options in (
    {"delimiter": ""},
    {"delimiter": None},
    {"delimiter": "\n"},
    {"quotechar": 1},
    {"quotechar": ","},
    {"quotechar": None, "quoting": 1},
    {"quoting": 9},
    {"lineterminator": 4},
    {"lineterminator": ","},
):
    show(csv.reader, [], **options)
show(csv.reader)
show(csv.writer, None)
show(write, [1])


class Meddling:
    calls = 0

    def __iter__(self):
        return self

    def __next__(self):
        self.calls += 1
        return "a,b" if self.calls > 1 else next(meddled)[0]


meddled = csv.reader(Meddling())
try:
    next(meddled)
except csv.Error as error:
    print(error, next(meddled))
