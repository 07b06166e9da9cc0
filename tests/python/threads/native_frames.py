# Threads wait for each other wherever they are, even where the run cannot pause.
import io
import os
import pickle
import queue
import threading
import time

answers = queue.Queue()


def ask(value):
    threading.Timer(0.001, answers.put, [value]).start()
    time.sleep(0.001)
    return answers.get()


class Slow:
    def __hash__(self):
        return ask(7)

    def __index__(self):
        return ask(1)

    def __reduce__(self):
        return ask((int, ("5",)))


print(hash(Slow()), "ab"[Slow()], pickle.loads(pickle.dumps(Slow())))

lock, order = threading.Lock(), []


class Guarded:
    def __hash__(self):
        with lock:
            order.append(1)
        return 1


with lock:
    threads = [threading.Thread(target=hash, args=[Guarded()]) for _ in range(5)]
    threading.Timer(0.05, lock.release).start()
    for thread in threads:
        thread.start()
    lock.acquire()
for thread in threads:
    thread.join()
print(len(order))

reading, writing = os.pipe()


def fill():
    with open(writing, "wb") as file:
        file.write(b"x" * 300_000)


threading.Thread(target=fill).start()
with open(reading, "rb") as file:
    print(len(file.read()))


class Sink(io.RawIOBase):
    written = b""

    def writable(self):
        return True

    def write(self, data):
        time.sleep(0.001)
        self.written += data
        return len(data)


shared = io.BufferedWriter(Sink(), 4)
threads = [threading.Thread(target=shared.write, args=[letter * 8]) for letter in (b"a", b"b", b"c")]
for thread in threads:
    thread.start()
for thread in threads:
    thread.join()
print(bytes(sorted(shared.raw.written)))


class SlowToClose(Sink):
    def close(self):
        closing.set()
        time.sleep(0.02)
        super().close()


closing, shared = threading.Event(), io.BufferedWriter(SlowToClose())
threading.Thread(target=shared.close).start()
closing.wait()
try:
    shared.write(b"lost")
except ValueError as error:
    print(error)
