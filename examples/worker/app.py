"""Counts the words of a text. Build it with: krait build app.py --out build --warmup warmup.py"""

import json
import re
from dataclasses import asdict, dataclass

WORD = re.compile(r"[\w']+")


@dataclass
class Summary:
    words: int
    commonest: list[str]
    closest: int


def distance(first: str, second: str) -> int:
    """How many letters must be added, removed or changed to make one word the other."""
    previous = list(range(len(second) + 1))
    for row, letter in enumerate(first):
        current = [row + 1]
        for column, other in enumerate(second):
            current.append(min(previous[column] + (letter != other), previous[column + 1] + 1, current[column] + 1))
        previous = current
    return previous[-1]


def handle(text: str) -> str:
    counts: dict[str, int] = {}
    for word in WORD.findall(text.lower()):
        counts[word] = counts.get(word, 0) + 1
    commonest = sorted(counts, key=lambda word: -counts[word])[:3]
    closest = min((distance(word, "python") for word in counts), default=6)
    return json.dumps(asdict(Summary(sum(counts.values()), commonest, closest)))
