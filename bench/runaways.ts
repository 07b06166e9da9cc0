// Scripts that never end by themselves. bench/limits.ts times how soon each is stopped, and the tests that it is.

const loop = (setup: string, body: string): string => `${setup}\nwhile True: ${body}`;
/** The quick loop earns long slices, which the slow one then starts in. */
const afterQuickLoop = (setup: string, body: string): string => loop(`${setup}\nfor _ in range(10**5): pass`, body);

/** These run until their time is up, in less than 200 MB. */
export const ENDLESS: Record<string, string> = {
  "an empty loop": "while True: pass",
  "a compiled loop": "def f():\n x = 0.0\n while True: x = x * 0.5 + 1\nf()",
  "a loop that catches everything": "while True:\n try:\n  while True: pass\n except BaseException: print('caught')",
  "a finally block": "try:\n while True: pass\nfinally:\n print('finally')\n while True: pass",
  "a context manager":
    "class C:\n def __enter__(s): pass\n def __exit__(s, *a): print('exit'); return True\nwhile True:\n with C():\n  while True: pass",
  "a finaliser": "class A:\n def __del__(s):\n  while True: pass\nA()\nA()",
  "finalisers that the stop sets off":
    "class A:\n def __del__(s):\n  print('del')\n  while True: pass\ndef f():\n a = [A(), A()]\n while True: pass\nf()",
  "finalisers that make more": "class A:\n def __del__(s): A()\nA()\npass",
  "a generator's clean-up":
    "def g():\n try: yield\n finally:\n  print('closed')\n  while True: pass\ndef f():\n for _ in g():\n  while True: pass\nf()",
  "a weak reference's callback":
    "import weakref\ndef spin(r):\n while True: pass\nr = weakref.ref(lambda: 0, spin)\npass",
  "recursion that catches its overflow": "def f():\n try: f()\n except RecursionError: f()\nf()",
  "a growing graph": "nodes = []\nwhile True: nodes.append([nodes, (nodes,)]); sum(range(20))",
  "a tracer": "import sys\ndef t(*a):\n while True: pass\nsys.settrace(t)\n(lambda: 0)()",
  "a hash method": "class K:\n def __hash__(s):\n  while True: pass\n{K(): 1}",
  "a sort key": "sorted([1, 2], key=lambda x: sum(iter(int, 1)))",
  "a sleep": "import time\ntime.sleep(1e6)",
  "a lock": "import threading\nlock = threading.Lock()\nlock.acquire()\nlock.acquire()",
  threads: "import threading\ndef f():\n while True: pass\nfor _ in range(20): threading.Thread(target=f).start()\nf()",
  "asyncio tasks":
    "import asyncio\nasync def f():\n while True:\n  try: await asyncio.sleep(0)\n  except BaseException: pass\n" +
    "await asyncio.gather(*(f() for _ in range(50)))",
  "a module being imported":
    "open('/tmp/spin.py', 'w').write('while 1: pass')\nimport sys\nsys.path.append('/tmp')\nimport spin",
  "a sum of a range": "sum(range(10**15))",
  "a search of an endless iterator": "import itertools\n-1 in itertools.count()",
  "a deque of an endless iterator": "import collections, itertools\ncollections.deque(itertools.cycle('ab'), 1)",
  permutations: "import itertools\nmax(itertools.permutations(range(30)))",
  "a backtracking pattern": "import re\nre.match('(a+)+$', 'a' * 60 + 'b')",
  "a quadratic search": "import re\nre.search('a*a*b', 'a' * 10**6)",
  "a huge power": "7 ** 10**8",
  "a modular power": "pow(3, 1 << 10**6, (1 << 10**5) - 1)",
  "a factorial": "import math\nmath.factorial(10**7)",
  "a long division": loop("a = (1 << 2 * 10**7) - 1; b = (1 << 10**7) // 3", "a // b"),
  "a greatest common divisor": loop("import math\na, b = 3 ** 10**5 << 10**7 | 1, (1 << 10**7) // 7", "math.gcd(a, b)"),
  "the digits of an integer": loop("import sys\nsys.set_int_max_str_digits(0)", "str(1 << 10**8)"),
  "an integer from digits": loop("import sys\nsys.set_int_max_str_digits(0)", "int('7' * 10**7)"),
  "a decimal root": loop("import decimal", "decimal.Context(10**7).sqrt(2)"),
  "a decimal logarithm": loop("import decimal", "decimal.Context(10**5).ln(2)"),
  sorting: loop("import random\nitems = [random.random() for _ in range(1000)] * 2000", "sorted(items)"),
  "the hash of shared tuples": "t = ()\nfor _ in range(80): t = (t, t)\nhash(t)",
  "comparing shared lists": "a = b = 0\nfor _ in range(80): a, b = [a, a], [b, b]\na == b",
  "keys with one hash": "{i * (2**61 - 1) for i in range(10**6)}",
  "repeating a string": loop("", "'x' * 10**7"),
  "searching a string": loop("s = 'a' * 10**7", "'ab' in s"),
  "comparing strings": loop("s, t = 'a' * 10**7, 'a' * 5 * 10**6 * 2", "s == t"),
  "classifying a string": loop("s = 'a' * 10**6", "s.islower()"),
  "recasing a string": loop("s = 'éß ' * 10**6", "s.title()"),
  "splitting a string": loop("s = 'ab ' * 10**6", "s.split()"),
  "the repr of bytes": loop("b = bytes(10**7)", "repr(b)"),
  "normalising text": loop("import unicodedata\ns = 'a' + '\\u0301\\u0316' * 10**5", "unicodedata.normalize('NFC', s)"),
  "normalising a long text": loop("import unicodedata\ns = 'é' * 10**7", "unicodedata.normalize('NFD', s)"),
  "searching a list": loop("items = [1.5] * 10**7", "None in items"),
  "moving a list": loop("items = [0] * 10**7", "items.insert(0, items.pop(0))"),
  "copying a dict": loop("d = dict.fromkeys(range(10**5))", "d.copy()"),
  json: loop("import json\ntext = '[' + '[1.5, \"a\"], ' * 10**5 + '0]'", "json.dumps(json.loads(text))"),
  pickle: loop("import pickle\nitems = [(1.5, 'a')] * 10**6", "pickle.loads(pickle.dumps(items))"),
  "stretching a key": "import hashlib\nhashlib.pbkdf2_hmac('sha256', b'a', b'b', 10**9)",
  "hashing bytes": loop("import hashlib\nb = bytes(10**7)", "hashlib.sha3_512(b).digest()"),
  zlib: loop("import random, zlib\nb = random.randbytes(10**7)", "zlib.compress(b, 9)"),
  bzip2: loop("import bz2\nb = b'abcdefg' * 10**6", "bz2.compress(b)"),
  "compiling a long program": loop("", "compile('x = f(1, y)\\n' * 10**5, '', 'exec')"),
  "compiling nested clean-ups": loop(
    "s = 'pass'\nfor _ in range(19): s = 'try: pass\\nfinally:\\n ' + s.replace('\\n', '\\n ')",
    "compile(s, '', 'exec')",
  ),
  "straight code": loop("s = 'a' * 10**7", "exec('s.upper()\\n' * 1000)"),
  "collecting garbage": loop("import gc\nitems = [[] for _ in range(10**5)]", "gc.collect()"),
  "looking at files": loop("import os", "os.path.exists('/tmp/../' * 200 + 'none')"),
  "closing descriptors": afterQuickLoop("import os", "os.closerange(9, 2**30)"),
  "resizing a file": afterQuickLoop("f = open('/tmp/a', 'wb')", "f.truncate(10**7); f.truncate(0)"),
  "many classes": afterQuickLoop("classes = (int,) * 10**6", "isinstance('a', classes)"),
  "many exception classes": afterQuickLoop(
    "classes = (OSError,) * 10**6",
    "\n try: 1 / 0\n except classes: pass\n except Exception: pass",
  ),
  "looking for a set": afterQuickLoop("s = set(range(10**5))", "s in s"),
  "an emptied set": afterQuickLoop("s = set(range(10**5))\nfor n in range(1, 10**5): s.remove(n)", "s.copy()"),
  "an emptied dict": afterQuickLoop("d = dict.fromkeys(range(10**5))\nfor n in range(1, 10**5): del d[n]", "list(d)"),
  "rotating a deque": afterQuickLoop("import collections\nq = collections.deque(range(10**6))", "q.rotate(500_000)"),
};

