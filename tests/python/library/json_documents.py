import _json
import collections
import enum
import itertools
import json


def attempt(function, *args, **keywords):
    try:
        print(ascii(function(*args, **keywords)))
    except RecursionError:
        print("RecursionError")
    except Exception as error:
        print(type(error).__name__, ascii(str(error)), getattr(error, "__notes__", ""))


print(json.scanner.make_scanner is _json.make_scanner, json.encoder.c_make_encoder is _json.make_encoder)

DOCUMENTS = [
    ' { "a" : [ 1 , -2.5e3 , true , false , null ] , "b" : { } , "a" : [ ] , "" : 0 } ',
    "[0, -0, -0.0, 0.1, 1E2, 1e-400, 1e400, 999999999999999999, 12345678901234567890, 0.12345678901234567890123]",
    "[NaN, Infinity, -Infinity]",
    r'"\"\\\/\b\f\n\r\t\u00e9\ud83d\ude00\ud83d\u0041\udc00"',
    '{"é": "λ", "é\\n": ["😀", "plain text that is longer than one block"]}',
    *[
        "",
        "[",
        "[1,]",
        "[1 2]",
        "{",
        '{"a"',
        '{"a":',
        '{"a":1,}',
        '{"a":1 "b"}',
        "{1:2}",
        "01",
        "1.",
        "1e+",
        "-",
        "nul",
    ],
    *['"open', '"\\', '"\\x"', '"\\u12"', '"\\ud83d\\u12x4"', '"a\tb"', "1" * 5000, "[" * 500_000],
]
for document in DOCUMENTS:
    attempt(json.loads, document)
attempt(json.loads, '"a\tb"', strict=False)
attempt(json.loads, '{"a": {"b": 1}, "c": {}}', object_pairs_hook=tuple, object_hook=len)
attempt(json.loads, '[{"a": {"b": "[1]"}}, {}]', object_hook=lambda found: json.loads(found.get("b", "7")))
attempt(json.loads, "[1, 2.50, NaN]", parse_int=float, parse_float=str, parse_constant=str.lower)
attempt(json.loads, '[[1, {"a": 2}]]', object_hook=lambda found: 1 / 0)
attempt(json.JSONDecoder().raw_decode, "xx[1] rest", 2)
attempt(_json.scanstring, 'a"b\\n"c', 2)
attempt(_json.scanstring, "a", 2)
attempt(_json.encode_basestring, b"a")
first, second = json.loads('[{"%s": 1}, {"%s": 2}]' % ("key" * 40, "key" * 40))
print(next(iter(first)) is next(iter(second)))
keys = {f"key{number}": number for number in range(3000)}
print(json.loads(json.dumps([keys, keys])) == [keys, keys])


class Size(enum.IntEnum):
    LARGE = 3


class Row(list):
    def __iter__(self):
        return iter("row")


Point = collections.namedtuple("Point", "x y")
VALUE = {
    "b": [1, 2.5, None, True, (), {}],
    "a": {"é\x7f": 'λ😀"\\\x01\x0b\n'},
    "c": [Size.LARGE, Point(1, 2**70), Row([0])],
}
attempt(json.dumps, VALUE)
for special in '"\n\x1féλ😀':
    texts = ["a" * size + special * (size % 20) + "z" * (40 - size) for size in range(41)]
    spellings = [json.dumps(texts, ensure_ascii=is_ascii) for is_ascii in (True, False)]
    print([(len(spelling), json.loads(spelling) == texts) for spelling in spellings])
attempt(json.dumps, VALUE, ensure_ascii=False, sort_keys=True, separators=(",", "→"))
for indent in (0, 2, "\t", "→ "):
    attempt(json.dumps, VALUE, indent=indent)
attempt(json.dumps, {1: 0, 2.5: 0, None: 0, False: 0, Size.LARGE: 0, float("inf"): float("nan")})
attempt(json.dumps, [{(): 1}, {(): 1, "a": 2}], skipkeys=True, indent=1)
attempt(json.dumps, [{(): 1}])
attempt(json.dumps, {itertools.count(): 1})
attempt(json.dumps, {"a": [0, float("-inf")]}, allow_nan=False)
attempt(json.dumps, {"a": [0, {1j}]}, default=list)
attempt(json.dumps, [{"a": 1, 2: 3}], sort_keys=True)
attempt(json.dumps, [range(2), {"a": range(1)}], default=list, indent=1)
attempt(json.dumps, [1j], default=lambda value: [value])
attempt(json.dumps, collections.OrderedDict(b=1, a=2))

for depth in (1, 40):
    inner = []
    outer = inner
    for _ in range(depth):
        outer = [outer]
    inner.append(0)
    print(len(json.dumps([outer, outer])))
    inner.append(inner)
    try:
        json.dumps(outer)
    except ValueError as error:
        print(error, len(error.__notes__))
print(len(json.dumps(json.loads("[" * 5000 + "]" * 5000))))

shrinking = [1j, 2j, 3j]
attempt(json.dumps, shrinking, default=lambda value: shrinking.clear())
attempt(_json.make_encoder(None, None, str.upper, "-", ":", ",", False, False, False), {"a": ["b"]}, 2)
attempt(_json.make_encoder(None, None, len, None, ":", ",", False, False, False), {"a": 1}, 0)
attempt(_json.make_encoder, 1, None, None, None, ":", ",", False, False, False)
