/** Classes and functions that the operations use, defined as globals. */
export const PRELUDE = `
LIMIT = 10
def identity(value): return value
def keywords(a, b=2, *, c=3): return a
def variadic(*args, **kwargs): return args
def forever():
    while True: yield 1
class Point:
    def __init__(self, x, y): self.x = x; self.y = y
    def get(self): return self.x
    @property
    def first(self): return self.x
    def __add__(self, other): return self
    def __enter__(self): return self
    def __exit__(self, kind, error, traceback): pass
class Child(Point):
    def get(self): return super().get()
`;

/** Each operation's set-up and the statement to time. Both run in a function, so their variables are locals. */
export const OPERATIONS: Record<string, [setup: string, statement: string]> = {
  "local copy": ["a = 1", "r = a"],
  "global load": ["", "r = LIMIT"],
  "int add": ["a = 1000; b = 7", "r = a + b"],
  "int modulo": ["a = 100003; b = 97", "r = a % b"],
  "big int multiply": ["a = 3 ** 100; b = 7 ** 60", "r = a * b"],
  "float multiply": ["a = 1.5; b = 2.25", "r = a * b"],
  "compare and branch": ["a = 1; b = 2", "if a > b: r = a"],
  "attribute load": ["p = Point(1, 2)", "r = p.x"],
  "attribute store": ["p = Point(1, 2)", "p.x = 3"],
  property: ["p = Point(1, 2)", "r = p.first"],
  "function call": ["", "r = identity(1)"],
  "keyword call": ["", "r = keywords(1, c=4)"],
  "variadic call": ["", "r = variadic(1, 2, c=4)"],
  "method call": ["p = Point(1, 2)", "r = p.get()"],
  "super call": ["p = Child(1, 2)", "r = p.get()"],
  "operator method": ["p = Point(1, 2)", "r = p + p"],
  "builtin call": ["a = [1, 2]", "r = len(a)"],
  isinstance: ["p = Child(1, 2)", "r = isinstance(p, Point)"],
  "instance creation": ["", "r = Point(1, 2)"],
  "closure creation": ["a = 1", "r = lambda: a"],
  "tuple creation": ["a = 1", "r = (a, a, a)"],
  "tuple unpacking": ["t = (1, 2, 3)", "a, b, c = t"],
  "list index": ["a = [1, 2, 3]; i = 1", "r = a[i]"],
  "list append and pop": ["a = [1, 2, 3]", "a.append(4); a.pop()"],
  "list slice": ["a = list(range(20))", "r = a[5:15]"],
  "list comprehension": ["a = list(range(10))", "r = [x + 1 for x in a]"],
  "list sort": ["a = [x * 7 % 20 for x in range(20)]", "r = sorted(a)"],
  "dict lookup": ["d = {'a': 1, 'b': 2}; k = 'b'", "r = d[k]"],
  "dict store": ["d = {1: 1, 2: 2}; k = 2", "d[k] = k"],
  "dict creation": ["a = 1", "r = {'x': a, 'y': a}"],
  "set membership": ["s = {(1, 2), (3, 4)}; k = (3, 4)", "r = k in s"],
  "string concatenation": ["a = 'hello '; b = 'world'", "r = a + b"],
  "string index": ["a = 'hello'; i = 3", "r = a[i]"],
  "string split": ["a = 'one two three four'", "r = a.split()"],
  "string join": ["a = ['one', 'two', 'three']", "r = ' '.join(a)"],
  "f-string": ["a = 'item'; b = 42", "r = f'{a}: {b}'"],
  "float format": ["a = 1234.5678", "r = f'{a:.2f}'"],
  "generator next": ["g = forever()", "r = next(g)"],
  "generator sum": ["a = list(range(10))", "r = sum(x for x in a)"],
  "with statement": ["p = Point(1, 2)", "with p: pass"],
  "raise and catch": ["", "try: raise ValueError('no')\nexcept ValueError: pass"],
};