/** These fill whatever memory they are given. */
export const GREEDY: Record<string, string> = {
  "a global list": loop("held = []", "held.append('x' * 1000)"),
  "small objects": "def f():\n chain = None\n try:\n  while True: chain = (chain,)\n finally: print(chain)\nf()",
  "a dict": "def f():\n d = {}\n while True: d[len(d)] = 0.5\nf()",
  "a doubling string": "def f():\n s = 'x'\n while True: s += s\nf()",
  "a loop that catches MemoryError":
    "def f():\n kept = []\n while True:\n  try: kept.append(bytearray(10**6))\n  except BaseException: print('caught')\nf()",
  "one large list": "[0] * 10**8",
  "a list of an endless iterator": "import itertools\nlist(itertools.count())",
  "deep recursion": "import sys\nsys.setrecursionlimit(10**9)\ndef f(): f()\ntry: f()\nfinally: print('finally')",
  "the repr of shared lists": "def f():\n a = ['x' * 1000]\n for _ in range(80): a = [a, a]\n repr(a)\nf()",
  "a zlib bomb":
    "import zlib\nc = zlib.compressobj(wbits=-15)\nzlib.decompress((c.compress(bytes(10**6)) + c.flush(zlib.Z_FULL_FLUSH)) * 2000, -15)",
  compressors: "import zlib\nlist(iter(zlib.compressobj, None))",
  "a file":
    "def f():\n import os\n file = open('/tmp/big', 'wb')\n os.remove('/tmp/big')\n" +
    " while True:\n  try: file.write(bytes(10**5))\n  except OSError: print('caught')\nf()",
  "a sparse file": "open('/tmp/sparse', 'wb').truncate(10**9)",
  "empty files": loop("import itertools, os\nnames = itertools.count()", "os.mkdir(f'/tmp/{next(names):0200}')"),
  pipes: loop("import os", "os.pipe()"),
  "environment variables": loop(
    "import itertools, os\nnames = itertools.count()",
    "os.putenv(f'V{next(names)}', 'x' * 10**5)",
  ),
  "the compiler's own memory": "compile('[' + 'a, ' * 10**6 + ']', '', 'eval')",
  threads: loop("import _thread, time", "_thread.start_new_thread(time.sleep, (1e6,))"),
};

/** What has to work afterwards, and its value. */
export const NEXT_SCRIPT = "import json\njson.dumps(sorted({n * n for n in range(-3, 4)}, key=lambda n: -n))";
export const NEXT_VALUE = "[9, 4, 1, 0]";
