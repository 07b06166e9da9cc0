import _thread
import atexit
import signal
import sys
import threading


def attempt(action, *args, **kwargs):
    try:
        print(repr(action(*args, **kwargs)))
    except BaseException as error:
        print(f"{type(error).__name__}: {error}")


print(sys.maxsize, sys.maxunicode, sys.byteorder, sys.version_info[:2], sys.float_info, sys.hash_info, sep="\n")
print(
    sys.getrecursionlimit(), sys.getdefaultencoding(), sys.flags.optimize, sys.is_finalizing(), sys.getswitchinterval()
)
print(sys.intern("".join(["a b", "c"])) is sys.intern("a bc"), sys.getsizeof([1] * 100) > sys.getsizeof([]))
attempt(sys.setrecursionlimit, 0)
attempt(sys.setrecursionlimit, 2)
attempt(sys.set_int_max_str_digits, 5)
attempt(type(sys.flags))
attempt(sys.exit, "text")
attempt(sys.displayhook, "shown")
sys.breakpointhook = print
breakpoint(1, 2, sep="-")
# A hook lives for ever in CPython, so it must not hold this module's globals.
sys.addaudithook(eval("lambda event, args: event == 'own' and print(args)", {}))
sys.audit("own", 1, 2)

lock = threading.Lock()
with lock:
    print(lock.locked(), lock.acquire(False), lock.acquire(timeout=0.01))
attempt(lock.release)
attempt(lock.acquire, False, 1)
attempt(lock.acquire, timeout=-2)
reentrant = threading.RLock()
with reentrant, reentrant:
    print(reentrant._recursion_count(), threading.Condition(reentrant).wait(0.01), reentrant._is_owned())
attempt(reentrant.release)
attempt(_thread._local, 1)
print(threading.current_thread().name, threading.get_ident() == threading.main_thread().ident)

attempt(signal.raise_signal, signal.SIGINT)
print(signal.signal(signal.SIGINT, lambda number, frame: print("handled", number)) is signal.default_int_handler)
signal.raise_signal(signal.SIGINT)
attempt(signal.signal, signal.SIGINT, "text")


class Once:
    __slots__ = ()

    def __del__(self):
        del Once.__del__


class Successor:
    __slots__ = ()

    def __del__(self):
        print("finalised at an address that was used before")


Once()
Successor()


class Noisy:
    def __init__(self, name):
        self.name = name

    def __del__(self):
        print(self.name, FAREWELL, sys.is_finalizing())


FAREWELL = "is finalised"
first, second = Noisy("first"), Noisy("second")
atexit.register(print, "registered first", end="!\n")
atexit.register(repr, "cancelled")
atexit.register(print, "registered last")
atexit.unregister(repr)
attempt(atexit.register, 1)
