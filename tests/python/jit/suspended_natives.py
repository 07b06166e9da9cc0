# A native that is suspended still has its arguments when it goes on.
import threading
import time


class Slow:
    def __iter__(self):
        time.sleep(0.0001)
        return iter("ab")


def pairs():
    total = 0
    for _ in range(200):
        total += len(list(zip(Slow(), range(3))))
    print(total)


threads = [threading.Thread(target=pairs) for _ in range(2)]
for thread in threads:
    thread.start()
for thread in threads:
    thread.join()
