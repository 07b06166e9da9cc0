"""Packs text with a sliding dictionary and a prefix code, and unpacks it: bytes, bits and heaps."""

import heapq
from collections import Counter

WORDS = b"the river runs past old mills and under stone bridges while herons wait for fish in shallow water".split()


def sample(words: int) -> bytes:
    return b" ".join(WORDS[(number * number // 7 + number // 11) % len(WORDS)] for number in range(words))


def deduplicate(data: bytes) -> bytearray:
    output = bytearray()
    seen: dict[bytes, int] = {}
    position = 0
    while position < len(data):
        key = data[position : position + 4]
        earlier = seen.get(key, -256)
        seen[key] = position
        if position - earlier > 255:
            output.append(data[position])
            position += 1
            continue
        length = 4
        while length < 127 and position + length < len(data) and data[earlier + length] == data[position + length]:
            length += 1
        output += bytes([128 | length, position - earlier])
        position += length
    return output


def expand(packed: bytearray) -> bytes:
    output = bytearray()
    stream = iter(packed)
    for byte in stream:
        if byte < 128:
            output.append(byte)
        else:
            distance = next(stream)
            for _ in range(byte & 127):
                output.append(output[-distance])
    return bytes(output)


def prefix_code(data: bytearray) -> dict[int, tuple[int, int]]:
    codes = dict.fromkeys(data, (0, 0))
    heap = sorted((weight, [byte]) for byte, weight in Counter(data).items())
    while len(heap) > 1:
        pair = heapq.heappop(heap), heapq.heappop(heap)
        for bit, (_, group) in enumerate(pair):
            for byte in group:
                bits, length = codes[byte]
                codes[byte] = bit << length | bits, length + 1
        heapq.heappush(heap, (pair[0][0] + pair[1][0], pair[0][1] + pair[1][1]))
    return codes


def encode(data: bytearray, codes: dict[int, tuple[int, int]]) -> bytearray:
    output = bytearray()
    pending = used = 0
    for byte in data:
        bits, length = codes[byte]
        pending = pending << length | bits
        used += length
        while used >= 8:
            used -= 8
            output.append(pending >> used)
            pending &= (1 << used) - 1
    output.append(pending << 8 - used)
    return output


def decode(data: bytearray, codes: dict[int, tuple[int, int]], size: int) -> bytearray:
    table = {1 << length | bits: byte for byte, (bits, length) in codes.items()}
    output = bytearray()
    prefix = 1
    for byte in data:
        for shift in range(7, -1, -1):
            prefix = prefix << 1 | byte >> shift & 1
            if prefix in table:
                output.append(table[prefix])
                prefix = 1
    return output[:size]


def main() -> str:
    text = sample(60000)
    packed = deduplicate(text)
    codes = prefix_code(packed)
    encoded = encode(packed, codes)
    return f"{len(text)} to {len(encoded)} bytes, round trip {expand(decode(encoded, codes, len(packed))) == text}"
