import asyncio
import importlib
import select
import socket

for (
    name
) in "concurrent.futures ctypes.util email.utils logging.handlers selectors subprocess urllib.request uuid".split():
    print(importlib.import_module(name).__name__)

import uuid

first, second = uuid.uuid1(), uuid.uuid1()
print(first.version, first.variant, first.time < second.time, first.time // 10**7 > 12_219_292_800 + 1_700_000_000)

left, right = socket.socketpair()
right.setblocking(False)
print([len(ready) for ready in select.select([right], [left], [], 0)])
try:
    right.recv(1)
except BlockingIOError as error:
    print(error)
left.sendall(b"hello")
left.close()
print(select.select([right], [], [])[0] == [right], right.recv(2), right.recv(9), right.recv(9))
right.close()
print(socket.inet_aton("10.0x10.257"), socket.inet_ntoa(b"\1\2\3\4"), socket.htons(1), socket.ntohl(1))
print(socket.inet_ntop(socket.AF_INET6, socket.inet_pton(socket.AF_INET6, "0:0::1")))


async def double(number):
    await asyncio.sleep(0.001)
    return 2 * number


async def main():
    return await asyncio.gather(double(1), double(2))


print(asyncio.run(main()))
