"""Matches buy and sell orders on an exchange, with a heap of our own and comparison methods."""


class Order:
    def __init__(self, number: int, side: str, price: int, quantity: int, *, owner: str = "house") -> None:
        self.number = number
        self.side = side
        self.price = price
        self.quantity = quantity
        self.owner = owner

    def __lt__(self, other: "Order") -> bool:
        if self.price == other.price:
            return self.number < other.number
        return self.price > other.price if self.side == "buy" else self.price < other.price

    def crosses(self, other: "Order") -> bool:
        return self.price >= other.price if self.side == "buy" else self.price <= other.price


class Heap:
    def __init__(self) -> None:
        self.items: list[Order] = []

    def __len__(self) -> int:
        return len(self.items)

    def push(self, order: Order) -> None:
        items = self.items
        items.append(order)
        place = len(items) - 1
        while place and items[place] < items[parent := (place - 1) // 2]:
            items[place], items[parent] = items[parent], items[place]
            place = parent

    def pop(self) -> None:
        items = self.items
        items[0] = items[-1]
        del items[-1]
        place = 0
        while (child := 2 * place + 1) < len(items):
            if child + 1 < len(items) and items[child + 1] < items[child]:
                child += 1
            if not items[child] < items[place]:
                break
            items[place], items[child] = items[child], items[place]
            place = child


class Exchange:
    def __init__(self) -> None:
        self.books = {"buy": Heap(), "sell": Heap()}
        self.positions: dict[str, int] = {}
        self.turnover = 0

    def submit(self, order: Order) -> None:
        book = self.books["sell" if order.side == "buy" else "buy"]
        while order.quantity and book and order.crosses(best := book.items[0]):
            traded = min(order.quantity, best.quantity)
            self.turnover += traded * best.price
            for party in (order, best):
                party.quantity -= traded
                change = traded if party.side == "buy" else -traded
                self.positions[party.owner] = self.positions.get(party.owner, 0) + change
            if not best.quantity:
                book.pop()
        if order.quantity:
            self.books[order.side].push(order)


def main() -> str:
    exchange = Exchange()
    traders = [f"trader {number}" for number in range(17)]
    state = 1
    for number in range(70000):
        state = state * 48271 % 2147483647
        side = "buy" if state & 64 else "sell"
        exchange.submit(Order(number, side, 980 + state % 41, 1 + state % 9, owner=traders[state % 17]))
    return f"turnover {exchange.turnover}, largest position {max(exchange.positions.values())}"
