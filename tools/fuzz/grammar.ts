// Templates for programs. In a template, `<name>` is a choice from the table of that name, and a line that holds
// only `...` is a nested block.
//
// Every template must terminate and keep values small, whichever other statements are deleted. So numbers are stored
// only as <bounded>, and what may be a str (`u`, `v`, `text`) never reaches `*`. Nothing depends on an address, which
// rules out comparing containers: they would compare NaNs by identity.

const words = (text: string) => text.split(" ");
const list = (text: string) => text.trim().split(/\s*(?:;;|\n)\s*/);
const paragraphs = (text: string) => text.trim().split("\n\n");

export const CHOICES: Record<string, string[]> = {
  small: words("1 2 3 5 7 10 31 255 1000 (-1) (-3) (-8)"),
  edge: words(`0 True False 2147483647 (-2147483648) 4294967296 3037000500 9007199254740993 (2**62-1) (2**62) \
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
    type(<leaf>) is float ;; <leaf> in (1, 2, 5) ;; i % 9 not in table ;; text[i%3] <order> "b"`),
  operation: list(
    `(<number> <arithmetic> <number>) ;; (<number> <arithmetic> <leaf>) ;; (<leaf> <arithmetic> <small>)`,
  ),
  feature: list(`(<number> <bitwise> <leaf>) ;; (i <bitwise> <edge>) ;; (<leaf> << (i & 63)) ;; (<leaf> >> (i % 70))
    (i << (100 - i) % 66) ;; (<leaf> >> (150 - i)) ;; (-<number>) ;; (+<leaf>) ;; (~int(<leaf>)) ;; (<leaf>) ** 2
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
    len({j: <leaf> for j in range(i%4) if <test>}) ;; any(j > <leaf> for j in <iterable>)`),
  iterable: list(`range(3) ;; range(i%4) ;; range(5, i%3, -2) ;; range(2**62-2, 2**62+1) ;; items ;; pair
    (1, 2.5, True) ;; table ;; table.values() ;; produce(i%4, <leaf>) ;; reversed(items) ;; items[1:]`),
  loop: list(`for j in <iterable> ;; for j in <iterable> ;; for <any> in text ;; for j, y in zip(items, <iterable>)
    for j, y in enumerate(<iterable>) ;; for j, y in table.items()`),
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
    names["k"] = <odd> ;; raise ValueError(i) ;; meddle(<odd>)`),
};

export const COMMON_STATEMENTS = [
  "<target> = <bounded>",
  "out.append(<number>)",
  "out.append(<number>)",
  "<variable> = <bounded>",
  "if <when>: <change>",
];

export const SIMPLE_STATEMENTS = [
  ...list(`a, b = b, a ;; a, b, c = b, c, <bounded> ;; a, y = pair ;; items[0], items[i%4] = items[i%4], items[0]
    p.x, p.y = p.y, p.x ;; pair = (<bounded>, <bounded>) ;; b, *_, c = items ;; <target> += <small> ;; x *= <real>
    <target> -= i ;; <variable> ^= i ;; <variable> //= <small> ;; x /= <leaf> ;; x = x * 1e-9 ;; x = x * 1e9 + 0.5
    stack.append(<bounded>) ;; out.append(stack.pop()) ;; <any> = <number> ;; u, v = v, u ;; <any> = text[i%4]
    out.append(<any> + <any>) ;; out.append(<any> <order> <any>) ;; out.append(f"{<any>}:{i:3}" + text[i%3:])
    out.append(locals().get("<variable>")) ;; out.append(bool(<test>)) ;; p = Point(<bounded>, i) ;; held = None
    assert <test>, i ;; if <when>: <change> ;; if <test>: continue ;; out.append([<number> for j in range(2)])`),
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
`);

export const DEFINITIONS = paragraphs(`
G = <small>

K = <constant>

def clip(a):
    if isinstance(a, Vector): return 1
    return a % 1000003 if isinstance(a, int) and not -2**70 < a < 2**70 else a

def first(a, b=2, c=<constant>):
    return (a <arithmetic> b) <arithmetic> c

def second(a, b=<small>, c=1):
    if a <order> b: return a <arithmetic> K
    return b - c

def outer(a):
    held = Tracked(1)
    return first(a, G) + second(a)

def checked(a, i):
    if <when>: raise KeyError(i)
    return a

def recurse(depth, a):
    return a if depth <= 0 else recurse(depth - 1, a + depth) <arithmetic> 3

def meddle(a):
    global G
    G = Point.scale = a

def make_counter(total):
    def counter(a):
        nonlocal total
        total = (total + a) % 1009
        return total
    return counter
counter = make_counter(0)

def produce(count, a):
    for j in range(count):
        yield a <arithmetic> (j + 1)

class Point:
    scale = <small>
    def __init__(self, x, y=1):
        self.x = x
        self.y = y
    def area(self, by=2): return self.x * by <arithmetic> self.scale
    def __getitem__(self, key): return self.y <arithmetic> key
    @property
    def size(self): return self.x <arithmetic> self.y
    @size.setter
    def size(self, value): self.y = value
    @staticmethod
    def twice(a): return a + a
    @classmethod
    def make(cls, a): return cls(a)

class Child(Point):
    def __init__(self, x):
        self.z = 0
        super().__init__(x, <constant>)
    def area(self, by=3): return super().area(by) + self.z

class Slotted:
    __slots__ = ("x",)
    def __init__(self, x): self.x = x
    def area(self, by=1): return self.x - by

class Vector:
    def __init__(self, x): self.x = x
    def __repr__(self): return f"Vector({self.x!r})"
    def __add__(self, other):
        if isinstance(other, float): return NotImplemented
        return Vector(self.x + other)
    def __radd__(self, other): return Vector(other - self.x)
    def __mul__(self, other):
        return Vector(self.x * other.x) if isinstance(other, Vector) else NotImplemented
    def __gt__(self, other): return self.x > other.x if isinstance(other, Vector) else NotImplemented

class Tracked:
    def __init__(self, x): self.x = x
    def __del__(self): dead.append(self.x)

class Meddler(Tracked):
    def __del__(self): meddle(self.x)

class Manager:
    def __init__(self, swallow): self.swallow = swallow
    def __enter__(self): return self
    def __exit__(self, kind, error, traceback):
        if error: out.append(describe(error))
        return self.swallow
`);

export const STATE = list(`a = <small> ;; b = <small> ;; c = <constant> ;; x = <real> ;; y = <real> ;; j = 1 ;; u = 1
  v = <wild> ;; text = "abc" ;; items = [1, 2, <constant>, 4] ;; pair = (3, <constant>) ;; stack = [1]
  table = {0: 1, 1: 2, 2: <constant>, 3: 4, 4: 5, 5: 6} ;; names = {"k": 1, "a": 2} ;; p = Point(<small>, <constant>)
  slotted = Slotted(<small>) ;; shapes = [Point(2), Child(3), Slotted(4)]`);

/** Undoes most changes of type, so that a loop does not fail in the same way on each later pass. */
export const RECOVERY = "if i % 4 == 0: a = b = G = p.x = 3; c = x = y = j = 2";

export const SUMMARY = list(`out.append((a, b, c)) ;; out.append((x, y, u, v, G)) ;; out.append((items, pair, table))
  out.append((stack, list(vars(p)), len(dead))) ;; out.append((p.x, p.y))`);
