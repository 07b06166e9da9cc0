"""Mines a server's log and some prose with regular expressions, and tokenizes a script."""

import re

REQUEST = re.compile(
    r'(?P<host>\d{1,3}(?:\.\d{1,3}){3}) - (\S+) \[([^\]]+)\] "(?P<verb>GET|POST|PUT) (?P<path>[^ ?]*)(?:\?(\S*))? .*?"'
    r" (?P<status>\d{3}) (\d+|-)$"
)
TOKEN = re.compile(
    r"""(?P<number>\d+(?:\.\d*)?)|(?P<name>[A-Za-z_]\w*)|(?P<text>"(?:[^"\\]|\\.)*")|(?P<remark>\#.*)"""
    r"|(?P<operator>[-+*/=<>]=?|[(),:])|(?P<space>\s+)"
)
PROSE = (
    "On 2024-03-{day:02} Dr. Weiß wrote to ada{number}@example.org that the the <b>harbour survey</b> was running late,"
    " and asked for {number}.50 more. See https://example.org/reports/{number}?draft=1 before Thursday's meeting.\n"
)
SCRIPT = 'total_{number} = scale(width * 2.5, "a \\"quoted\\" label") >= {number}  # checked\n'


def log_line(number: int) -> str:
    verb = ("GET", "POST", "GET", "PUT")[number % 4]
    query = f"?page={number % 9}" if number % 3 else ""
    request = f'"{verb} /shop/items/{number % 97}{query} HTTP/1.1" {404 if number % 11 == 0 else 200} {number % 5000}'
    return f"10.0.{number % 256}.{number % 199} - user{number % 50} [12/Mar/2024:10:{number % 60:02}:00] {request}"


def count_missing(lines: list[str]) -> int:
    requests = (REQUEST.match(line) for line in lines)
    return len({request["path"] for request in requests if request and request["status"] == "404"})


def mine(prose: str) -> list[int]:
    return [
        len(re.findall(r"[\w.+-]+@[\w-]+\.[\w.]+", prose)),
        len(re.findall(r"https?://[^\s/]+(?:/[^\s?]*)?(?:\?\S*)?", prose)),
        len(re.findall(r"(?i)\b(?:monday|tuesday|thursday|friday)\b", prose)),
        len(re.findall(r"\b(\w+) \1\b", prose)),
        len(re.findall(r"\w+ing\b", prose)),
        len(re.split(r"(?<=[.!?])\s+", prose)),
        len(re.sub(r"(\d{4})-(\d\d)-(\d\d)", r"\3/\2/\1", prose)),
        len(re.sub(r"<.*?>", "", prose)),
        len(re.sub(r"\d+\.\d+", lambda amount: str(float(amount[0]) * 2), prose)),
    ]


def main() -> str:
    missing = count_missing([log_line(number) for number in range(2000)] * 10)
    prose = "".join(PROSE.format(number=number, day=number % 28 + 1) for number in range(1500))
    script = "".join(SCRIPT.format(number=number) for number in range(4000))
    names = sum(token.lastgroup == "name" for token in TOKEN.finditer(script))
    return f"{missing} missing, {names} names, {mine(prose)}, {sum(mine(prose + '→'))}"
