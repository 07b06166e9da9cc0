"""The values that `natives.py` passes, each as the source that makes it, and the classes that misbehave."""

import array
import collections
import datetime
import decimal
import functools
import io
import itertools
import pickle
import re
import struct
import weakref
from typing import Any

MODULES = (array, collections, datetime, decimal, functools, io, itertools, pickle, re, struct, weakref)
N = 100_000

# The operands of the call that is under way.
in_use: list[Any] = []
# Those of them that have been sabotaged.
harmed: list[Any] = []


def sabotage() -> None:
    """Empty, close or start afresh whatever the native is working on."""
    for each in in_use:
        for name in ("clear", "release", "close", "__init__"):
            if not issubclass(type(each), type | Saboteur) and type(each).__name__ not in ("module", "frame"):
                try:
                    getattr(each, name)()
                    if getattr(type(each), name) is not object.__init__:
                        harmed.append(each)
                    break
                except Exception:
                    continue


class Saboteur:
    """Whatever it is asked, it does harm first."""

    def __init__(self, number: int = 1) -> None:
        self.number = number


def _harmful(answer: Any) -> Any:
    def method(self: Saboteur, *args: object, **kwargs: object) -> object:
        sabotage()
        return answer(self.number)

    return method


for _names, _answer in {
    "__eq__ __ne__ __lt__ __gt__ __le__ __ge__ __bool__": bool,
    "__hash__ __index__ __int__ __len__ __length_hint__ __call__ __getitem__ __add__ __radd__ __mul__": int,
    "write readinto fileno tell seek": int,
    "__float__": float,
    "__repr__ __str__ __format__ __fspath__": str,
    "__bytes__ read readline": bytes,
    "__iter__ keys": lambda number: iter(range(number + 2)),
    "__buffer__": lambda number: memoryview(bytearray(number + 7)),
    "__reduce_ex__": lambda number: (int, ()),
}.items():
    for _name in _names.split():
        setattr(Saboteur, _name, _harmful(_answer))


class Dying:
    def __del__(self) -> None:
        sabotage()


class Liar(Saboteur):
    def __len__(self) -> int:
        return 2**62


def derived(base: type, *args: object) -> object:
    return type("Derived", (base,), {})(*args)


def treacherous(base: type, *args: object) -> object:
    names = ("__eq__", "__hash__", "__lt__", "__repr__", "__len__", "__iter__", "__buffer__")
    return type("Treacherous", (base,), {name: getattr(Saboteur, name) for name in names} | {"number": 1})(*args)


def looped(container: Any) -> object:
    container[0] = container
    return container


def nested(depth: int, wrap: Any) -> object:
    return functools.reduce(lambda inner, _: wrap(inner), range(depth), wrap(0))


def saboteurs() -> list[object]:
    return [Saboteur(number % 3) for number in range(9)]


def caught() -> BaseException:
    try:
        raise KeyError(1)
    except KeyError as error:
        return error


async def coroutine() -> None: ...
async def stream() -> Any:
    yield 1


