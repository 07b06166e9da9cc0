import fc from "fast-check";
import type { Properties } from "./check.ts";
import { damage, edited, joined, letter, oneOf, py, quoted } from "./values.ts";

const SAMPLES = String.raw`
x, *y = a[1:2, ::3], -b ** 2 if c else not d
|x: int = yield_ @ f(a, *b, c=1, **d).e
|del a, (b.c, [d[0]]); assert x < y is not z, "m"; x //= 0x_f + 1_0.5e-3j
|def f[T: int, *U, **P](a, /, b: T = 1, *c: *U, d, **e) -> None:
    global g
    return (yield a), lambda x=1, *, y: (z := x)
|@d(1)
class C[T = int](B, k=1):
    "text"
    def m(self):
        nonlocal __class__
        super().m(); self.__x = 1
|async def f():
    async with a as b, (c):
        async for x in y: await x
    return [x async for x in y if x for z in x], {k: v for k, v in w}
|try:
    raise E from None
except (A, B) as e:
    pass
except C, D: pass
else: x
finally:
    y
|try: x
except* E: y
|while x:
    for a, b in c, d:
        if a: break
        elif b: continue
    else: pass
|match x, y:
    case [1, *r] | (-2.5 + 1j, *r) if r: pass
    case {"k": C(a, b=None) as c, D.e: _, **r}: pass
|import a.b as c, d
from .. import (e as f, g,)
from h import *
|with (a as b, c as d,): type T[U] = {*a, 1}, {**b, 1: 2}
|x = f"a{b!r:>{c}.2}{{{d = }" 'e\N{DASH}\x41' rf'''{f"{g}"}
\n''', t"{h:i}", b"\0" Rb'\q'
|x = (1 +  # note
  2) \
  and sum(a for a in b)
`
  .trim()
  .split("\n|");

const token = fc.oneof(
  oneOf(String.raw`( ) [ ] { } , : ; . = := * ** - ! -> @ | < ... _ x 1 0 1. 1e " ' f" t' b" """ \ # ␣ ␣␣␣␣ $ ?`),
  oneOf(`if else for in is not and lambda def class return yield await async as from import del pass break try except
    with match case type global nonlocal None True print __debug__`).map((word) => ` ${word} `),
  fc.constantFrom("\n", "\n ", "\n\t", "\r\n", "\f", "\\\n"),
  letter,
);
const sample = fc.constantFrom(...SAMPLES).map((each) => `${each}\n`.match(/\w+| +|[^]/g)!);
const source = quoted(edited(sample, token));
const heading = oneOf(
  String.raw`b"" b"\xef\xbb\xbf" b"#coding:latin-1\n" b"#!\r\n#␣coding=utf-8\r\n" b"#coding:none\n"`,
);

export const SOURCE: Properties = {
  edited: py`parsed(${source}, "exec")`,
  tokens: py`parsed(${quoted(joined(token, 7))}, ${oneOf("'exec' 'eval' 'single'")})`,
  // The errors for undecodable source vary in detail.
  bytes: py`or_refused(parsed, damaged(${heading} + ${source}.encode("utf-8", "replace"), ${damage}), "exec")`,
  tokenized: py`or_refused(tokens_of, ${source})`,
};
