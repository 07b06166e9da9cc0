"""Filters a sampled tune and finds its notes with a Fourier transform over complex numbers."""

import cmath
import math

RATE, WINDOW = 8000, 256


def transform(samples: list[complex]) -> list[complex]:
    size = len(samples)
    if size == 1:
        return samples
    even, odd = transform(samples[::2]), transform(samples[1::2])
    turn = cmath.exp(-2j * math.pi / size)
    factor = 1 + 0j
    result = [0j] * size
    for index in range(size // 2):
        twisted = factor * odd[index]
        result[index], result[index + size // 2] = even[index] + twisted, even[index] - twisted
        factor *= turn
    return result


class Resonator:
    def __init__(self, frequency: float, damping: float) -> None:
        self.first = 2 * damping * math.cos(2 * math.pi * frequency / RATE)
        self.second = -damping * damping
        self.last = self.before_last = 0.0

    def __call__(self, sample: float) -> float:
        output = sample + self.first * self.last + self.second * self.before_last
        self.last, self.before_last = output, self.last
        return output


def tone(semitone: int, length: int) -> list[float]:
    frequency = 440 * 2 ** (semitone / 12)
    return [
        sum(math.sin(2 * math.pi * frequency * harmonic * tick / RATE) / harmonic**2 for harmonic in (1, 2, 3))
        for tick in range(length)
    ]


def main() -> str:
    tune = [sample for note in range(44) for sample in tone(note * 7 % 15, WINDOW * 3)]
    filtered = list(map(Resonator(600.0, 0.7), tune))
    taper = [0.5 - 0.5 * math.cos(2 * math.pi * index / WINDOW) for index in range(WINDOW)]
    peaks = []
    for start in range(0, len(filtered), WINDOW):
        spectrum = transform([complex(a * b) for a, b in zip(filtered[start : start + WINDOW], taper)])
        peaks.append(max(range(1, WINDOW // 2), key=lambda index: abs(spectrum[index])))
    return f"peaks {peaks[:12]}, total {sum(peaks)}"
