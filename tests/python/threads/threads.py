import _thread
import contextvars
import queue
import signal
import sys
import threading
import time


def run_all(*targets):
    threads = [threading.Thread(target=target) for target in targets]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()


def attempt(action):
    try:
        return action()
    except BaseException as error:
        return f"{type(error).__name__}: {error}"


# A thread that never waits still has to give way.
flag = []


def spin():
    while not flag:
        pass


run_all(spin, lambda: (time.sleep(0.01), flag.append(1)))
print("preempted")

sys.setswitchinterval(1e-5)
lock, total = threading.Lock(), [0]


def add():
    for _ in range(500):
        with lock:
            value = total[0]
            sum(range(20))
            total[0] = (lambda: value + 1)()


run_all(*[add] * 5)
print(total)


def count_events():
    events = []
    sys.setprofile(lambda frame, event, _: frame.f_code.co_name == "<lambda>" and events.append(event))
    for _ in range(1000):
        (lambda: None)()
    sys.setprofile(None)
    counts.append((events.count("call"), events.count("return")))


counts = []
run_all(count_events, count_events)
print(counts)
sys.setswitchinterval(0.005)

# A thread that keeps taking a lock does not starve another.
stop = []


def hog():
    while not stop:
        with lock:
            for _ in range(1000):
                pass


def interrupt_hog():
    with lock:
        stop.append(1)


run_all(hog, interrupt_hog)
print(lock.acquire(), lock.acquire(timeout=0.01), lock.acquire(timeout=0), lock.release())
print(lock.acquire(timeout=threading.TIMEOUT_MAX), lock.release())

# Each has its own exception, context, depth and hooks.
variable = contextvars.ContextVar("variable", default="unset")
variable.set("main")
barrier, seen = threading.Barrier(2), {}


def handle(name):
    try:
        raise KeyError(name)
    except KeyError:
        before = variable.get()
        variable.set(name)
        barrier.wait()
        handled = sorted(str(each) for each in sys._current_exceptions().values())
        barrier.wait()
        seen[name] = repr(sys.exception()), before, variable.get(), sys.gettrace(), handled


sys.settrace(lambda *_: None)
run_all(lambda: handle("a"), lambda: handle("b"))
sys.settrace(None)
print(sorted(seen.items()), variable.get())


class Counter(threading.local):
    def __init__(self, start):
        self.value = start


class Noisy:
    def __del__(self):
        print("dropped with its thread")


counter = Counter(10)
counter.value += 1
run_all(lambda: (print(vars(counter)), setattr(counter, "noisy", Noisy())))
print(vars(counter), attempt(lambda: threading.local(1)), attempt(lambda: delattr(counter, "noisy")))

for kind in queue.Queue, queue.SimpleQueue:
    items, received = kind(), []
    run_all(
        lambda items=items, received=received: received.extend(iter(items.get, None)),
        lambda items=items: [items.put(item) for item in (*range(100), None)],
    )
    print(received == list(range(100)), attempt(lambda items=items: items.get(timeout=0.01)))

threading.excepthook = lambda details: print("hook", details.exc_value, details.thread.name)
failing = threading.Thread(target=lambda: 1 / 0, name="failing")
failing.start()
failing.join()
print(failing.is_alive(), attempt(failing.start), attempt(threading.current_thread().join))

# Signals belong to the main thread, wherever it is waiting.
run_all(lambda: print(attempt(lambda: signal.signal(signal.SIGINT, signal.SIG_IGN))))


def wait_for_interrupt():
    threading.Timer(0.01, _thread.interrupt_main).start()
    while True:
        time.sleep(0.01)


print(attempt(wait_for_interrupt))

threading.Thread(target=threading.Event().wait, daemon=True).start()
flag.clear()
threading.Thread(target=spin, daemon=True).start()
threading.Thread(target=lambda: (time.sleep(0.02), print("outlived the main thread"))).start()
