// The statements of a hot loop.
import { list, paragraphs } from "./templates.ts";

export const COMMON_STATEMENTS = [
  "<target> = <bounded>",
  "out.append(<number>)",
  "out.append(<number>)",
  "<variable> = <bounded>",
  "if <when>: <change>",
];

/** In these an object may lose its last owner while it is still in use. */
export const LENDING_STATEMENTS =
  list(`<lender> = <lent> ;; <lender> = <lent>; out.append((<fresh>, <lent>)) ;; <lender>, <lender> = <lent>, <lent>
    out.append((<lent>, <lent>, <fresh>)) ;; out.append({str(<lent>): <lent>, 1: <fresh>}) ;; out.append([<lent>, <fresh>, <lent>])
    lent = <lent>; <lender> = <fresh>; out.append((<fresh>, lent)) ;; out.append({j: <lent> for j in (<fresh>, 1)[1:]})
    lent = <fresh>; spare = <lent>; lent = <fresh>; out.append((<fresh>, spare)) ;; out.append(<lent> == <lent>)`);

export const SIMPLE_STATEMENTS = [
  ...list(`a, b = b, a ;; a, b, c = b, c, <bounded> ;; a, y = pair ;; items[0], items[i%4] = items[i%4], items[0]
    p.x, p.y = p.y, p.x ;; pair = (<bounded>, <bounded>) ;; b, *_, c = items ;; <target> += <small> ;; x *= <real>
    <target> -= i ;; <variable> ^= i ;; <variable> //= <small> ;; x /= <leaf> ;; x = x * 1e-9 ;; x = x * 1e9 + 0.5
    stack.append(<bounded>) ;; out.append(stack.pop()) ;; <any> = <number> ;; u, v = v, u ;; <any> = text[i%4]
    out.append(<any> + <any>) ;; out.append(<any> <order> <any>) ;; out.append(f"{<any>}:{i:3}" + text[i%3:])
    out.append(locals().get("<variable>")) ;; out.append(bool(<test>)) ;; p = Point(<bounded>, i) ;; held = None
    assert <test>, i ;; if <when>: <change> ;; if <test>: continue ;; out.append([<number> for j in range(2)])
    out.append(ints1(<integer>, <count>)) ;; out.append((ints2(<integer>, <count>), ints2(<integer>, <count>)))
    out.append(texts1(<letter>, <string>)) ;; out.append((texts2(<letter>, <string>), texts2(text[i%3], <string>)))
    out.append(anys1(<literal>, <literal>)) ;; out.append(anys1(<any>, <literal>)) ;; out.append(<words>)
    u = (<words>)[:9] ;; text += <letter>; text = text[-4:] ;; <mutation> ;; <mutation> ;; disturb(i)
    bag.sort(key=<callback>) ;; bag.sort(key=disturb); out.append(bag[:]) ;; out.append(sorted(bag, key=<callback>))
    bag[i%3] = disturb(i) ;; out.append(bag[disturb(i) % 3]) ;; out.append(Key(i % 3) in bag) ;; index[<key>] = <bounded>
    tally[<key>] += 1 ;; table[i%8] = table.get(i%8, 0) + 1 ;; out.append(<complex>) ;; out.append(bag + bag[:i%3])
    index[<key>] += 1 ;; del index[<key>] ;; out.append(sorted(members & {i % 5, 2, 3})) ;; members ^= {i % 9}
    out.append(list(<number> for j in <iterable>)) ;; out.append(tuple(produce(i%3, <leaf>))) ;; a, b = Pair(b, a)
    out.append({j % 3 for j in range(i % 5)}) ;; out.append([*pair, <leaf>, *<iterable>]) ;; a, b = produce(2, <small>)
    out.append({**names, "z": <leaf>}) ;; (a, b), c = pair, <bounded> ;; items[1:3] = pair[:2] ;; Box(1)[i] = <leaf>
    out.append(next(running, None)) ;; running = guarded(<leaf>) ;; running.close() ;; out.append(caller_local("a"))
    kept = (Point(<bounded>, i), lambda: i) ;; out.append(kept[0].x) ;; out.append((y := <bounded>) + y)
    owners[i%3] = Tracked(i); timing.append(len(dead)) ;; timing.append((Tracked(i).x, first(1), len(dead)))`),
  ...LENDING_STATEMENTS,
  // Which equal numbers are one object, and how `pow` rounds a tie, are not CPython's to decide.
  ...list("timing.append(<any> is <any>) ;; timing.append((<leaf>) ** 2)"),
  "for entry in owners.items():\n    timing.append(len(dead))\n    owners[entry[0]] = Tracked(i)\nentry = None",
  "for j, held in owners.items():\n    owners[j] = Tracked(i)\n    timing.append(len(dead))\nheld = None",
  "for held in <owned>:\n    timing.append(len(dead))\n    if <test>: break\nheld = None\ntiming.append(len(dead))",
  "def inner(z):\n    <scope> a\n    a = <bounded>\n    return z + b\nout.append(a + inner(<leaf>) + a)",
  "def walk():\n    <scope> b\n    yield b\n    b = <bounded>\n    yield <number>\nfor j in walk(): out.append(j + b)",
  "late = [lambda: j + c for j in range(2)]\nc = <bounded>\nout.append(late[0]())",
  "key = <key>\nif key in index:\n    <mutation>\n    index[key] = index[key]\nelse: index[key] = <bounded>",
  "try: <any> = table[i % 9]\nexcept KeyError: <any> = <constant>",
  "try: out.append(index[<key>])\nexcept (IndexError, LookupError): pass",
  "try: u = (items, pair, text)[i % 3][i % 6 - 1]\nexcept IndexError: x = 2",
  "try: out.append(next(running))\nexcept StopIteration: running = guarded(1)",
  "try: out.append(next(nested))\nexcept StopIteration: continue\nif <when>: nested = descend(i % 4, <small>)",
  "for j in range(2): out.append(advance(nested))\nif i % 7 == 0: nested = descend(3, <small>)\ntiming.append(len(dead))",
  "push = stack.append\npush(<bounded>)\nfor take in (stack.pop, bag.copy)[:1 + i % 2]: out.append(take())",
  "find = table.get if <test> else p.area\nout.append(find(i % 3))",
  "out.append(Heir(<bounded>, k=i, y=<leaf>).x)",
  "out.append(spread(<bounded>, k=<bounded>, held=Tracked(i)))\ntiming.append(len(dead))",
  "out.append(Counted(<leaf>, by=2) <order> (first, second, only)[i % 3](<bounded>))",
  "held = Tracked(i)\nout.append(len(dead))",
  "Tracked(i).x\nout.append(dead[-2:])",
  "if <when>: held = Meddler(<odd>)\nheld = None",
  "a = <number>\nif isinstance(a, Vector) or a is None or abs(a) > 2**70: a = 3",
];

export const COMPOUND_STATEMENTS = paragraphs(`
if <test>:
...

if <test>:
...
else:
...

<loop>:
...

<loop>:
...
    if <test>: break
else:
...

steps = iter(range(i % 4))
while next(steps, None) is not None and (<test>):
...

try:
...
except <caught> as error:
    out.append(describe(error))

try:
...
finally:
    out.append(i)

with Manager(i & 1):
...

with Manager(False) as manager, Manager(<test>):
...

<loop>:
...
<loop>:
...

<loop>:
    <mutation>
...

steps = 0
while True:
    a = <bounded>
    y = <bounded>
    steps += 1
    if steps > i % 3: break
<loop>:
    out.append(a + y)
...

steps = 0
while steps < 3:
    steps += 1
...
else:
    b = <bounded>

for steps in range(2):
    for j in range(steps, 3):
        c = <bounded>
        if <test>: break
    else:
        continue
...

try:
    if <test>: raise KeyError(i)
except KeyError:
...
else:
...

match <subject>:
    case <pattern>: out.append("first")
    case <pattern> if <test>: out.append("second")
    case n: out.append(type(n).__name__)
if <test>:
...
`);