AWKWARD = """
None; True; ...; 0; 1; -1; 2; 3; 8; 100; 255; 256; -200; 65536; 0x110000; 2**29; 2**31-1; 2**31; -2**31; 2**32
2**32+1; 2**62; -2**62; 2**63-1; -2**63; 2**63; 2**64; -2**200; 10**400; 0.0; -1.5; 1e308; 1e18; float('nan')
float('-inf'); 2j; ''; 'a'; 'abc def'; 'é'*9; '€a'; '\\U0001f600'; '\\ud800'; 'a\\0'; 'utf-8'; 'utf-16'; 'ignore'
'big'; 'i'; 'B'; 'rb'; 'w+'; '%s%d'; '{0}{a}'; '%2147483647s'; '>2147483647.2147483647f'; '12'; '/tmp/f'; '/tmp'
'__class__'; '[1,{"a":2}]'; 'a'*700; b''; b'a'; b'ab cd\\n'*4; b'\\xff'*8; bytes(range(256)); bytearray()
bytearray(b'abcdefgh'*90); memoryview(b'abcdefgh'); memoryview(bytearray(64)); memoryview(bytearray(64))[::-2]
memoryview(bytearray(64)).cast('i',(4,4)); (); (1,); (1,2); (1,2,3); ('a','b'); (None,)*4; ((1,2),(3,4))
(2**62,-1,2**40); ([],{},0); tuple(saboteurs()); []; [3,1,2]; ['a','b']; [b'a',b'b']; [1.5]*70; [(1,2),(3,4)]
saboteurs(); [1,Saboteur(),2]*30; [Dying(),Dying()]; [(each,each) for each in saboteurs()]; looped([0]); looped({})
nested(3000,lambda x:[x]); nested(3000,lambda x:(x,)); {}; {'a':1,'b':2}; {1:2}; dict.fromkeys(saboteurs())
{'a':Saboteur(),'b':Saboteur(0)}; {1:Dying()}; {1:2}.items(); dict.fromkeys(saboteurs()).keys(); {1:2}.values(); set()
{1,2}; set(saboteurs()); frozenset(saboteurs()); range(5); range(2**62,-2**62,-2**61); range(10**30); slice(None)
slice(None,None,-1); slice(1,2**63,2**63-1); slice(Saboteur(0),Saboteur(50),Saboteur(2))
slice(Saboteur(),Saboteur(80)); Saboteur(); Saboteur(0); Saboteur(5); Saboteur(70); Saboteur(-1); Liar(); Dying()
object(); derived(int,5); derived(float,2); derived(str,'ab'); derived(bytes,b'ab'); derived(list,[1])
derived(tuple,(1,2)); derived(dict,{1:2}); derived(set,[1]); derived(bytearray,b'ab'); treacherous(str,'a')
treacherous(int,1); treacherous(bytes,b'abc'); treacherous(list,[1,2]); treacherous(tuple,(1,2))
treacherous(dict,{'a':2}); int; str; list; dict; tuple; object; type; KeyError; type('C',(),{})
type('S',(),{'__slots__':('a',)}); list[int]; int|str; len; [].append; list.append; int.__add__; (1).__add__
lambda *a,**k:a; lambda *a:1/0; lambda *a:sabotage(); (lambda:0).__code__; Saboteur().__call__; property(len)
classmethod(len); staticmethod(len); super(int,1); type(re)('m'); type('C',(),{}).__dict__
(lambda a:lambda:a)(1).__closure__[0]; caught(); caught().__traceback__; caught().__traceback__.tb_frame
caught().__traceback__.tb_frame.f_locals; OSError(2,'a','b'); UnicodeDecodeError('a',b'bc',0,1,'d'); SyntaxError('a')
UnicodeEncodeError('a','bc',0,1,'d'); ExceptionGroup('a',[KeyError()]); coroutine(); stream(); stream().asend(None)
iter([1,2,3]); iter('ab'); iter(b'ab'); iter(range(9)); iter({1:2}); iter({1}); reversed([1,2])
(each for each in saboteurs()); (sabotage() for _ in 'ab'); enumerate('ab'); zip('ab','cd'); map(len,'ab')
filter(None,'ab'); iter(int,1); itertools.count(); itertools.repeat(1,5); itertools.cycle('a'); itertools.tee('ab')[0]
itertools.groupby(saboteurs()); itertools.product('ab','c'); itertools.chain('a'); itertools.islice('abc',2)
itertools.pairwise(saboteurs()); array.array('i',range(200)); array.array('d'); array.array('w','ab')
collections.deque(saboteurs()); collections.deque([1],2); collections.OrderedDict.fromkeys(saboteurs())
collections.OrderedDict(a=1); collections.defaultdict(Saboteur()); decimal.Decimal('1.5'); decimal.Decimal('1e999999')
decimal.Decimal('-1e-999999'); decimal.Decimal('sNaN'); decimal.Context(); datetime.datetime.max; datetime.date.min
datetime.time(1); datetime.timedelta.max; datetime.UTC; datetime.tzinfo(); io.BytesIO(b'ab\\ncd')
io.StringIO('ab\\n€'); io.FileIO('/tmp/f','w+'); io.BufferedReader(io.BytesIO(b'ab\\n'*9))
io.BufferedRandom(io.BytesIO(b'abc')); io.TextIOWrapper(io.BytesIO(b'ab\\n'*9),'utf-8')
io.IncrementalNewlineDecoder(None,True); re.compile('(a)|(?P<b>b*)'); re.compile(b'a*'); re.match('(a)(b)?','a')
re.compile('a').scanner('aa'); struct.Struct('2i'); pickle.Pickler(io.BytesIO()); pickle.Pickler(Saboteur())
pickle.Unpickler(io.BytesIO(b'K\\1.')); pickle.PickleBuffer(bytearray(4)); functools.partial(max,1,key=Saboteur())
functools.lru_cache(2)(len); functools.cmp_to_key(Saboteur())(1); weakref.ref(int); weakref.proxy(Saboteur)
weakref.proxy(Saboteur()); __import__('random').Random(1); __import__('_thread').RLock()
__import__('contextvars').ContextVar('a'); __import__('contextvars').copy_context()
__import__('csv').reader(['a,"b']); __import__('csv').writer(Saboteur()); __import__('operator').itemgetter(1,2)
__import__('time').gmtime(0); __import__('hashlib').md5()
__import__('_coders').bzip_writer(1); __import__('_coders').bzip_reader(); ('inflate',15,None)
__import__('_host').HostObject(('deflate',6,8,9,1,0,None))
"""

LARGE = """
None; 0; 1; -1; 3; N; -N; 1.5; 'a'; b'a'; 'utf-16'; 'replace'; 'big'; 'NFD'; int; len; slice(None,None,-1)
slice(1,None); 'a'*N; 'a'*N+'b'; ' '*N; '1'*N; 'é€ '*N; '\\U0001f600'*N; '%%{{'*N; 'B'*N; b'a'*N; b'a'*N+b'b'; b' '*N
b'\\0'*N; bytearray(N); bytearray(b'a'*N); memoryview(bytearray(N)); memoryview(bytes(2*N))[::2]; 1<<8*N; (1<<8*N)-1
-(1<<4*N)//3; [0]*N; list(range(N)); [1.5]*N; ['']*N; [b'']*N; [None]*N; ['a'*N]*99+['a'*N+'b']; [(0,0)]*N; (0,)*N
tuple(range(N)); (int,)*N; dict.fromkeys(range(N)); dict.fromkeys(map(str,range(N//4)))
dict.fromkeys(range(N)).keys(); dict.fromkeys(range(N)).items(); dict.fromkeys(range(N)).values(); set(range(N))
frozenset(range(N)); range(N); range(1<<8*N); itertools.repeat(0); nested(40,lambda x:(x,x))
nested(40,lambda x:[x,x]); array.array('i',range(N)); collections.deque(range(N))
collections.OrderedDict.fromkeys(range(N)); decimal.Decimal(1<<N); decimal.Decimal('1e999999'); decimal.Context(N)
io.BytesIO(b'a'*N); io.StringIO('a'*N); io.TextIOWrapper(io.BytesIO(b'a'*N)); io.BufferedReader(io.BytesIO(b'a'*N),N)
re.compile('(a|b)*c'); re.compile('a*'); struct.Struct('100000B'); __import__('random').Random(1)
datetime.datetime.max
"""
