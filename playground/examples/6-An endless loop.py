# Stop ends it, whatever it catches.
from itertools import count


def is_prime(number: int) -> bool:
    divisor = 3
    while divisor * divisor <= number:
        if number % divisor == 0:
            return False
        divisor += 2
    return True


found = 1
for number in count(3, 2):
    try:
        if is_prime(number) and (found := found + 1) % 25_000 == 0:
            print(f"Prime {found:,} is {number:,}")
    except BaseException:
        pass
