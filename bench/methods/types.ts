/** Statements that share a set-up. If that uses `n`, they are timed at each size. */
export interface Group {
  setup: string;
  /** Separated by line breaks, or by three spaces. Each must leave the data as it found it. */
  statements: string;
}

/** Data of size `n`, for every group. */
export const PRELUDE = `
import random
shuffled = random.Random(1).sample(range(n), n)
ordered = list(range(n))
floats = [x * 1.37 + 0.5 for x in shuffled]
words = [f"w{x * 7919 % 10007}" for x in shuffled]
pairs = list(zip(words, shuffled))
text = ("the quick brown fox, jumps over\\tthe lazy dog\\n" * (n // 40 + 1))[:n]
wide = text.replace("e", "\\u0435").replace("t", "\\xe9")
data = text.encode()
def same(x): return x
def drain(items):
    for _ in items: pass
`;

/** What str, bytes and bytearray share. `$` is the prefix of a literal. */
const TEXT = `
  s.capitalize()   s.center(n * 2)   s.count($'o')   s.count($'the')   s.endswith($'dog')   s.expandtabs()
  s.find($'cat')   s.find($'!')   e.index($'!')   letters.isalnum()   letters.isalpha()   s.isascii()   digits.isdigit()
  s.islower()   spaces.isspace()   title.istitle()   upper.isupper()   $' '.join(parts)   s.ljust(n * 2)   upper.lower()
  padded.lstrip()   e.partition($'!')   s.removeprefix($'th')   e.removesuffix($'!')   s.replace($'the', $'a')
  s.replace($' ', $'_')   s.rfind($'cat')   e.rindex($'?')   s.rjust(n * 2)   e.rpartition($'?')   s.rsplit()
  s.rsplit($' ', 1)   padded.rstrip()   s.split()   s.split($' ')   s.split($', ')   s.splitlines()   s.startswith($'th')
  padded.strip()   e.strip($'?!.')   s.swapcase()   s.title()   s.translate(table)   s.upper()   digits.zfill(n * 2)
  s.maketrans($'abc', $'xyz')   s + s   s * 3   s == t   s < t   $'cat' in s   s[1:-1]   s[::-1]   s[::2]   s[2]
  repr(s)   list(s)   drain(s)   $'%s and %5d' % (s, n)`;

function textGroup(prefix: string, make: string, source: string, more: string): Group {
  const setup = `make = ${make}; source = ${source}; s = make(source); t = make(source[:-1] + source[-1])
    e = make('?' + source + '!'); letters = make(source[:2] * (n // 2)); digits = make('7' * n); spaces = make(' ' * n)
    title = s.title(); upper = s.upper(); parts = s.split(); padded = make('  ' + source + '  ')
    table = s.maketrans($'abc', $'xyz'); hexed = data.hex()`;
  return { setup: setup.replaceAll("$", prefix), statements: `${TEXT}\n${more}`.replaceAll("$", prefix) };
}

const STR = `
  s.casefold()   s.encode()   s.encode('utf-16')   '{} and {:>5}'.format(s, n)   '{s}'.format_map({'s': s})
  digits.isdecimal()   letters.isidentifier()   digits.isnumeric()   letters.isprintable()   hash(s + '.')   f'{s}: {n}'
  ascii(s)`;
const BYTES = "s.decode()   s.decode('latin-1')   s.hex()   s.fromhex(hexed)   type(s)(s)   type(s)(n)";

const SET = `
  a.copy()   a.difference(b)   a.intersection(b)   a.isdisjoint(far)   a.issubset(c)   a.issuperset(c)
  a.symmetric_difference(b)   a.union(b)   a == c   2 in a   type(a)(shuffled)   type(a)(words)   type(a)(pairs)
  list(a)   drain(a)   repr(a)`;

function setGroup(type: string, more: string): Group {
  const setup = `a = ${type}(range(0, n * 3, 3)); b = ${type}(range(0, n * 2, 2)); c = ${type}(list(a))
    far = ${type}(range(-n, 0))`;
  return { setup, statements: `${SET}\n${more}` };
}

const SEQUENCE = `
  a.count(1)   a.index(last)   w.index(word)   a + a   a * 3   a == b   a < b   -1 in a   'no' in w   a[1:-1]   a[::-1]
  type(a)(range(n))   type(a)(x for x in a)   repr(a)   repr(w)   drain(a)   drain(reversed(a))`;

function sequenceGroup(type: string, more: string): Group {
  const setup = `a = ${type}(shuffled); b = ${type}(shuffled[:]); w = ${type}(words); last = a[n - 1]; word = w[-1]`;
  return { setup, statements: `${SEQUENCE}\n${more}` };
}

const INT = `
  a.as_integer_ratio()   a.bit_count()   a.bit_length()   a.conjugate()   int.from_bytes(raw)   a.is_integer()
  a.to_bytes(len(raw))   a + b   a - b   a * b   a // b   a % b   divmod(a, b)   a % 1000003   a / (a - 5)   a ** 2   -a
  a & b   a ^ b   a << 13   a >> 13   a < b   hash(a)   str(a)   int(digits)   hex(a)   f'{a:,}'   pow(b, 65537, a)`;

function intGroup(a: string, b: string): Group {
  return { setup: `a = ${a}; b = ${b}; raw = a.to_bytes(a.bit_length() // 8 + 1); digits = str(a)`, statements: INT };
}

