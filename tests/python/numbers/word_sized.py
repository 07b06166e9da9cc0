"""Ints of one to four machine words, which have paths of their own."""

import random
import zlib

generator = random.Random(11)


def number():
    bits = generator.choice([1, 31, 32, 33, 61, 62, 63, 64, 65, 96, 127, 128, 129, 500])
    shaped = [generator.getrandbits(bits), 2**bits - generator.randrange(3), 2 ** (bits - 1) + generator.randrange(3)]
    return generator.choice(shaped) * generator.choice([1, 1, -1])


OPERATIONS = {
    "remainder": lambda a, b: b and a % b,
    "divmod": lambda a, b: b and divmod(a * a, b),
    "power": lambda a, b: b and pow(a, abs(a) % 2**70, b),
    "negate": lambda a, b: (-a, ~b, hash(a)),
    "bits": lambda a, b: (a ^ b, a | b, a & b),
    "compare": lambda a, b: (a < b, a == b, a >= -a),
    "text": lambda a, b: (int(str(a)), hex(a), oct(b), bin(b)),
    "bytes": lambda a, b: (a.to_bytes(67, "big", signed=True), abs(b).to_bytes(64, "little")),
    "from bytes": lambda a, b: [int.from_bytes(str(a).encode(), order) for order in ("big", "little")],
}
pairs = [(number(), number()) for _ in range(600)]
for name, operation in OPERATIONS.items():
    print(name, zlib.crc32(repr([operation(a, b) for a, b in pairs]).encode()))
