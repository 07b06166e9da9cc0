"""Keeps a ledger in decimal: reads amounts, converts currencies, adds tax, pays off loans and prints a statement."""

from decimal import ROUND_HALF_UP, Decimal, localcontext

CENT = Decimal("0.01")
TAX = Decimal("0.0825")
RATES = {"EUR": Decimal("1.0843"), "GBP": Decimal("1.2671"), "JPY": Decimal("0.006712"), "USD": Decimal(1)}


def post_entries(count: int) -> dict[int, Decimal]:
    balances: dict[int, Decimal] = {}
    currencies = list(RATES)
    for number in range(count):
        price = Decimal(f"{number * 7919 % 2500}.{number * 31 % 100:02}")
        net = (price * (number % 9 + 1) * RATES[currencies[number % 4]]).quantize(CENT, ROUND_HALF_UP)
        gross = net + round(net * TAX, 2)
        if gross > 5000:
            gross -= (gross / 40).quantize(CENT)
        account = number * 13 % 400
        balances[account] = balances.get(account, 0) + (-gross if number % 5 == 0 else gross)
    return balances


def interest_paid(principal: Decimal, yearly_rate: Decimal, months: int) -> Decimal:
    rate = yearly_rate / 12
    payment = (principal * rate / (1 - (1 + rate) ** -months)).quantize(CENT)
    total = Decimal(0)
    while principal > 0:
        interest = (principal * rate).quantize(CENT)
        total += interest
        principal -= min(payment - interest, principal)
    return total


def main() -> str:
    balances = post_entries(60000)
    total = sum(balances.values(), Decimal(0))
    interest = sum(
        interest_paid(abs(balance) + 1000, Decimal(300 + account) / 10000, 240) for account, balance in balances.items()
    )
    with localcontext(prec=40):
        mean = total / len(balances)
        squares = sum(((balance - mean) ** 2 for balance in balances.values()), Decimal(0))
        spread = (squares / len(balances)).sqrt()
    statement = [
        f"{balance / parts:>16,.2f} {balance / total:.3%} {divmod(balance, parts)[1]}"
        for balance in sorted(balances.values())
        for parts in range(1, 40)
    ]
    return f"{total}, interest {interest}, spread {spread:.6f}, {sum(map(len, statement))} characters"
