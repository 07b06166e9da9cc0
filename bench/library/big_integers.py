"""Digits of e and of a root, huge Fibonacci numbers, modular powers and exact sums: long integers."""

import math


def series_for_e(low: int, high: int) -> tuple[int, int]:
    if high - low == 1:
        return 1, high
    middle = (low + high) // 2
    left, left_scale = series_for_e(low, middle)
    right, right_scale = series_for_e(middle, high)
    return left * right_scale + right, left_scale * right_scale


def fibonacci(index: int) -> int:
    current, following = 0, 1
    for bit in bin(index)[2:]:
        current, following = current * (2 * following - current), current * current + following * following
        if bit == "1":
            current, following = following, current + following
    return current


def harmonic(count: int) -> tuple[int, int]:
    top, bottom = 0, 1
    for term in range(1, count):
        top, bottom = top * term + bottom, bottom * term
        common = math.gcd(top, bottom)
        top, bottom = top // common, bottom // common
    return top, bottom


def main() -> str:
    top, bottom = series_for_e(0, 9000)
    digits = top * 10**30000 // bottom
    root = math.isqrt(2 * 10**40000)
    texts = [str(root >> shift) for shift in range(53000, 66000, 100)]
    modulus = 2**1279 - 1
    powers = sum(pow(base, modulus - 2, modulus) for base in range(2, 18))
    results = digits, sum(map(int, texts)), fibonacci(500000), powers, harmonic(2500)[0], math.comb(20000, 7000)
    return " ".join(str(result % 1000003) for result in results)
