"""Finds the widths and numeric values that were different in Unicode 3.2."""

import json
import unicodedata
from itertools import chain
from typing import Any

# The reference does not report the characters whose numeric value has changed.
NUMBERS: dict[int, float | None] = {0x9F4: 1, 0x9F5: 2, 0x9F6: 3, 0x9F7: 4, 0x5146: 1e12, 0x5793: 1e20}
NOT_YET_NUMBERS = """
9F8 3405 3483 382A 3B4D 4E24 4E96 4EC0 4EE8 4FE9 5006 5344 534C 53C4 5E7A 5EFE 62D0 6D1E 6F06 7695 79ED 8CB3 920E
94A9 9621 F96B F973 F978 F9B2 F9D1 F9D3 F9FD 10341 1034A 20001 20064 200E2 20121 2092A 20983 2098C 2099C 20AEA 20AFD
20B19 22390 22998 23B1B 2626D 2F890
"""
NUMBERS |= {int(code, 16): None for code in NOT_YET_NUMBERS.split()}


def values(database: Any, character: str) -> tuple[str, int | None, float | None]:
    return database.east_asian_width(character), database.decimal(character, None), database.numeric(character, None)


def answer() -> str:
    changes = {}
    # The other planes are empty or private.
    for code in chain(range(0x40000), range(0xE0000, 0xE1000)):
        width, decimal, numeric = values(unicodedata.ucd_3_2_0, chr(code))
        old = width, decimal, NUMBERS.get(code, numeric)
        if old != values(unicodedata, chr(code)):
            changes[code] = old
    return json.dumps(changes)
