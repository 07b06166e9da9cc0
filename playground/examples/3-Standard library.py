# Each module is downloaded when it is first imported.
import json
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from decimal import Decimal


@dataclass(frozen=True)
class Purchase:
    item: str
    price: Decimal


def parse(receipt: str) -> Iterator[Purchase]:
    for item, price in re.findall(r"(\w+) +(\d+\.\d\d)", receipt):
        yield Purchase(item, Decimal(price))


purchases = list(parse("tea 3.10, scone 2.45, tea 3.10, jam 0.70"))
print(json.dumps(asdict(purchases[0]), default=str))
print(Counter(each.item for each in purchases).most_common(1))
print("Total:", sum(each.price for each in purchases))
