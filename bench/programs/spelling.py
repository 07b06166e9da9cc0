"""Corrects and completes words with a trie, single edits and a memoised edit distance."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import islice, product

ALPHABET = "abcdeghilmnoprstu"


class Trie:
    def __init__(self) -> None:
        self.children: dict[str, Trie] = {}
        self.is_word = False

    def add(self, word: str) -> None:
        node = self
        for letter in word:
            if letter not in node.children:
                node.children[letter] = Trie()
            node = node.children[letter]
        node.is_word = True

    def completions(self, prefix: str, depth: int = 0) -> Iterator[str]:
        if depth < len(prefix):
            child = self.children.get(prefix[depth])
            if child:
                yield from child.completions(prefix, depth + 1)
            return
        if self.is_word:
            yield prefix
        for letter, child in self.children.items():
            yield from child.completions(prefix + letter, depth + 1)


def near_misses(word: str) -> set[str]:
    variants = set()
    for cut in range(len(word)):
        head, letter, tail = word[:cut], word[cut], word[cut + 1 :]
        variants.add(head + tail)
        variants.add(head + tail[:1] + letter + tail[1:])
        variants.update(head + other + tail for other in ALPHABET)
    return variants


def edit_distance(first: str, second: str) -> int:
    @lru_cache(maxsize=256)
    def remaining(i: int, j: int) -> int:
        if i == len(first) or j == len(second):
            return len(first) - i + len(second) - j
        if first[i] == second[j]:
            return remaining(i + 1, j + 1)
        return 1 + min(remaining(i + 1, j), remaining(i, j + 1), remaining(i + 1, j + 1))

    return remaining(0, 0)


def main() -> str:
    parts = ["", "re", "un", "dis", "pre"], ["b", "ch", "gr", "m", "pl", "st"], "aeiou", ["nd", "rt", "ll", "mp"]
    words = ["".join(pieces) + ending for pieces in product(*parts) for ending in ("", "ed", "ing", "ers")]
    known = set(words)
    trie = Trie()
    for word in words:
        trie.add(word)
    corrected = 0
    for number in range(2100):
        word = words[number * 131 % len(words)]
        cut = 2 + number % (len(word) - 2)
        typed = word[:cut] + ALPHABET[number % 17] * (1 + number % 2) + word[cut + 1 :]
        options = sorted(near_misses(typed) & known) or list(islice(trie.completions(typed[:cut]), 6))
        corrected += min(options, key=lambda option: edit_distance(typed, option)) == word
    return f"{corrected} corrected from {len(known)} words"
