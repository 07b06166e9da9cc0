"""Lays out invoices as plain text: format specifications, padding and wrapping."""

PRODUCTS = [
    ("desk lamp", 2499, "An adjustable lamp with a weighted base, a warm bulb and two metres of braided cable"),
    ("notebook", 450, "Ruled pages, sewn binding"),
    ("office chair", 118900, "Mesh back, five castors, adjustable arms and a ten year guarantee on the frame"),
    ("pencil", 35, "Soft lead"),
    ("monitor stand", 5675, "Bamboo shelf that lifts a screen to eye level and hides the keyboard"),
]
FOOTER = "Dear {customer}, please pay {total} within {days} days, quoting {reference!r}."


class Money:
    def __init__(self, cents: int) -> None:
        self.cents = cents

    def __add__(self, other: "Money") -> "Money":
        return Money(self.cents + other.cents)

    def __mul__(self, factor: float) -> "Money":
        return Money(round(self.cents * factor))

    def __format__(self, specification: str) -> str:
        return format(f"${self.cents / 100:,.2f}", specification)


def wrap(text: str, width: int) -> list[str]:
    lines = [""]
    for word in text.split():
        if len(lines[-1]) + len(word) >= width:
            lines.append(word)
        else:
            lines[-1] = f"{lines[-1]} {word}".lstrip()
    return lines


def render(number: int, *, width: int = 64, tax: float = 0.2) -> str:
    reference = f"INV-{number:06d}-{number * 2654435761 % 65536:04X}"
    lines = [f" {reference} ".center(width, "="), "Item".ljust(30) + "Count".rjust(8) + "Amount".rjust(width - 38)]
    total = Money(0)
    for row in range(2 + number % 5):
        name, cents, description = PRODUCTS[(number + row * 3) % len(PRODUCTS)]
        quantity, discount = 1 + (number + row) % 12, row % 3 * 0.05
        amount = Money(cents) * quantity * (1 - discount)
        total += amount
        lines.append(f"{name.title():.<30}{quantity:>8}{amount:>{width - 38}}")
        lines.extend("    " + line for line in wrap(description, width - 20))
        if discount:
            lines.append(f"    less {discount:.0%}")
    lines.append("-" * width)
    lines.append("%-30s%8.1f%%%25s" % ("Tax", tax * 100, format(total * tax)))  # noqa: UP031
    customer = "customer " + str(number % 300).zfill(4)
    lines += wrap(
        FOOTER.format(customer=customer.upper(), total=total * (1 + tax), days=30, reference=reference), width
    )
    return "\n".join(lines)


def main() -> str:
    pages = [render(number, width=60 + number % 3 * 4) for number in range(6500)]
    return f"{sum(map(len, pages))} characters, ends {pages[-1][-90:]!r}"
