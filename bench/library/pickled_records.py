"""Saves and restores orders, as one snapshot and as a journal of small messages: pickle."""

import io
import pickle
from collections import OrderedDict
from fractions import Fraction
from types import SimpleNamespace
from typing import Any

CITIES = ["Lisbon", "Kraków", "Nairobi", "Osaka", "Quito", "Tromsø"]


def make_order(number: int) -> dict[str, Any]:
    return {
        "id": number * 7919,
        "customer": f"customer-{number % 977}",
        "city": CITIES[number % len(CITIES)],
        "paid": number % 3 != 0,
        "lines": [(f"item-{number * line % 501}", line, line * 1.25) for line in range(1, 2 + number % 5)],
        "token": number.to_bytes(8),
        "flags": {number % 7, number % 11},
    }


def replay(orders: list[dict[str, Any]]) -> int:
    journal = io.BytesIO()
    for order in orders:
        pickle.dump(order, journal)
    journal.seek(0)
    return sum(len(pickle.load(journal)["lines"]) for _ in orders)


def main() -> str:
    orders = [make_order(number) for number in range(5500)]
    objects = [
        SimpleNamespace(share=Fraction(number, 7), history=OrderedDict(opened=number, closed=None))
        for number in range(2000)
    ]
    intact = sum(pickle.loads(pickle.dumps(orders, protocol)) == orders for protocol in (2, 4, 5, 5, 5))
    intact += sum(pickle.loads(pickle.dumps(objects)) == objects for _ in range(3))
    return f"{intact} snapshots intact, {replay(orders)} lines replayed"
