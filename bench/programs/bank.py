"""Validates and applies bank transfers, with exceptions and context managers for rolling back."""

from collections.abc import Iterator
from contextlib import contextmanager


class BankError(Exception):
    pass


class BadRequest(BankError):
    pass


class InsufficientFunds(BankError):
    def __init__(self, account: str, missing: int) -> None:
        super().__init__(f"{account} is short of {missing}")
        self.missing = missing


class Account:
    def __init__(self, name: str, balance: int) -> None:
        self.name = name
        self.balance = balance
        self.locked = False

    def __enter__(self) -> "Account":
        if self.locked:
            raise BankError(f"{self.name} is busy")
        self.locked = True
        return self

    def __exit__(self, *details: object) -> None:
        self.locked = False

    def withdraw(self, amount: int) -> None:
        if amount > self.balance:
            raise InsufficientFunds(self.name, amount - self.balance)
        self.balance -= amount


@contextmanager
def transaction(*accounts: Account) -> Iterator[None]:
    saved = [account.balance for account in accounts]
    try:
        yield
    except BankError:
        for account, balance in zip(accounts, saved):
            account.balance = balance
        raise


def transfer(accounts: dict[str, Account], request: dict[str, str]) -> None:
    try:
        source, target = accounts[request["from"]], accounts[request["to"]]
        amount = int(request["amount"])
    except KeyError as error:
        raise BadRequest(f"unknown {error}") from error
    except ValueError:
        raise BadRequest("the amount is not a number") from None
    with transaction(source, target), source, target:
        target.balance += amount
        source.withdraw(amount)
        source.withdraw(amount // 100)


def main() -> str:
    accounts = {f"account{number}": Account(f"account{number}", 900) for number in range(60)}
    outcomes: dict[str, int] = {}
    shortfall = 0
    for number in range(66000):
        amount = "lots" if number % 19 == 0 else str(number * 37 % 700)
        request = {"from": f"account{number * 7 % 61}", "to": f"account{number * 11 % 64}", "amount": amount}
        try:
            transfer(accounts, request)
        except InsufficientFunds as error:
            outcome = "short"
            shortfall += error.missing
        except BankError as error:
            outcome = type(error).__name__
        else:
            outcome = "done"
        finally:
            accounts[f"account{number % 60}"].balance += 2
        outcomes[outcome] = outcomes.get(outcome, 0) + 1
    return f"{sorted(outcomes.items())}, shortfall {shortfall}"
