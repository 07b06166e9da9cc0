"""Does what most programs do, so that the build can save the engine's code for it. See code-cache.ts."""

import asyncio  # noqa: F401
import bisect
import collections
import dataclasses
import datetime
import decimal
import functools
import heapq
import io
import itertools
import json
import os
import random
import re
import typing


@dataclasses.dataclass(frozen=True, order=True)
class Word:
    text: str
    count: int = 0


class Summary(typing.NamedTuple):
    total: int
    share: float


with open(__file__) as file:
    lines = [line.strip().lower() for line in file if not line.startswith("#")]
counts = collections.Counter(word for line in lines for word in re.findall(r"\w+", line))
words = sorted((Word(*item) for item in counts.items()), key=lambda word: -word.count)
summary = Summary(sum(counts.values()), max(counts.values()) / len(set(counts)))
try:
    int(words[0].text)
except ValueError as error:
    lines.append(str(error).replace("'", "").split()[-1])
print(f"{summary!r} {summary.share:.2f} {summary.total:>4}", ", ".join(lines[:2]), file=io.StringIO())
print(json.loads(json.dumps({"words": [vars(word) for word in words], "share": summary.share})), file=io.StringIO())
print(datetime.date(2000, 1, 1), decimal.Decimal("1.5") * 2, os.path.exists(__file__), file=io.StringIO())

# Saved code is optimised further than what the engine compiles for itself, so the commonest operations are all here.
known = {word.text for word in words}
pairs = {(word.count, word.text): index for index, word in enumerate(words)}
heap = [*pairs]
heapq.heappush(heap, heapq.heappop(heap))
groups = collections.defaultdict(list)
for (count, text), line in zip(sorted(pairs), reversed(lines), strict=False):
    groups[count].append(f"{text.upper():<9}{line[1:-1]}{count:3}" + "%s %d" % (text, count))  # noqa: UP031
known.discard(min(known - {"a"} & known | {"b"}, key=functools.lru_cache(len)))
print(known <= set(lines), sum(0.5 * each for each in groups), 2**70 * 3 % 7 & 2**65, file=io.StringIO())

# What large packages do, beyond that.
try:
    os.stat(__file__ + ".missing")
except FileNotFoundError as error:
    lines.append(error.strerror or "")
queue = collections.deque(re.split(r"(\W)", re.sub(r"\d+?", lambda match: match[0], lines[0] + "\u2026")))
names = set(filter(str.isalnum, queue)).union(lines).difference(counts) - {next(iter(lines), "")}
stream = io.TextIOWrapper(io.BytesIO(), "utf-8")
print(hash(frozenset(words)), bisect.bisect(lines, "m"), (3**90 >> 9) - 5**40, lines[0].find("a"), file=stream)
print(*itertools.islice(itertools.repeat(len(names)), 2), random.choice(lines), random.random(), file=stream)
print(end="", flush=True)
