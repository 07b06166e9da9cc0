"""Writes a sales table, reads it back by position and by name, and reports totals: csv."""

import csv
import io

COLUMNS = ["order", "region", "product", "note", "units", "price"]
REGIONS = ["north", "south", "east", "west", "overseas, by air"]
NOTES = ["", "gift", 'marked "fragile"', "call first,\nthen deliver", "repeat customer"]


def write_sales(count: int) -> str:
    file = io.StringIO(newline="")
    writer = csv.writer(file)
    writer.writerow(COLUMNS)
    writer.writerows(
        (order, REGIONS[order * 7 % 5], f"product {order % 83}", NOTES[order % 11 % 5], 1 + order % 9, order % 400 / 4)
        for order in range(count)
    )
    return file.getvalue()


def revenue_by_product(text: str) -> dict[tuple[str, str], float]:
    totals: dict[tuple[str, str], float] = {}
    for row in csv.DictReader(io.StringIO(text, newline="")):
        key = row["region"], row["product"]
        totals[key] = totals.get(key, 0.0) + int(row["units"]) * float(row["price"])
    return totals


def main() -> str:
    sales = write_sales(40000)
    notes = sum(len(row[3]) for row in csv.reader(io.StringIO(sales, newline="")))
    report = io.StringIO(newline="")
    writer = csv.DictWriter(report, ["region", "product", "revenue"], dialect="excel-tab")
    for (region, product), revenue in sorted(revenue_by_product(sales).items()):
        writer.writerow({"region": region, "product": product, "revenue": f"{revenue:.2f}"})
    return f"{len(sales)} {notes} {len(report.getvalue())} {report.getvalue()[-40:]}"
