"""Deals poker hands and scores the best five of each seven cards."""

from itertools import combinations
from typing import NamedTuple


class Card(NamedTuple):
    rank: int
    suit: str


def strength(hand: tuple[Card, ...]) -> tuple[int, list[int]]:
    counts = [0] * 15
    for card in hand:
        counts[card.rank] += 1
    ranks = [rank for rank in range(14, 1, -1) if counts[rank]]
    ranks.sort(key=lambda rank: -counts[rank])
    most, second = counts[ranks[0]], counts[ranks[1]]
    is_flush = all(card.suit == hand[0].suit for card in hand)
    is_straight = len(ranks) == 5 and ranks[0] - ranks[4] == 4
    if is_flush and is_straight:
        return 8, ranks
    if most == 4 or (most, second) == (3, 2):
        return most + 3, ranks
    if is_flush or is_straight:
        return 4 + is_flush, ranks
    return (3 if most == 3 else most + second - 2), ranks


def main() -> str:
    deck = [Card(rank, suit) for rank in range(2, 15) for suit in "cdhs"]
    tally = [0] * 9
    state = 3
    for _ in range(3600):
        for index in range(7):
            state = state * 16807 % 2147483647
            other = index + state % (52 - index)
            deck[index], deck[other] = deck[other], deck[index]
        tally[max(strength(hand) for hand in combinations(deck[:7], 5))[0]] += 1
    return f"hands {tally}"
