import math


def show(function, *arguments, **keywords):
    try:
        print(repr(function(*arguments, **keywords)))
    except Exception as error:
        print(type(error).__name__, error)


state = 1


def draw(bound):
    global state
    state = (state * 6364136223846793005 + 1442695040888963407) & 0xFFFFFFFFFFFFFFFF
    return (state >> 20) % bound


def awkward(limbs):
    value = 0
    for _ in range(limbs):
        value = value << 32 | (0, 0xFFFFFFFF, 1, 0x80000000, draw(1 << 32), draw(1 << 32))[draw(6)]
    return (value >> draw(32)) * (1 - 2 * draw(2))


def digest(*values):
    return hash(tuple(values))


edges = [
    sign * ((1 << bits) + step) for bits in (0, 31, 32, 62, 63, 64, 128) for step in (-1, 0, 1) for sign in (1, -1)
]
for a in edges:
    results = [
        digest(a + b, a - b, a * b, a & b, a | b, a ^ b, a < b, a == b, b and divmod(a, b), b and a / b) for b in edges
    ]
    shifts = [digest(a << n, a >> n) for n in (0, 1, 31, 32, 33, 63, 64, 65, 200)]
    print(a, -a, ~a, abs(a), hash(a), hex(a), float(a), a.bit_length(), a.bit_count(), digest(*results, *shifts))

# Sizes on both sides of each change of algorithm.
for left, right in [(3, 2), (9, 3), (47, 47), (50, 49), (200, 50), (331, 163), (700, 170), (900, 500), (2000, 900)]:
    a, b = awkward(left), awkward(right) | 1
    quotient, remainder = divmod(a, b)
    assert quotient * b + remainder == a
    assert int(hex(a), 16) == int(oct(a), 0) == int(bin(a), 2) == a
    assert int.from_bytes(a.to_bytes(4 * left + 1, "little", signed=True), "little", signed=True) == a
    root = math.isqrt(abs(a))
    assert root * root <= abs(a) < (root + 1) ** 2
    print(digest(a * b, a * a, quotient, remainder, a & b, a ^ b, math.gcd(a * 7**left, b * 21**right)))

for limbs in (3, 20, 62, 63, 130, 440):
    a = awkward(limbs)
    text = str(a)
    print(len(text), text[:20], text[-20:], sum(map(ord, text)), int(text) == a, hash(int(text, 36)))
print(len(str(10**4299)), str(10**700 - 1) == "9" * 700, str(10**700) == "1" + "0" * 700)
show(str, 10**4300)
show(int, "1" * 4301)

for modulus in (1, -1, 7, -7, 2**32, 2**32 + 15, 2**61 - 1, 2**127 - 1, -(2**521 - 1)):
    print(pow(3, 0, modulus), pow(-5, 10**30, modulus), pow(3, -5, modulus), pow(2**70 + 1, 65537, modulus))
print(0**0, 0**10**30, (-1) ** (10**30 + 1), 2**-2, (-12) ** 31, 3**39, 3**40, 0 << 10**30, -5 >> 10**30)
show(pow, 2, -1, 4)
show(pow, 2, 3, 0)
show(pow, 2, 3, 1.0)
show(pow, 0, -1)
show(divmod, 10**30, 0)
show(lambda: 1 << -1)
show(lambda: 1 << 10**30)

print(
    10**400 / 10**399, 1 / 10**323, -1 / 10**400, (2**53 + 1) / 1, (2**54 + 2) / 2, (3 * 2**60 + 385) / 3, 0 / -(10**30)
)
print(float(2**1024 - 2**970 - 1), float(2**80 + 2**27), float(2**80 + 2**27 + 1))
show(float, 2**1024 - 2**970)
show(lambda: 10**400 / 3)
print([round(n, -1) for n in (5, 15, 25, -25, 26)], round(15 * 10**29, -30), round(7, 2), round(7, -500))
