import type { Group } from "./types.ts";

export const MODULE_GROUPS: Record<string, Group> = {
  math: {
    setup: "from math import *; import cmath; x = 0.73; y = 12.5; z = 1 + 2j",
    statements: `
      sqrt(y)   sin(y)   cos(y)   tan(y)   asin(x)   atan(y)   atan2(x, y)   exp(x)   log(y)   log2(y)   log10(y)
      log1p(x)   pow(y, x)   tanh(x)   sinh(x)   erf(x)   gamma(y)   lgamma(y)   floor(y)   ceil(y)   fabs(y)   fmod(y, x)
      hypot(x, y)   isclose(x, y)   isfinite(y)   frexp(y)   ldexp(y, 3)   modf(y)   radians(y)   cbrt(y)   fma(x, y, x)
      gcd(1234567, 7654321)   lcm(1234, 4321)   isqrt(1234567890)   cmath.exp(z)   cmath.sqrt(z)   cmath.polar(z)`,
  },
  "math on items": {
    setup: "from math import *; a = 7 ** n; b = 3 ** n + 2",
    statements: `fsum(floats)   prod(floats)   sumprod(floats, floats)   dist(floats, ordered)   factorial(n)
      comb(n, n // 2)   gcd(a, b)   isqrt(a)`,
  },
  itertools: {
    setup: "from itertools import *; a = shuffled; few = a[: int(n ** 0.5)]",
    statements: `
      list(accumulate(a))   list(batched(a, 3))   list(chain(a, a))   list(chain.from_iterable(pairs))
      list(combinations(few, 2))   list(compress(a, a))   list(islice(count(), n))   list(islice(cycle(few), n))
      list(dropwhile(same, a))   list(filterfalse(None, a))   list(groupby(words, len))   list(pairwise(a))
      list(permutations(few, 2))   list(product(few, few))   list(repeat(1, n))   list(starmap(slice, pairs))
      list(takewhile(len, words))   list(zip(*tee(a)))   list(zip_longest(a, few))`,
  },
  collections: {
    setup: "from collections import *; q = deque(range(n)); o = OrderedDict(pairs); k = words[0]",
    statements: `
      deque(words)   q.append(q.popleft())   q.appendleft(q.pop())   q.rotate(3)   q[n // 2]   list(q)   -1 in q   q.copy()
      Counter(words)   Counter(text).most_common(3)   OrderedDict(pairs)   o.move_to_end(k)   list(o.items())
      o[k] = o.pop(k)   defaultdict(list)[k]`,
  },
  "heapq and bisect": {
    setup: "from heapq import *; from bisect import *; h = list(range(n)); t = sorted(pairs); w = sorted(words)",
    statements: `
      heapify(shuffled[:])   heapify(pairs[:])   heappush(h, heappop(h))   heappush(t, heappop(t))   heapreplace(h, h[0])
      nsmallest(3, floats)   bisect(ordered, 3)   bisect_left(w, 'w5')   insort(ordered, 2); del ordered[2]`,
  },
  "functools and operator": {
    setup: `from functools import *; from operator import *; p = partial(same, 1); c = cache(same); z = 1j
      l = lru_cache(64)(lambda a, b: a); i = itemgetter(1); a = attrgetter('real'); m = methodcaller('upper')
      t = (1, 2, 3); K = cmp_to_key(sub); import weakref, contextvars, copy, threading; r = weakref.ref(same)
      v = contextvars.ContextVar('v', default=1); lock = threading.Lock(); tree = {'a': [1, 2, {'b': t}]}`,
    statements: `
      p()   partial(same, 1)   c(1)   l(1, 'a')   reduce(add, t)   i(t)   a(z)   m('a')   add(1, 2)   K(1) < K(2)   r()
      weakref.ref(p)   v.get()   v.reset(v.set(2))   contextvars.copy_context()   lock.acquire(); lock.release()
      copy.deepcopy(tree)`,
  },
  random: {
    setup: "from random import *; a = list(range(20))",
    statements: "random()   getrandbits(32)   getrandbits(128)   randrange(1000)   choice(a)   shuffle(a)   seed(5)",
  },
  re: {
    setup: String.raw`import re; word = re.compile(r'\w+'); two = re.compile(r'(\w+) (\w*)'); m = two.match(text[:n])`,
    statements: String.raw`
      word.findall(text)   word.findall(wide)   drain(two.finditer(text))   word.sub('x', text)   two.sub(r'\2 \1', text)
      word.split(text)   two.match(text)   re.search('cat|cow', text)   re.search('(?i)CAT', text)   m.groups()
      m.group(1)   m.span()   re.escape(text)`,
  },
  serialising: {
    setup: `import json, pickle, marshal, csv, io; rows = [{'id': i, 'name': w, 'x': i / 8} for w, i in pairs[:n]]
      j = json.dumps(rows); p = pickle.dumps(rows); m = marshal.dumps(rows); lines = [f'{w},{i},"a b"' for w, i in pairs]`,
    statements: `
      json.dumps(rows)   json.dumps(rows, indent=2)   json.dumps(wide)   json.loads(j)   pickle.dumps(rows)
      pickle.loads(p)   marshal.dumps(rows)   marshal.loads(m)   list(csv.reader(lines))
      csv.writer(io.StringIO()).writerows(pairs)`,
  },
  binary: {
    setup: `import struct, binascii; from array import array; a = array('i', shuffled); f = f'<{n}i'; raw = a.tobytes()
      b = binascii.b2a_base64(data); h = data.hex()`,
    statements: `
      struct.pack(f, *shuffled)   struct.unpack(f, raw)   list(struct.iter_unpack('<hh', raw))   array('d', floats)
      a.tolist()   a.tobytes()   array('i', raw)   a.append(a.pop())   a[2]   a[1:]   sum(a)   a.count(1)   a == a
      binascii.b2a_base64(data)   binascii.a2b_base64(b)   binascii.hexlify(data)   binascii.unhexlify(h)
      binascii.crc32(data)`,
  },
  hashing: {
    setup: "from hashlib import *; import hmac; block = data * (n // 40 + 1)",
    statements: `
      md5(block).digest()   sha1(block).digest()   sha256(block).hexdigest()   sha512(block).digest()
      sha3_256(block).digest()   blake2b(block).digest()   blake2s(block).digest()   hmac.digest(b'key', block, 'sha256')
      pbkdf2_hmac('sha256', b'key', b'salt', n)`,
  },
  compressing: {
    setup: `import zlib, bz2; block = ' '.join(random.Random(1).choices(words, k=n * 4)).encode()
      z = zlib.compress(block); b = bz2.compress(block)`,
    statements: `zlib.compress(block)   zlib.decompress(z)   zlib.crc32(block)   zlib.adler32(block)   bz2.compress(block)
      bz2.decompress(b)`,
  },
  codecs: {
    setup: String.raw`import unicodedata; u = wide.encode(); s = wide.encode('utf-16'); c = text.encode('cp1252')
      j = ('\u65e5\u672c\u8a9e\u306e abc' * n)[:n]; sj = j.encode('shift_jis'); iso = j.encode('iso2022_jp')`,
    statements: String.raw`
      u.decode()   s.decode('utf-16')   text.encode('ascii')   text.encode('cp1252')   c.decode('cp1252')
      wide.encode('ascii', 'replace')   wide.encode('unicode_escape')   j.encode('shift_jis')   sj.decode('shift_jis')
      j.encode('iso2022_jp')   iso.decode('iso2022_jp')   unicodedata.normalize('NFD', wide)
      unicodedata.normalize('NFC', wide)   list(map(unicodedata.category, wide))`,
  },
  io: {
    setup: "from io import *; lines = text[:n].splitlines(True); out = StringIO()",
    statements: `
      StringIO(text).read()   list(StringIO(text))   StringIO().writelines(words)   BytesIO(data).read()
      list(BytesIO(data))   BytesIO().write(data)   list(TextIOWrapper(BytesIO(data), 'utf-8'))
      BufferedReader(BytesIO(data)).read(n)   print(*words, file=StringIO())`,
  },
  "dates and times": {
    setup: `from datetime import *; import time; d = datetime(2024, 5, 17, 12, 30, 15); t = timedelta(3, 7)
      u = d.replace(tzinfo=UTC); east = timezone(timedelta(hours=2))`,
    statements: `
      datetime(2024, 5, 17)   timedelta(days=3)   d + t   d - d   d < d   d.isoformat()   d.strftime('%Y-%m-%d %H:%M')
      datetime.fromisoformat('2024-05-17T12:30:15')   datetime.strptime('2024-05-17', '%Y-%m-%d')   d.replace(day=1)
      d.weekday()   d.date()   d.timestamp()   u.timestamp()   u.astimezone(east)   u.astimezone()   datetime.now()
      datetime.now(UTC)   date.today()   datetime.fromtimestamp(1e9)   t.total_seconds()   time.time()
      time.perf_counter()   time.gmtime(1e9)   time.localtime(1e9)`,
  },
  decimal: {
    setup: `from decimal import *; a = Decimal('1234.5678'); b = Decimal('0.07'); cent = Decimal('0.01')`,
    statements: `
      Decimal('1234.5678')   Decimal(12)   a + b   a * b   a / b   a < b   a ** 3   a.quantize(cent)   round(a, 2)   a.sqrt()
      a.ln()   b.exp()   str(a)   f'{a:,.2f}'   float(a)   int(a)   hash(a + b)`,
  },
  "long decimal": {
    setup: `from decimal import *; digits = '7' * (n * 5); a = Decimal(digits); c = Context(prec=n * 10)`,
    statements: "Decimal(digits)   str(a)   c.add(a, a)   c.multiply(a, a)   c.divide(1, a)",
  },
  parsing: {
    setup: String.raw`import ast, io, tokenize; from xml.etree import ElementTree as tree
      source = ''.join(f'{w} = f({i}, "a") + 1\n' for w, i in pairs[: n // 4])
      page = '<r>' + ''.join(f'<a id="{i}">{w}</a>' for w, i in pairs) + '</r>'; root = tree.fromstring(page)`,
    statements: `
      compile(source, 'f', 'exec')   ast.parse(source)   list(tokenize.generate_tokens(io.StringIO(source).readline))
      tree.fromstring(page)   tree.tostring(root)   root.findall('a')`,
  },
};
