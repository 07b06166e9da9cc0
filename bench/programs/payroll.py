"""A year of payroll for a company: a class hierarchy with properties, mixins and super()."""

from abc import ABC, abstractmethod

TAX_BANDS = [(1000.0, 0.0), (3000.0, 0.2), (8000.0, 0.35), (float("inf"), 0.45)]


class Employee(ABC):
    def __init__(self, name: str, years: int) -> None:
        self.name = name
        self.years = years
        self.paid = 0.0

    @property
    def seniority_bonus(self) -> float:
        return min(self.years, 10) * 25.0

    @abstractmethod
    def base_pay(self, month: int) -> float: ...

    def gross_pay(self, month: int) -> float:
        return self.base_pay(month) + self.seniority_bonus

    def deductions(self, gross: float) -> float:
        tax = lower = 0.0
        for upper, rate in TAX_BANDS:
            if gross <= lower:
                break
            tax += (min(gross, upper) - lower) * rate
            lower = upper
        return tax

    def pay(self, month: int) -> float:
        gross = self.gross_pay(month)
        net = gross - self.deductions(gross)
        self.paid += net
        return net


class Pensioned(Employee):
    pension_rate = 0.05

    def deductions(self, gross: float) -> float:
        pension = gross * self.pension_rate
        return pension + super().deductions(gross - pension)


class Salaried(Employee):
    def __init__(self, name: str, years: int, salary: int) -> None:
        super().__init__(name, years)
        self.salary = salary

    def base_pay(self, month: int) -> float:
        return self.salary / 12


class Hourly(Employee):
    def __init__(self, name: str, years: int, rate: float) -> None:
        super().__init__(name, years)
        self.rate = rate

    def base_pay(self, month: int) -> float:
        hours = 140 + (month * 7 + self.years * 3) % 45
        return self.rate * (hours + max(0, hours - 160) * 0.5)


class Salesperson(Pensioned, Salaried):
    def gross_pay(self, month: int) -> float:
        return super().gross_pay(month) + (month * self.years % 11) * 120.0


class Manager(Pensioned, Salaried):
    pension_rate = 0.08

    def __init__(self, name: str, years: int, salary: int, reports: list[Employee]) -> None:
        super().__init__(name, years, salary)
        self.reports = reports

    def gross_pay(self, month: int) -> float:
        bonus = sum(report.seniority_bonus for report in self.reports) if month % 3 == 0 else 0.0
        return super().gross_pay(month) + bonus


def hire(count: int) -> list[Employee]:
    staff: list[Employee] = []
    for number in range(count):
        name, years = f"employee-{number:05}", number * 7 % 23
        if number % 10 == 9:
            staff.append(Manager(name, years, 90000 + number % 50 * 900, staff[-9:]))
        elif number % 3 == 0:
            staff.append(Hourly(name, years, 14.5 + number % 9))
        elif number % 4 == 0:
            staff.append(Salesperson(name, years, 30000 + number % 20 * 500))
        else:
            staff.append(Salaried(name, years, 42000 + number % 40 * 750))
    return staff


def main() -> str:
    staff = hire(14000)
    totals: dict[str, float] = {}
    for month in range(1, 13):
        for employee in staff:
            role = type(employee).__name__
            totals[role] = totals.get(role, 0.0) + employee.pay(month)
    best = max(staff, key=lambda employee: employee.paid)
    return "; ".join(f"{role} {total:,.0f}" for role, total in sorted(totals.items())) + f"; top {best.name}"
