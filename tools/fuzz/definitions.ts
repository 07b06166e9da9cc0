// What surrounds a hot loop. A program gets only the definitions and the state that it names.
import { list, paragraphs } from "./templates.ts";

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
    __match_args__ = ("x", "y")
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
    def __rmul__(self, other): return NotImplemented if other == 7 else Vector(other * 2)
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

class Wide(Point):
    def area(self, by=4): return by - self.x

class Narrow(Wide): scale = 9

class Box:
    def __init__(self, x): self.x = x
    def __len__(self): return self.x
    def __contains__(self, item): return item < self.x
    def __getitem__(self, key): return self.x <arithmetic> key
    def __setitem__(self, key, value): out.append((key, value))
    def __call__(self, a): return a <arithmetic> self.x
    def __neg__(self): return self.x

class Lazy:
    def __getattr__(self, name): return len(name)

class Key:
    def __init__(self, x): self.x = x
    def __repr__(self): return f"Key({self.x})"
    def __hash__(self): return self.x + 100
    def __eq__(self, other):
        if isinstance(other, Key): return self.x == other.x
        if len(bag) > 3: bag.pop()
        return NotImplemented

class Ranked:
    def __init__(self, x): self.x = x
    def __eq__(self, other): return self.x == other.x if self.x != 150 else NotImplemented
    def __lt__(self, other): return NotImplemented if other.x == 170 else self.x < other.x or other.x == 90 and []

class Countdown:
    def __init__(self, left): self.left = left
    def __iter__(self): return self
    def __next__(self):
        if self.left <= 0: raise StopIteration
        self.left -= 1
        return self.left

class Pause:
    def __await__(self): return (yield 1)

bag = [3, 1, 2, 5]

index = {0: 1, 1: 2, "a": 3}

members = {1, 2, 3}

tally = defaultdict(int)

def disturb(i):
    text = "abc"
    <mutation>
    return i

def ints1(a, b): return <foldint>

def ints2(a, b): return <foldint>

def texts1(a, b): return <foldtext>

def texts2(a, b): return <foldtext>, <foldtext>

def anys1(a, b): return <foldany>, <foldany>

def spread(*rest, **named): return rest[0] <arithmetic> len(rest) + named.get("k", 1)

def only(a, /, *, by=<constant>): return a <arithmetic> by

def forward(*rest, **named): return first(*rest, **named)

def adder(a): return lambda b: a <arithmetic> b

def careful(a, b):
    try:
        return a // b
    except ZeroDivisionError:
        return -1
    finally:
        out.append(b)

def classify(subject):
    match subject:
        case <pattern>: return 1
        case <pattern>: return 2
        case <pattern>: return 3
    return 0

@lru_cache(maxsize=<capacity>)
def remembered(a, b=1):
    out.append(b)
    return b

def caller_line(): return sys._getframe(1).f_lineno

def caller_local(name): return sys._getframe(1).f_locals.get(name)

def relay(a):
    yield a
    yield from produce(2, a)

def descend(depth, a):
    held = Tracked(depth)
    if depth: yield from descend(depth - 1, a + 1)
    yield a <arithmetic> depth

def advance(resumable):
    try: return next(resumable)
    except StopIteration: return None

class Heir(Point):
    def __init__(self, x, k=0, **named):
        super().__init__(x <arithmetic> k, **named)

class Calling(type):
    def __call__(cls, a, *, by=1): return a <arithmetic> by

class Counted(metaclass=Calling): pass

def guarded(a):
    try:
        yield a
        yield a <arithmetic> 2
    finally:
        timing.append(-1)

def echo(a):
    return a <arithmetic> (yield a)

async def task(a):
    await Pause()
    return a <arithmetic> K

def drive(resumable, sent):
    resumable.send(None)
    try:
        resumable.send(sent)
    except StopIteration as stop:
        return stop.value
`);

export const STATE = list(`a = <small> ;; b = <small> ;; c = <constant> ;; x = <real> ;; y = <real> ;; j = 1 ;; u = 1
  v = <wild> ;; text = "abc" ;; items = [1, 2, <constant>, 4] ;; pair = (3, <constant>) ;; stack = [1]
  table = {0: 1, 1: 2, 2: <constant>, 3: 4, 4: 5, 5: 6} ;; names = {"k": 1, "a": 2} ;; p = Point(<small>, <constant>)
  slotted = Slotted(<small>) ;; shapes = [Point(2), Child(3), Slotted(4)] ;; data = bytearray(b"abcd")
  crowd = [Point(1), Wide(2), Child(3), Slotted(4), Point(5.5), Narrow(6)] ;; running = guarded(1)
  callees = [first, abs, adder(2), Point(3).area, Box(4)] ;; owners = {j: Tracked(j) for j in range(3)}
  kept = (Point(1), None) ;; nested = descend(3, 1) ;; lent = text * 2 ;; spare = text * 3
  shelf = [text * 4, text * 5] ;; holder = Slotted(text * 6) ;; cupboard = {"k": text * 7}`);

/** Undoes most changes of type, so that a loop does not fail in the same way on each later pass. */
export const RECOVERY = "if i % 4 == 0: a = b = G = p.x = 3; c = x = y = j = 2";

export const SUMMARY = list(`out.append((a, b, c)) ;; out.append((x, y, u, v, G)) ;; out.append((items, pair, table))
  out.append((stack, list(vars(p)), len(dead))) ;; out.append((p.x, p.y))`);
