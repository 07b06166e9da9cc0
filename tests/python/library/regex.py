import _sre
import copy
import re


def attempt(function, *args, **keywords):
    try:
        print(repr(function(*args, **keywords)))
    except Exception as error:
        print(type(error).__name__, error)


CASES = [
    (r"(\w+)@(\w+)\.com", "write to ada@example.com today"),
    (r"(a|ab)(c|bcd)(d*)", "abcd"),
    (r"(a*)*b", "aaab"),
    (r"(a*)+?c", "aac"),
    (r"(?:(a)|b)*", "ab"),
    (r"(x){2,3}?y", "xxxxy"),
    (r"(?>a+)a", "aaa"),
    (r"(?:ab)++c", "ababc"),
    (r"a*+b", "aaab"),
    (r"(?<=\d)(?<!0)px", "10px 12px"),
    (r"\b(?!un)\w+", "undo redo"),
    (r"(?=(\d+))\w+\1", "123x12"),
    (r"(<)?\w+(?(1)>|!)", "<tag tag!"),
    (r"(?i)(straße) \1", "STRAßE straße"),
    (r"(?i)k+", "kK\u212a"),
    (r"(?ai)k+", "kK\u212a"),
    (r"(?m)^\s*#.*$", "code\n  # remark\nmore"),
    (r"(?s)/\*.*?\*/", "a /* b\n * c */ d */"),
    (r"[α-ω]+\d", "abc λόγος αβγ٣"),
    (r"[^\W\d]+", "12 naïve😀"),
    (r"😀+.", "x😀😀y"),
    (r"x$", "x\n"),
    (r"x\Z", "x\n"),
    (r"\B", ""),
    (r"[^\s\S]*a", "a"),
    (rb"(?L)\w+\xff", b"\xe9ab\xff"),
]
for source, subject in CASES:
    found = re.search(source, subject)
    print(source, found, found and (found.regs, found.lastindex))

date = re.compile(r"(?P<year>\d{4})-(?P<month>\d\d)(?:-(?P<day>\d\d))?")
found = date.search("on 2024-05, or so", 1, 15)
print(found[0], found["year"], found.group(1, "month"), found.groups(), found.groups("?"), found.groupdict(default=0))
print(found.start(), found.end("month"), found.span(3), found.pos, found.endpos, found.lastgroup, found.string)
print(found.re is date, date.groups, date.flags, date.groupindex, date.pattern, found.expand(r"\2/\g<year>\3\n"))
print(copy.copy(date) is date, copy.deepcopy(found) is found, re.Pattern[str], re.Match[bytes])
print(date.match("x2024-05"), date.match("x2024-05", pos=1), date.fullmatch("2024-05-1"), date.fullmatch("2024-05-11"))
for key in (4, -1, "week", 1 << 80, 1.0, []):
    attempt(found.group, key)
print(re.compile("a", re.I | re.M), re.compile(b"a", re.A), re.compile("a" * 300), re.compile("a", 0x123000))
first = re.compile("a+")
re.purge()
print(first == re.compile("a+"), hash(first) == hash(re.compile("a+")), first != re.compile("a+", re.I), first == "a+")

print(re.findall(r"\w*", "ab c"), re.findall(r"(a)|b", "ab"), re.findall(r"(a)|(b)", "ab"), re.findall("|a", "aa"))
print(re.split(r"(,)|;", "a,b;c"), re.split(r"\b", "a b"), re.split(",", "a,b,c", maxsplit=1), re.split(b"x*", b"axb"))
print([match.span() for match in re.finditer(r"\d*", "1a22")])
scanner = re.compile(r"\w").scanner("ab c")
print(scanner.match(), scanner.search(), scanner.match(), scanner.search(), scanner.pattern)

print(re.sub("x*", "-", "axb"), re.subn(r"(\w)(\d)?", r"\2\1", "a1 b"), re.sub("a", "→", "banana", count=2))
print(re.sub("→", "", "a→b").isascii(), re.sub(r"\d", lambda match: None if match[0] == "1" else match[0] * 2, "123"))
print(re.sub(b"(a)", bytearray(rb"\1\xff".replace(rb"\xff", b"\xff")), memoryview(b"bab")))
print(date.sub(lambda match: date.sub("inner", match[0]) + match["year"], "2020-01 2021-02"))
attempt(re.sub, "a", lambda match: 1, "ba")
attempt(re.sub, "a", b"b", "a")
attempt(re.sub, b"a", "b", b"a")
attempt(re.sub, "a", lambda match: 1 / 0, "a")
attempt(re.sub, "a", r"\2", "a")
attempt(re.match, "a", b"a")
attempt(re.match, b"a", "a")
attempt(re.match, "a", 5)

buffer = bytearray(b"one two")
matches = re.finditer(rb"\w+", buffer)
attempt(buffer.extend, b"!")
last = list(matches)[-1]
del matches, buffer[5:]
print(last.group(), last.span())

for tail in ("", "é", "λ", "\uff21", "😀"):
    lines = "\n".join("x" * size + tail + "y" * (40 - size) + " " * size for size in range(40))
    print([sum(map(len, re.findall(run, lines))) for run in (r"\w+", "[a-z]+", ".+", r"[^x\s]+", r"y\s")])
print(re.match(r"(?:a|b)*c", "ab" * 50_000 + "c").span(), re.match(r"(.)*?$", "x" * 100_000).span(1))

for code in (
    [],
    [16],
    [16, 97],
    [17, 0, 1],
    [15, 99, 1],
    [13, 99, 1],
    [7, 2, 0, 1],
    [24, 6, 2, 1, 16, 97, 1, 1],
    [99, 1],
):
    attempt(_sre.compile, "", 0, code, 0, {}, ())
attempt(_sre.compile, "", 0, [1 << 32], 0, {}, ())
attempt(_sre.template, "", ["", -1, ""])
print(_sre.unicode_tolower(0x130), _sre.ascii_tolower(0xC9), _sre.unicode_iscased(0xDF), _sre.ascii_iscased(0x40))
