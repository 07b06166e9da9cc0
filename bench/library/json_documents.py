"""Writes and reads JSON: a catalogue, a map's outlines, and many small messages."""

import json
from typing import Any


def product(number: int) -> dict[str, Any]:
    return {
        "id": number,
        "title": f"Crème brûlée dish no. {number}" if number % 7 == 0 else f"Plain dish no. {number}",
        "description": 'Fired twice and glazed by hand.\nSafe in the "oven" and in the dishwasher.',
        "price": round(4.5 + number % 300 * 0.37, 2),
        "in_stock": number % 3 != 0,
        "replaced_by": None,
        "tags": ["kitchen", "ceramic", f"series-{number % 12}"],
        "size": {"width": 10 + number % 9, "height": 3 + number % 4, "unit": "cm"},
    }


def outline(number: int) -> list[list[float]]:
    return [[number + step / 7, 50 - step / 13] for step in range(100)]


def exchange_messages(count: int) -> int:
    total = 0
    for number in range(count):
        message = json.dumps({"method": "move", "id": number, "params": [number % 8, number % 5]})
        total += json.loads(message)["params"][0]
    return total


def main() -> str:
    catalogue = [product(number) for number in range(3000)]
    texts = [
        json.dumps(catalogue),
        json.dumps(catalogue, indent=2, sort_keys=True),
        json.dumps(catalogue, ensure_ascii=False, separators=(",", ":")),
        json.dumps([outline(number) for number in range(150)]),
    ]
    items = sum(len(json.loads(text)) for text in texts * 2)
    fields = sum(json.loads(texts[0], object_hook=len))
    return f"{[len(text) for text in texts]} characters, {items} items, {fields} fields, {exchange_messages(8000)}"
