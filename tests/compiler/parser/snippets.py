"""Source for the parser's tests. After a change, run record.py with CPython 3.14."""

# One snippet a line, with ⏎ for a line ending inside it.
VALID = r'''
a = b = c, *d = 1, 2.5, 3j, 0xFF, 0o17, 0b1_0, 1_000, 1e-3, .5, 00, ..., None, True
(a) = [b.c, (d[0], *e)] = () = yield from f
a: int; (b): str = yield; c.d: "T" = *e, f;
a += 1; b.c //= 2; d[0] **= 3; e @= f; g >>= 1, 2
del a, (b.c, [d[0]]), (e),
a or b and not c < d | e ^ f & g << h + i * -j ** -k ** await l
(a + b) * c - d % e // f @ g; not not a is not b not in c != d; ~-+a
a if b else c if d else lambda: e if f else g
lambda a, b=1, /, c=2, *d, e, f=3, **g: (h := 1)
f(a, b := 1, *c, d=2, *e, **g, h=3,)(i for i in j if k if l async for m, *n in o).p
a[b]; a[:]; a[b:c:d, ::, *e]; a[*b]; a[b := 1]; a[b,]
(); (a,); [*a, b]; {a, *b}; {}; {a: b, **c,}; {a := 1}; {(a := 1): b}
[a for a in b]; {a for a, in b}; {a: b for (a, b.c) in d}
import a.b as c, d; from ... import (e as f, g,); from ....h.i import *
global a, b; nonlocal c; assert d, e; raise; raise f from g; return *h, i; pass; break; continue
if a: b⏎elif c:⏎  d;⏎⏎  # note⏎elif e: f⏎else:⏎  g
while a := b:⏎  c⏎else: d
async for a, in *b, c:⏎  d⏎else: e
with (a as b, c as (d, e),): f⏎with (a, b) as c, (d): e⏎async with (a).b, (yield): c
try: a⏎except B, C: d⏎except (E, F) as g: h⏎except: i⏎else: j⏎finally: k
try: a⏎except* B as c: d⏎except* E, F: g
@a.b(c)⏎@d := e⏎async def f[T: int = str, *U = *V, **W = X](a: A, /, *b: *B, c: C = 1, **d: D) -> E: g
@a⏎class B[T](C, *d, e=f, **g):⏎  def h(*, i): j⏎class K(): pass
type A[T: (int, str)] = list[T]; type = type(type); match = case[match]; match (a); match[a]: b
match a, *b:⏎  case 1 | -2 | 3 + 4j | "a" "b" | None | c.d as e if f: g⏎  case _: h
match (a):⏎  case [b, *_], (c), (d,), (), *e: f⏎  case {1: g, h.i: j, **k} | L(m, n=o,) | P.Q(): r
"a" 'b' """c⏎d"""; u"e" "f"; b"g" Rb"\h"; ""; """"""
"\a\b\f\n\r\t\v\0\101\x41\u00e9\U0001F600\N{BULLET}\\\'\"\⏎"; b"\xff\101"
"\ud83d\ude00"; "\ud83d" "\ude00"; "😀"; f"\ud83d" f"\ude00"; "\ude00\ud83d"
f"a{b!r:>{c}.{d}}e{{f}}{g = }{h=:x}{i=!s}{*j, k}{(l := 1)}{m:=2}{n != o}"
f"{f"{a["b"]}"}" "c" f"" rf"\d{e}" f"\N{BULLET}{g:}"
f"""{a # note⏎ = }{b:⏎}"""; f"{c⏎}"
t"a{b}{c!r:{d}}" t"{ e.f=}"; t""; rt"\g"
é = "ü😀" + ﬁ.ª; x = """é⏎😀""" + y
a = (1,⏎# note⏎⏎  2) + \⏎  3
"\d\e"; "\400"; b"\u1234"; f"\{a}"; """⏎\q"""
1if a else 0b1or 2
with ("\d") as a: b
from __future__ import barry_as_FLUFL⏎a <> b
'''

