# Hot functions are compiled to WebAssembly as they run.
import time

SHADES = " .:-=+*o#%@"


def escape_time(x: float, y: float, limit: int) -> int:
    real = imaginary = 0.0
    for step in range(limit):
        real, imaginary = (
            real * real - imaginary * imaginary + x,
            2 * real * imaginary + y,
        )
        if real * real + imaginary * imaginary > 4:
            return step
    return limit


def draw(width: int, height: int, limit: int) -> int:
    total = 0
    for row in range(height):
        y = 2.1 * row / (height - 1) - 1.05
        xs = [2.7 * i / width - 2.1 for i in range(width)]
        steps = [escape_time(x, y, limit) for x in xs]
        print("".join(SHADES[min(n // 3, 10)] for n in steps))
        total += sum(steps)
    return total


start = time.perf_counter()
total = draw(52, 15, 50_000)
print(f"{total:,} steps in {time.perf_counter() - start:.2f} s")
