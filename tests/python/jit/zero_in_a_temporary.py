# A temporary that holds the constant 0 has the bits of one that is spent. Leaving compiled code must keep it.
def zero():
    return 0


def add(other):
    return zero() + other


def pair(other):
    return [zero(), -other]


def count_bits(number):
    return 1 + count_bits(number & number - 1) if number else 0


for usual, odd in ((1, 2.5), (1, 2**70), (1.5, 7)):
    print([(add(each), pair(each)) for each in [usual] * 200 + [odd]][-2:])
print(sum(number - count_bits(number) for number in range(1000)))
