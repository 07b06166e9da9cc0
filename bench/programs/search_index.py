"""Builds an inverted index of generated articles and ranks queries against it."""

import math
from collections import Counter, defaultdict

SYLLABLES = "ka lo mi ren tor sha vel nu dri pan es qui".split()
STOP_WORDS = {"the", "of", "and", "a", "in"}
SUFFIXES = ("ing", "ed", "ly", "s")


def make_word(number: int) -> str:
    if number % 4 == 0:
        return ("the", "of", "and", "a", "in")[number % 5]
    rank = number % 997 * (number % 89) // 89
    root = SYLLABLES[rank % 12] + SYLLABLES[rank // 12 % 12] + SYLLABLES[rank // 144]
    return root + ("", "", "ing", "ed", "", "s", "ly")[number % 7]


def make_article(seed: int) -> str:
    sentences = []
    for length in range(6, 15):
        words = []
        for _ in range(length):
            seed = (seed * 48271 + 11) % 2147483647
            words.append(make_word(seed))
        sentences.append(" ".join(words).capitalize() + ".!?"[length % 3])
    return " ".join(sentences)


def stem(word: str) -> str:
    for suffix in SUFFIXES:
        if word.endswith(suffix) and len(word) > len(suffix) + 2:
            return word[: -len(suffix)]
    return word


def terms(text: str) -> list[str]:
    words = (word.strip(".,!?") for word in text.lower().split())
    return [stem(word) for word in words if word not in STOP_WORDS]


class Index:
    def __init__(self) -> None:
        self.postings: dict[str, dict[int, int]] = defaultdict(dict)
        self.lengths: list[int] = []

    def add(self, text: str) -> None:
        words = terms(text)
        for term, frequency in Counter(words).items():
            self.postings[term][len(self.lengths)] = frequency
        self.lengths.append(len(words))

    def search(self, query: str, limit: int = 3) -> list[int]:
        scores: dict[int, float] = defaultdict(float)
        for term in terms(query):
            postings = self.postings.get(term, {})
            rarity = math.log(len(self.lengths) / (1 + len(postings)))
            for article, frequency in postings.items():
                scores[article] += rarity * frequency / self.lengths[article]
        return sorted(scores, key=lambda article: (-round(scores[article] * 1e6), article))[:limit]


def main() -> str:
    articles = [make_article(seed) for seed in range(1, 1500)]
    index = Index()
    for article in articles:
        index.add(article)
    hits = [index.search(article[40:100]) for article in articles[::8]]
    return f"{len(index.postings)} terms, checksum {sum(map(sum, hits))}, last {hits[-1]}"
