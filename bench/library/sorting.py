"""Orders numbers, words and records, fresh and nearly sorted: sorted, heapq and bisect."""

import bisect
import heapq
from operator import itemgetter


def scattered(count: int) -> list[int]:
    state = 12345
    return [state := state * 48271 % 2147483647 for _ in range(count)]


def main() -> str:
    numbers = scattered(80000)
    words = [f"{number:x}" for number in numbers[:55000]]
    records = [(number % 100, word, number / 7) for number, word in zip(numbers, words)]

    ordered = sorted(numbers)
    nearly = ordered + numbers[:500]
    nearly.sort()
    by_length = sorted(sorted(words), key=len, reverse=True)
    by_fields = sorted(records)
    by_score = sorted(records, key=itemgetter(2))
    by_rule = sorted(records[:15000], key=lambda record: (-record[0], record[1].upper()))

    queue: list[tuple[int, int]] = []
    for index, number in enumerate(numbers[:30000]):
        heapq.heappush(queue, (number, index))
        if index % 3 == 2:
            heapq.heappop(queue)
    ranks = sum(bisect.bisect(ordered, number) for number in numbers[:30000])
    return f"{nearly[777]} {by_length[0]} {by_fields[99]} {by_score[5][1]} {by_rule[0][1]} {queue[0]} {ranks}"
