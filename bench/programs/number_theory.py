"""Sieves, factors and a toy public-key cipher: small and large integers."""

import math


def primes_below(limit: int) -> list[int]:
    is_prime = [True] * limit
    for number in range(2, math.isqrt(limit) + 1):
        if is_prime[number]:
            for multiple in range(number * number, limit, number):
                is_prime[multiple] = False
    return [number for number in range(2, limit) if is_prime[number]]


def totient(number: int, primes: list[int]) -> int:
    result = number
    for prime in primes:
        if prime * prime > number:
            break
        if number % prime == 0:
            result -= result // prime
            while number % prime == 0:
                number //= prime
    return result - result // number if number > 1 else result


def power(base: int, exponent: int, modulus: int) -> int:
    result = 1
    while exponent:
        if exponent & 1:
            result = result * base % modulus
        base = base * base % modulus
        exponent >>= 1
    return result


def next_probable_prime(number: int, primes: list[int]) -> int:
    number |= 1
    while any(number % prime == 0 for prime in primes[:40]) or power(2, number - 1, number) != 1:
        number += 2
    return number


def inverse(value: int, modulus: int) -> int:
    a, b, x, y = value, modulus, 1, 0
    while b:
        quotient = a // b
        a, b, x, y = b, a - quotient * b, y, x - quotient * y
    return x % modulus


def main() -> str:
    size = 210
    primes = primes_below(size * 3000)
    coprime_pairs = sum(totient(number, primes) for number in range(1, size * 500))
    p, q = next_probable_prime(3**80, primes), next_probable_prime(7**46, primes)
    secret = inverse(65537, (p - 1) * (q - 1))
    intact = sum(power(power(prime, 65537, p * q), secret, p * q) == prime for prime in primes[: size * 2])
    return f"{len(primes)} primes, {coprime_pairs} pairs, {intact} messages intact under {p * q}"