/** A title of one word is a type, and its group must call each of its methods. */
export const TYPE_GROUPS: Record<string, Group> = {
  str: textGroup("", "str", "text", STR),
  "wide str": textGroup("", "str", "wide", STR),
  bytes: textGroup("b", "str.encode", "text", `${BYTES}   hash(s + b'.')`),
  bytearray: textGroup(
    "b",
    "lambda x: bytearray(x.encode())",
    "text",
    `${BYTES}   s.append(1); s.pop()   s.copy().clear()   s.copy().extend(t)   s.insert(1, 2); s.remove(2)
    t.reverse()   s.copy().resize(n * 2)`,
  ),
  list: sequenceGroup(
    "list",
    `a.append(1); a.pop()   a.copy().clear()   a.copy().extend(b)   a.insert(0, -1); a.remove(-1)
    a.reverse(); a.reverse()   a.copy().sort()   a[1:3] = b[1:3]   [0] * n`,
  ),
  tuple: sequenceGroup("tuple", "hash(a + (1,))   hash(w + (1,))"),
  dict: {
    setup: "d = dict(pairs); e = dict(pairs); k = words[n // 2]; t = dict.fromkeys(pairs); p = (k, d[k])",
    statements: `
      d.copy().clear()   dict.fromkeys(words)   dict.fromkeys(shuffled)   dict.fromkeys(pairs)   d.get(k)   d.get('no')
      list(d.items())   list(d.keys())   list(d.values())   drain(d.items())   d[k] = d.pop(k)   d[0] = 0; d.popitem()
      d.setdefault(k)   d.update(e)   d | e   d == e   dict(pairs)   dict(a=1, b=2)   t[p]   d.keys() & e.keys()
      repr(d)   {x: x for x in words}`,
  },
  set: setGroup(
    "set",
    `a.add(-1); a.discard(-1)   a.add(-1); a.remove(-1)   a.copy().clear()   a.add(a.pop())   a.update(c)
    a.difference_update(far)   a.intersection_update(c)   a.copy().symmetric_difference_update(b)`,
  ),
  frozenset: setGroup("frozenset", "hash(a | b)"),
  range: {
    setup: "r = range(n)",
    statements: "r.count(2)   r.index(2)   range(n)   r[1:]   r[2]   2 in r   len(r)   drain(reversed(r))   hash(r)",
  },
  memoryview: {
    setup: "m = memoryview(data[:n]); w = memoryview(bytearray(data))",
    statements: `
      m.cast('I')   m.count(32)   m.hex()   m.index(32)   memoryview(data).release()   m.tobytes()   m.tolist()
      w.toreadonly()   m[1:]   m[2]   m == w   w[:] = m`,
  },
  int: intGroup("1234567891", "98765"),
  "64-bit int": intGroup("0xcbf29ce484222325", "0x100000001b3"),
  "128-bit int": intGroup("3 ** 80", "2 ** 64 - 59"),
  "big int": intGroup("7 ** (n + 60)", "3 ** (n + 40)"),
  float: {
    setup: "a = 1234.5678; b = 0.1 + 0.2",
    statements: `
      a.as_integer_ratio()   a.conjugate()   float.from_number(3)   float.fromhex('0x1.8p3')   a.hex()   a.is_integer()
      a // b   a % b   a ** b   divmod(a, b)   round(a)   round(a, 2)   int(a)   hash(a)   repr(a)   repr(b)
      float('1234.5678')   float('6.02214076e23')   f'{a:.2f}'   f'{a:12,.3f}'   f'{a:e}'   f'{a:g}'   '%.3f' % a`,
  },
  complex: {
    setup: "a = 1.5 + 2j; b = 0.3 - 1j",
    statements: `
      a.conjugate()   complex.from_number(2)   a + b   a * b   a / b   a ** 2   a ** b   abs(a)   complex(1, 2)   repr(a)
      hash(a)`,
  },
  "builtins on items": {
    setup: "ones = [1] * n; zeros = [0] * n",
    statements: `
      all(ones)   any(zeros)   sum(shuffled)   sum(floats)   min(shuffled)   max(floats)   max(words)   min(pairs)
      max(words, key=len)   min(shuffled, key=same)   sorted(shuffled)   sorted(floats)   sorted(words)   sorted(pairs)
      sorted(ordered)   sorted(words, key=len)   sorted(shuffled, key=same, reverse=True)   list(zip(words, ones))
      drain(zip(words, ones))   list(enumerate(words))   list(map(abs, ones))   list(map(same, ones))
      list(map(str, shuffled))   list(filter(None, ones))   sum(x for x in ones)   bytes(ones)`,
  },
  "builtins on one value": {
    setup: `import collections, collections.abc; P = type('P', (), {'f': same, 'g': property(same)}); p = P(); p.x = 1
      Q = type('Q', (P,), {}); T = collections.namedtuple('T', 'x y'); t = T(1, 2); k = -5; one = [1]
      exec('def fail(f, x):\\n try: f(x)\\n except Exception: pass\\ndef throw(x): raise x(1)')
      E = type('E', (Exception,), {})`,
    statements: `
      abs(k)   bin(k)   bool(one)   callable(p)   chr(955)   ord('a')   format(k, '05d')   f'{k:>8}'   getattr(p, 'x')
      getattr(p, 'y', 0)   hasattr(p, 'g')   setattr(p, 'x', 1)   hash(p)   id(p)   isinstance(p, Q)   type(p)
      isinstance(k, (str, float, int))   isinstance(one, collections.abc.Sequence)   issubclass(Q, P)   next(iter(one))
      max(k, 2)   min(k, 2, 3)   repr(p)   slice(1, 2)   vars(Q())   dir(p)   object()   T(1, 2)   t._replace(x=2)
      t._asdict()   ValueError('no')   fail(throw, E)   fail(int, 'x')   fail({}.__getitem__, 1)   type('R', (P,), {})
      eval('k + 1')`,
  },
};
