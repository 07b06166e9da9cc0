// What each `<name>` in a template can stand for.
import { list, words } from "./templates.ts";

export const CHOICES: Record<string, string[]> = {
  small: words("1 2 3 5 7 10 31 255 1000 (-1) (-3) (-8)"),
  edge: words(`0 True False 2147483647 (-2147483648) 4294967296 3037000500 9007199254740993 (2**62-1) (2**62)
    (-2**62) (-2**62-1) (2**62-200) (2**63-1) (-2**63) (2**64) (10**25)`),
  real: words("0.5 1.0 2.25 (-1.5) 0.1 3.0 1e6"),
  extreme: words("0.0 (-0.0) 5e-324 1e-300 1e-80 1e80 1.7e308 (-1e300) 1e999 (-1e999) (1e999-1e999) 2.0**63 2.0**53"),
  odd: words("<edge> <edge> <edge> <real> <extreme> <extreme> <small> None Vector(2)"),
  wild: words('<odd> <odd> "" "ab" "é€" None (1,2)'),
  variable: words("a b c"),
  any: words("u v"),
  target: words("a b c a b c x y G p.x p.y slotted.x p.size items[i%4] table[i%5] shapes[i%3].x"),
  leaf: words("a b c i i i j x G K <small> <small> <constant>"),
  constant: words("<small> <edge> <real> <real> <extreme>"),
  arithmetic: words("+ + + - - * * // % /"),
  bitwise: words("& | ^"),
  order: words("< <= > >= == !="),
  when: list("i == <pass> ;; i == <pass> ;; i > <pass> ;; i % 50 == 49 ;; i % 7 == 3"),
  pass: words("1 20 45 70 99 110 130 150"),
  bounded: list(`(<number>) % 1009 ;; (<number>) % (2**62+5) ;; int(<number>) & 0xFFFFFFFF ;; float(<number>)
    clip(<number>) ;; clip(<number>) ;; <leaf>`),
  test: list(`<number> <order> <number> ;; <number> <order> <number> ;; <leaf> <order> <number> <order> <leaf>
    <number> ;; not <leaf> ;; <any> ;; <any> is None ;; <any> == <wild> ;; i % 3 ;; i & 1 and <leaf> ;; p ;; stack
    isinstance(<leaf>, int) ;; isinstance(<any>, (str, float)) ;; isinstance(shapes[i%3], Child) ;; <when>
    type(<leaf>) is float ;; <leaf> in (1, 2, 5) ;; i % 9 not in table ;; text[i%3] <order> "b"
    <key> in index ;; i % 11 in members ;; text[i%3] in <string> ;; <any> is p ;; Box(i % 3) ;; i % 4 in Box(2)
    [not Box(i % 3)][0] ;; [<leaf> not in Box(2)][0] ;; [i % 4 in Box(2)][0] ;; Key(i % 2) != Key(<leaf>) ;; Vector(i) < Vector(<leaf>)
    Ranked(i % 3) != Ranked(1) ;; Ranked(i % 5) > Ranked(<leaf>) ;; [Ranked(i) != Ranked(<leaf>), Ranked(i) > Ranked(9)][i & 1]
    <leaf> <order> (1e999 if i % 5 else <real>) ;; (<row>) <order> (<row>) ;; (i % 3, <leaf>) <order> pair
    text <order> <string> ;; <key> in tally ;; (<row>) in members
    Key(i % 3) == Key(1) ;; Key(i % 3) != <leaf> ;; type(shapes[i%3]) is Point ;; hasattr(shapes[i%3], "y")`),
  operation: list(
    `(<number> <arithmetic> <number>) ;; (<number> <arithmetic> <leaf>) ;; (<leaf> <arithmetic> <small>)`,
  ),
  feature: list(`(<number> <bitwise> <leaf>) ;; (i <bitwise> <edge>) ;; (<leaf> << (i & 63)) ;; (<leaf> >> (i % 70))
    (i << (100 - i) % 66) ;; (<leaf> >> (150 - i)) ;; (-<number>) ;; (+<leaf>) ;; (~int(<leaf>)) ;; int(<leaf>) ** 2
    (i / 4) ** 2 ;; (i - 0.5) ** 2
    (i - 99) ** (i % 3) ;; divmod(<number>, <leaf>)[i&1] ;; (<leaf> // (i - <pass>)) ;; (<edge> + i) ;; (<edge> * i)
    (<number> if <test> else <number>) ;; (<leaf> or <number>) ;; (<leaf> and <number>) ;; (<leaf> <order> <number>)
    abs(<number>) ;; min(<number>, <leaf>) ;; max(<leaf>, <number>) ;; int(<number>) ;; float(<number>) ;; y
    bool(<any>) ;; math.sqrt(<number>) ;; math.sqrt(abs(<leaf>)) ;; ord(text[i%3]) ;; len(stack) ;; len(text)
    items[i%4] ;; items[-1 - i%4] ;; items[i//40] ;; items[i>99] ;; pair[i&1] ;; (<number>, <leaf>)[i&1]
    table[i%6] ;; table.get(i%8, <leaf>) ;; names["k"] ;; names.get(text[i%3], 0) ;; stack[-1] ;; round(<leaf>)
    p.x ;; p.y ;; p.size ;; p.scale ;; p[<leaf>] ;; slotted.x ;; shapes[i%3].x ;; Point.scale ;; p.area(<number>)
    shapes[i%3].area() ;; shapes[i%3].area(by=<leaf>) ;; Point(<number>, <leaf>).area() ;; Child(<leaf>).size
    Slotted(<number>).x ;; Point.twice(<leaf>) ;; p.make(<leaf>).x ;; (Vector(<leaf>) + <number>).x
    (<leaf> + Vector(i)).x ;; (Vector(i) * Vector(<leaf>)).x ;; (Vector(i) < Vector(<leaf>)) ;; Tracked(<leaf>).x
    first(<number>) ;; first(<leaf>, <number>) ;; first(<leaf>, c=<leaf>) ;; second(b=<leaf>, a=<number>)
    first(*pair) ;; outer(<number>) ;; checked(<number>, i) ;; recurse(i%5, <leaf>) ;; counter(<leaf>)
    (lambda z: z + <leaf>)(<leaf>) ;; sum([<leaf> + j for j in <iterable>]) ;; sum(j * <leaf> for j in range(3))
    len({j: <leaf> for j in range(i%4) if <test>}) ;; any(j > <leaf> for j in <iterable>)
    <reducer>(<number> for j in <iterable>) ;; <reducer>(j for j in <iterable> if <test>) ;; <reducer>(<iterable>)
    <reducer>(produce(i%4 + 1, <leaf>)) ;; <reducer>(j * y for j in range(1, 3) for y in <iterable>)
    <reducer>(checked(j, i) for j in range(3)) ;; sum(map(<callback>, <iterable>)) ;; max(items, key=<callback>)
    next(produce(2, <leaf>)) ;; next(iter(<iterable>), 0) ;; drive(echo(<leaf>), <leaf>) ;; drive(task(<leaf>), None)
    math.floor(<number>) ;; math.fabs(<leaf>) ;; round(math.<curve>(<leaf> % 9), 6) ;; min(<leaf>, i, <leaf>)
    first(*pair, c=<leaf>) ;; second(<leaf>, **{"c": <leaf>}) ;; spread(<leaf>, <number>, k=<leaf>) ;; spread(*items)
    spread(*pair, **names) ;; only(<leaf>, by=<leaf>) ;; only(<number>) ;; forward(<leaf>, b=<leaf>)
    adder(<leaf>)(<number>) ;; callees[i%5](<leaf>) ;; callees[i//60%5](<number>) ;; Box(2)(<leaf>)
    crowd[i%6].area() ;; crowd[i//50%6].x ;; getattr(crowd[i%6], "y", <leaf>) ;; Lazy().missing ;; len(Box(i % 5))
    Box(i)[<leaf>] ;; (-Box(<leaf>)) ;; Pair(<number>, <leaf>).left ;; Pair(i, <leaf>)[i&1] ;; classify(<subject>)
    index.get(<key>, <leaf>) ;; index.setdefault(<key>, i) ;; len(bag) ;; bag[i%3] ;; data[i%4] ;; b"xyz"[i%3]
    len(<words>) ;; text.find(<letter>) ;; ord(chr(i * 2)) ;; len(range(<small>, i, <small>)) ;; caller_line()
    next((j + <leaf> for j in <iterable> if <test>), <leaf>) ;; next(<number> for j in <iterable> if j > i % 4)
    (<leaf> * Vector(i)).x ;; float(f"{abs(<complex>):.9}") ;; (<complex>).real ;; (<complex>).imag ;; math.gcd(i, <integer>)
    (<large> <bitwise> <large>) ;; (<large> <arithmetic> <large>) ;; (-<large>) ;; (~<large>).bit_count()
    (<large> << i % 66) ;; (<large> >> i % 70) ;; (<large> <order> <large>) ;; tally[<key>] ;; callable(<any>)
    remembered(i % 5) ;; remembered(<leaf>, i & 1) ;; remembered(<key>) ;; min(<leaf>, 1e999) ;; max(<large>, <leaf>)
    crowd[i%6].scale ;; crowd[i%3].size ;; len(type(crowd[i%6]).__name__) ;; len(members <setwise> frozenset(bag))
    careful(<leaf>, i % 3) ;; ints1(<integer>, <count>) ;; ints2(<integer>, <count>) ;; ints1(i, <count>)`),
  owned: list(`(Tracked(1), Tracked(2)) ;; [Tracked(j) for j in range(3)] ;; (Tracked(j) for j in range(3))
    enumerate([Tracked(1), Tracked(2)]) ;; zip(range(3), map(Tracked, range(4))) ;; {1: Tracked(1), 2: Tracked(2)}.items()`),
  // New objects, and ways to come by one that something else holds, which compiled code may then only borrow.
  fresh:
    list(`(text + "x") ;; text.upper() ;; text.center(i % 9) ;; f"{i}k" ;; str(i + 99) ;; (2**70 + i) ;; (1e300 * i)
    b"xyz"[i%2:] ;; (i, text * 2) ;; [i] ;; text.title() ;; complex(i, 1)`),
  lent: list(`<fresh> ;; <fresh> ;; lent ;; lent ;; spare ;; shelf[i%2] ;; shelf[0] ;; holder.x ;; cupboard["k"] ;; spare
    names.get(text, <lent>) ;; names.get(text, <fresh>) ;; cupboard.get("k", <fresh>) ;; (<lent> or <fresh>) ;; (<fresh> if <test> else <lent>)
    (<lent> if i % 3 else <lent>) ;; (<lent>, <fresh>)[i&1] ;; [<lent>].pop() ;; {1: <lent>}[1] ;; (lambda z: z)(<lent>)
    Slotted(<lent>).x ;; getattr(holder, "y", <fresh>) ;; next(iter([<lent>])) ;; max(text.upper(), text.title())
    str(text.upper()) ;; text.upper().strip() ;; (text.upper() + "") ;; f"{text.title()}" ;; shelf.__setitem__(0, <fresh>)
    setattr(holder, "x", <fresh>) ;; cupboard.update(k=<fresh>) ;; cupboard.setdefault("k", <fresh>)`),
  lender: words('lent spare shelf[0] shelf[i%2] holder.x cupboard["k"]'),
  reducer: words("sum sum min max any all"),
  curve: words("sin cos exp log"),
  callback: list("first ;; abs ;; counter ;; disturb ;; disturb ;; (lambda z: z - <leaf>) ;; p.area"),
  key: list(
    "i % 7 ;; i % 7 ;; text[i%3] ;; (i & 1, 2) ;; 1.0 ;; True ;; 2**64 ;; None ;; Key(i % 3) ;; <letter> ;; <row>",
  ),
  row: list(`(i % 3 - 2, -1) ;; (text[:2] + "k", i & 1) ;; Pair(i & 1, 2) ;; ((i % 2, None), 3) ;; (<leaf>, i % 3) ;; pair
    i % 3 - 2 ;; b"xyz"[i%3:] ;; (Key(i % 2), 1)`),
  complex: list(`complex(<leaf>, i) ;; (2j * <leaf>) ;; complex(<extreme>, <real>) ;; (<complex> <arithmetic> <leaf>)
    (<leaf> - <complex>) ;; (<complex> * <complex>) ;; (<complex> + 1.5j) ;; (<complex> / <complex>)`),
  large: list("a ;; i ;; <edge> ;; <small> ;; (1 << i % 70) ;; (i * 0x9E3779B97F4A7C15 & 2**64 - 1) ;; int(<leaf>)"),
  capacity: words("None None 2 6 0"),
  setwise: words("& | - ^"),
  letter: words('"a" "b" "r" "1" "B" "?" "é" "€" "\\x00" "\\xff"'),
  string: words('<letter> "" "rb" "abc" "x1" "café" "a€😀" "0123456789" "+-*/" "AEIOUaeiou"'),
  words: list(`text + <string> ;; text[i%3:] ;; text[::-1] ;; text * (i % 3) ;; str(<leaf>) ;; text.upper()
    f"{<leaf>}|{i:>4}|{<any>!r}" ;; "%s %d" % (<any>, i) ;; <string>.join(str(j) for j in <iterable>) ;; chr(i + 200)
    text.replace(<letter>, <string>) ;; "".join(text[j] for j in range(i%4)) ;; text.split(<letter>)[-1]`),
  integer: words("<small> <small> <edge> 0"),
  count: words("0 1 2 3 7 31 32 33 52 53 61 62 63 64 65 70 128"),
  literal: words("<integer> <integer> <real> <extreme> <string> None () (1,2)"),
  // The bodies of functions that are called with constants, so that they fold once they are inlined.
  foldint: list(`a << b ;; a >> b ;; a <bitwise> b ;; a <arithmetic> (b + 1) ;; -a <arithmetic> (-1 - b) ;; ~a + b
    a <order> b ;; divmod(a, b + 1)[b & 1] ;; abs(a) - b ;; min(a, b) ;; max(a, b, 5) ;; a * a * b ;; float(a) / (b + 1)
    a in (0, 1, 5, 63, 64, 255) ;; b not in (1, 31, 32, 70) ;; len(range(b, 64, 3)) ;; (1, 2, 3)[b % 3] ;; 1 << b
    (<foldint>) + (<foldint>) ;; (<foldint>) if a <order> b else b`),
  foldtext: list(`a in b ;; a in b ;; a not in b ;; a <order> b ;; a in ("a", "b", "é") ;; ord(a) + len(b) ;; a + b
    b and b[0] == a ;; b and b[-1] ;; chr(ord(a) + 1) ;; [each == a for each in b] ;; "a" <= a <= "z"`),
  foldany: list(`a or b ;; a and b ;; not a ;; a == b ;; a != b ;; a is None ;; type(a) is type(b) ;; bool(b)
    isinstance(a, (int, str)) ;; isinstance(b, float) ;; a in (1, 2, "b") ;; (b, a)[not a] ;; classify(a)`),
  subject: list(`<leaf> ;; <any> ;; i % 4 ;; pair ;; items ;; (i % 3, <leaf>) ;; crowd[i%6] ;; Point(i % 2, <leaf>)
    names ;; text[i%3] ;; Pair(i & 1, <leaf>) ;; <literal>`),
  pattern: list(`0 | 1 ;; "a" | "b" ;; None ;; True ;; int(n) ;; float() ;; str(n) ;; (0, n) ;; [n, _, *_]
    (n, 2.5 | 3) ;; {"k": n} ;; Point(0, n) ;; Point(x=n, y=1) ;; Child(z=n) ;; Slotted(x=n) ;; Point(n)`),
  // Growth is bounded without `len`, which a program may rebind.
  mutation: list(`if not bag[11:]: bag.append(i) ;; if not bag[11:]: bag.append(i) ;; if len(bag) > 3: bag.pop()
    bag[:] = [3, i, 1, 2] ;; bag.reverse() ;; bag[i%3] = i ;; del bag[3:] ;; if i % 50 == 49: bag.clear()
    [bag.append(i) for _ in range(9)]; del bag[-9:] ;; if not bag[11:]: bag.extend(range(20))
    index[<key>] = i ;; index.pop(<key>, 0) ;; if i % 7 == 3: index.clear() ;; members.add(i % 13)
    members.discard(i % 5) ;; data[i%4] = i & 255 ;; if not data[11:]: data.append(i & 127)`),
  iterable: list(`range(3) ;; range(i%4) ;; range(5, i%3, -2) ;; range(2**62-2, 2**62+1) ;; items ;; pair
    (1, 2.5, True) ;; table ;; table.values() ;; produce(i%4, <leaf>) ;; reversed(items) ;; items[1:]
    bag ;; bag ;; reversed(bag) ;; index.values() ;; members ;; data ;; b"xyz" ;; reversed(range(i%4)) ;; relay(<leaf>) ;; Countdown(i%4)
    Pair(i, <leaf>) ;; (j + <leaf> for j in range(3)) ;; (items if i & 1 else pair) ;; guarded(<leaf>)`),
  loop: list(`for j in <iterable> ;; for j in <iterable> ;; for <any> in text ;; for j, y in zip(items, <iterable>)
    for j, y in enumerate(<iterable>) ;; for j, y in table.items() ;; for j in range(3)
    for j, y in enumerate(<iterable>, <integer>) ;; for j, (y, c) in enumerate(zip(<iterable>, <iterable>))
    for <any>, j in index.items() ;; for <any> in index ;; for j, <any> in enumerate(<string>)`),
  caught: list("Exception ;; Exception ;; ArithmeticError ;; (TypeError, LookupError) ;; ValueError ;; NameError"),
  change: list(`<variable> = <odd> ;; <variable> = <odd> ;; <variable> = <edge> ;; x = <extreme> ;; <any> = <wild>
    <target> = <odd> ;; G = <odd> ;; globals()["K"] = <odd> ;; del G ;; del <variable> ;; del p.x ;; del slotted.x
    globals()["abs"] = first ;; globals()["len"] = bool ;; globals().pop("abs", 0) ;; globals()["first"] = second
    Point.scale = <odd> ;; p.scale = <odd> ;; Child.scale = <real> ;; Point.area = lambda self, by=3: by
    p.area = first ;; del Child.area ;; Point.size = <small> ;; Point.y = property(lambda self: 4)
    p.__class__ = Child ;; p.__dict__["x"] = <odd> ;; p.__dict__ = {"y": 1, "x": 2} ;; p = Child(<small>)
    Point.__getitem__ = lambda self, key: 9 ;; Point.__bool__ = lambda self: False ;; del Vector.__radd__
    Vector.__add__ = Vector.__mul__ ;; Slotted.__init__ = lambda self, x: None ;; shapes[1] = Slotted(<odd>)
    first.__code__ = second.__code__ ;; first.__defaults__ = (<odd>, <odd>) ;; second.__defaults__ = None
    Point.area.__defaults__ = (<odd>,) ;; counter.__closure__[0].cell_contents = <odd> ;; items = list(pair) * 2
    items = tuple(items) ;; pair = [<odd>, 2] ;; pair = (1, 2, 3) ;; text = "é€😀" ;; table.pop(2, 0)
    names["k"] = <odd> ;; raise ValueError(i) ;; meddle(<odd>) ;; gc.collect() ;; crowd.reverse()
    callees[1] = second ;; Box.__len__ = lambda self: 1 ;; Box.__contains__ = max ;; Lazy.missing = <odd>
    only.__kwdefaults__["by"] = <odd> ;; Point.__match_args__ = ("y", "x") ;; Child.__bases__ = (Wide,)
    Point.__getattr__ = lambda self, name: 5 ;; Point.__setattr__ = lambda self, name, value: None
    Countdown.__next__ = lambda self: next(iter(())) ;; globals()["sum"] = max
    produce.__code__ = (lambda count, a: (yield a)).__code__ ;; data = bytes(data) ;; del Tracked.__del__`),
};
