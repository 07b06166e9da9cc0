"""Learns word pieces by merging common pairs, and babbles from a Markov chain over them."""

from bisect import bisect
from collections import Counter, defaultdict
from itertools import accumulate

STEMS = "walk talk read light build paint call open turn work play start help move".split()
ENDINGS = ["", "s", "ed", "ing", "er", "ers", "able"]
Word = tuple[str, ...]


def merge(word: Word, pair: tuple[str, str]) -> Word:
    pieces = []
    index = 0
    while index < len(word):
        if word[index : index + 2] == pair:
            pieces.append(word[index] + word[index + 1])
            index += 2
        else:
            pieces.append(word[index])
            index += 1
    return tuple(pieces)


def learn(words: list[str], rounds: int) -> dict[str, Word]:
    frequencies = Counter(words)
    split = {word: (*word, " ") for word in frequencies}
    for _ in range(rounds):
        pairs: dict[tuple[str, str], int] = defaultdict(int)
        for word, pieces in split.items():
            for pair in zip(pieces, pieces[1:]):
                pairs[pair] += frequencies[word]
        best = max(pairs, key=pairs.__getitem__)
        split = {word: merge(pieces, best) for word, pieces in split.items()}
    return split


class Chain:
    def __init__(self, pieces: list[str]) -> None:
        followers: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
        for first, second, third in zip(pieces, pieces[1:] + pieces[:1], pieces[2:] + pieces[:2]):
            followers[first, second][third] += 1
        self.tables = {state: (list(counts), list(accumulate(counts.values()))) for state, counts in followers.items()}

    def babble(self, state: tuple[str, str], length: int) -> str:
        seed = length
        output = []
        for _ in range(length):
            seed = (seed * 69069 + 1) % 2**32
            options, totals = self.tables[state]
            piece = options[bisect(totals, (seed >> 8) % totals[-1])]
            output.append(piece)
            state = state[1], piece
        return "".join(output)


def main() -> str:
    words = [
        ("", "re", "un", "over")[number**3 // 11 % 4] + STEMS[number * number // 3 % 14] + ENDINGS[number * 5 // 13 % 7]
        for number in range(30000)
    ]
    split = learn(words, 60)
    pieces = [piece for word in words for piece in split[word]]
    text = Chain(pieces).babble((pieces[0], pieces[1]), 150000)
    return f"{len(set(pieces))} pieces, {len(set(text.split()))} words, ends {text[-40:]!r}"