INVALID = r"""
a b
a = # note
f(a b)
[a, "b" c "d"]
a = (1,⏎b = 2⏎c
a = [1, 2)
a = (⏎]
a)
a $ b
é = € + 1
a = "b
a = 'b\'
a = '''b⏎c
a b⏎"c
ub"a"
a \ b
a + \
1_
012
0o8
0x
1e+
1abc
1j2
a <> b
from __future__ import barry_as_FLUFL⏎a != b
print "a"
a if b
a if b else pass
pass if a else b
a + not b
-not a
f() = 1
a, 1 = b = c
None = 1
a = yield = 1
a + 1 += 2
a, b: int
[a]: int
f(): int
(a.b := 1)
if a = 1: b
del a, f()
del *a
for f() in a: b
[a for b]
with a as f(): b
with (a as b, c)⏎  d
(*a)
(**a)
[*a for a in b]
[a, b for a in c]
{**a for a in b}
{a: b, c}
{a: b, c d}
{a:}
{a: *b}
f(a=1, b)
f(**a, b)
f(**a, *b)
f(a for a in b, c)
f(a, b for b in c)
f(a=b for b in c)
f(a=)
f(a.b=1)
f(True=1)
f(*a=1)
f(**a=1)
f(*)
def f(a=1, b): c
def f(/, a): b
def f(a, /, b, /): c
def f(*a, /): b
def f(a, /*): b
def f(*): a
def f(*a=1): b
def f(*a, *b): c
def f(**a, b): c
def f(**a=1): b
def f(a=): b
def f((a, b)): c
def f: a
def f() a
def f[](): a
def f[*T: int](): a
lambda *: a
lambda (a): b
class A⏎  b
class A:⏎b
def f():
if a:⏎  b⏎else⏎  c
if a: b⏎else: c⏎elif d: e
 a
if a:⏎    b⏎  c
if a:⏎  @b⏎c
try: a⏎b
try: a⏎except B, C as d: e
try: a⏎except B as c.d: e
try: a⏎except*: b
try: a⏎except B: c⏎except* D: e
import
import a from b
import a as b.c
from a import b,
match a⏎  case b: c
match a:⏎  case b:⏎  c
match a:⏎  case b as _: c
match a:⏎  case b as c.d: e
match a:⏎  case B(c=d, e): f
match a:⏎  case 1 + 2: b
match a:⏎  case 1j + 2j: b
"a" b"c"
t"a" "b"
b"é"
"é\x4"
"\U00110000"
"\N{no such name}"
"\N"
b"\x"
f"{}"
f"{a"
f"{a;}"
f"{a=b}"
f"{a!}"
f"{a!x}"
f"{a! r}"
f"a}"
f"{a)}"
f"{a:⏎}"
f"{a:{b:{c:{d}}}}"
t"{lambda a: b}"
f"a
"""

LAYOUTS = [
    "",
    "# note",
    "if a:\r\n\tb = '''\r\n'''\r\n",
    "if a:\r  b\rc",
    "\fif a:\n \f  b\f\n  c",
    "if a:\n  \\\n    b\n  c",
    "if a:\n\tb\n        c",
    "a\0",
    "\ufeffa",
    "a\xa0b",
    "a\x01",
    "(" * 201,
    "".join(" " * depth + "if a:\n" for depth in range(101)),
]

INTERACTIVE = [
    "",
    "\n",
    "a; b",
    "a\nb",
    "a\n# note",
    "if a: b",
    "if a:\n  b\n",
    "if a:\n  b\n\n",
    "(a,\n",
    "'''a",
    "a b\n",
]
TYPE_COMMENTS = [
    "a = 1  # type: int\nb  # type: ignore[c]\nfor d in e:  # type: F\n  g",
    "def f(a,  # type: A\n  b  # type: B\n):\n  # type: (...) -> C\n  d",
    "a  # type: int",
]

CASES = {
    "valid": [(line.replace("⏎", "\n"), {}) for line in VALID.strip().split("\n")],
    "invalid": [(line.replace("⏎", "\n"), {}) for line in INVALID.strip().split("\n")],
    "layout": [(source, {}) for source in LAYOUTS],
    "modes": [
        *[(source, {"mode": "eval"}) for source in ["a, b\n\n", "a = 1", "", "*a"]],
        *[(source, {"mode": "func_type"}) for source in ["() -> a", "(a, *b, **c) -> d", "(a,) -> b"]],
        *[(source, {"mode": "single"}) for source in INTERACTIVE],
        *[
            (source, {"mode": "single", "dontImplyDedent": True, "allowIncompleteInput": True})
            for source in INTERACTIVE
        ],
        *[(source, {"typeComments": True}) for source in TYPE_COMMENTS],
        *[(source, {"featureVersion": 7}) for source in ["(a := 1)", "type A = b", "t''"]],
    ],
}
