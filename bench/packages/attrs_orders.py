"""Defines a model with validators and converters, then loads, changes, compares and exports orders."""

# Without attrs installed, mypy cannot see the methods that it writes.
# mypy: disable-error-code="call-arg, arg-type"

import json
import random

import attrs
from attrs import validators


@attrs.frozen(order=True)
class Money:
    cents: int = attrs.field(converter=int, validator=validators.ge(0))
    currency: str = attrs.field(default="EUR", validator=validators.in_(("EUR", "USD")))


@attrs.frozen
class Customer:
    name: str = attrs.field(converter=str.title, validator=validators.min_len(2))
    email: str = attrs.field(validator=validators.matches_re(r"\w+@\w+\.\w+"), repr=False)


@attrs.define
class Line:
    product: str = attrs.field(validator=validators.instance_of(str))
    price: Money = attrs.field(converter=Money)
    quantity: int = attrs.field(default=1, validator=[validators.instance_of(int), validators.gt(0)])


@attrs.define(kw_only=True)
class Order:
    number: int
    customer: Customer
    lines: list = attrs.field(factory=list, validator=validators.deep_iterable(validators.instance_of(Line)))

    def total(self) -> Money:
        return Money(sum(line.price.cents * line.quantity for line in self.lines))


rng = random.Random(2)
for table in range(60):
    columns = {f"column{index}": attrs.field(default=index) for index in range(rng.randint(2, 12))}
    print(attrs.make_class(f"Table{table}", columns, slots=table % 2 == 0, frozen=table % 3 == 0, order=True)())

orders = []
for number in range(8000):
    person = rng.randrange(300)
    try:
        lines = [Line(f"p{rng.randrange(90)}", str(rng.randrange(5000)), rng.randrange(60)) for _ in range(4)]
    except ValueError as error:
        print(number, error)
        continue
    orders.append(Order(number=number, customer=Customer(f"person {person}", f"p{person}@shop.test"), lines=lines))

spent: dict[Customer, int] = {}
for order in orders:
    order.lines[0].quantity += 1
    spent[order.customer] = spent.get(order.customer, 0) + order.total().cents
print(sorted(spent.items(), key=lambda pair: -pair[1])[:20])
print(sum(attrs.evolve(order, lines=sorted(order.lines, key=lambda line: line.price)) == order for order in orders))
for order in sorted(orders, key=Order.total)[::4]:
    print(json.dumps(attrs.asdict(order)))
