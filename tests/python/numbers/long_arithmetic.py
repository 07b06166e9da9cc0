"""Products, remainders, powers and digits at the lengths where one method gives way to the next."""

import math
import random
import sys
import zlib

sys.set_int_max_str_digits(0)
generator = random.Random(11)
LIMBS = [3, 11, 12, 13, 16, 17, 23, 24, 25, 47, 78, 79, 80, 81, 157, 158, 159, 160, 161, 330]


def numbers(limbs):
    bits = 32 * limbs
    return [(1 << bits) - 1, 1 << (bits - 32), generator.getrandbits(bits) | 1 << (bits - generator.randrange(1, 33))]


def report(name, results):
    print(name, zlib.crc32(" ".join(map(hex, results)).encode()))


operands = [number for limbs in LIMBS for number in numbers(limbs)]
report("products", [a * b for a in operands for b in operands])
report("quotients", [part for a in operands[::2] for b in operands for part in divmod(a * a + b, b)])
report("bits", [result for a in operands[2::3] for b in operands[2::3] for result in (a & b, a | b, a ^ b, -a ^ b)])
report("powers", [pow(base, 0x1F3, modulus) for modulus in operands for base in (2, modulus - 1, operands[-1])])
report("divisors", [math.gcd(a * operands[5], b * operands[5]) for a in operands[:45:2] for b in operands[::4]])

before, current = 0, 1
for _ in range(3000):
    before, current = current, before + current
print(math.gcd(before, current), math.gcd(current * 12, before * 18) % 6, math.gcd(0, current) == current)

for count in 19, 20, 36, 37, 215, 216, 217, 431, 432, 433, 647, 648, 649, 1296, 5000:
    texts = "9" * count, "1" + "0" * (count - 1), "7" + "".join(generator.choices("0123456789", k=count - 1))
    report(count, [int(text, base) for text in texts for base in (10, 12, 16)])
    assert all(str(int(text)) == text for text in texts)
