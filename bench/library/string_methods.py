"""Cleans, searches, lays out and encodes a contact list: the methods of str."""

NAMES = ["ada LOVELACE", "  Émile  du Châtelet", "grace\thopper ", "Søren o'neill", "ALAN turing", "李 小龙"]
PUNCTUATION = str.maketrans("-.", "  ", "()")


def make_text(count: int) -> str:
    return "\n".join(
        f"{NAMES[row % 6]} ; User.{row}@Example.ORG ; ({row % 900 + 100}) 555-{row % 10000:04} ; tag{row % 7},vip"
        for row in range(count)
    )


def clean(line: str) -> str:
    name, address, phone, tags = (field.strip() for field in line.split(";"))
    user, _, domain = address.lower().partition("@")
    digits = "".join(phone.translate(PUNCTUATION).split())
    if not digits.isdigit() or not domain.endswith((".org", ".com")):
        raise ValueError(line)
    columns = [
        " ".join(name.split()).title().ljust(24, "."),
        user.removeprefix("user.").zfill(6),
        digits.rjust(12),
        tags.replace(",", " & ").upper().center(16),
    ]
    return "|".join(columns)


def main() -> str:
    table = "\n".join(clean(line) for line in make_text(45000).splitlines())
    mentions = sum(table.count(word) for word in ("Ada", "TAG3", "555", "小龙"))
    position = hits = 0
    while (position := table.find("Hopper", position + 1)) >= 0:
        hits += table.startswith("Grace", position - 6)
    encoded = table.casefold().encode()
    return f"{mentions} {hits} {len(encoded)} {encoded.decode()[-61:]}"
