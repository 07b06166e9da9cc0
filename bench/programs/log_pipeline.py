"""Streams a web server's log through a chain of generators into sessions and a summary."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain, groupby, islice
from operator import attrgetter

PATHS = ["/", "/cart", "/search?q=lamp&page=2", "/item/17", "/static/site.css", "/item/4?ref=mail", "/checkout"]


class Request:
    def __init__(self, second: int, user: str, path: str, query: dict[str, str], status: int, size: int) -> None:
        self.second = second
        self.user = user
        self.path = path
        self.query = query
        self.status = status
        self.size = size


def log_lines(server: int) -> Iterator[str]:
    number = server
    while True:
        number += 3
        minutes, seconds = divmod(number // 4, 60)
        status = 500 if number % 53 == 0 else 404 if number % 17 == 0 else 200
        clock = f"{minutes // 60:02}:{minutes % 60:02}:{seconds:02}"
        yield f'{clock} user{number * 31 % 211} "GET {PATHS[number * number // 5 % 7]}" {status} {number * 97 % 9000}\n'


def parse(lines: Iterable[str]) -> Iterator[Request]:
    for line in lines:
        head, request, tail = line.rstrip().split('"')
        clock, user = head.split()
        hours, minutes, seconds = map(int, clock.split(":"))
        path, _, query = request.split()[1].partition("?")
        status, size = tail.split()
        parameters = dict(pair.split("=") for pair in query.split("&") if pair)
        yield Request(hours * 3600 + minutes * 60 + seconds, user, path, parameters, int(status), int(size))


def sessions(requests: Iterable[Request], gap: int) -> Iterator[list[Request]]:
    for _, visits in groupby(sorted(requests, key=attrgetter("user", "second")), attrgetter("user")):
        session: list[Request] = []
        for request in visits:
            if session and request.second - session[-1].second > gap:
                yield session
                session = []
            session.append(request)
        yield session


def main() -> str:
    lines = chain.from_iterable(islice(log_lines(server), 20000) for server in range(2))
    pages = (request for request in parse(lines) if not request.path.startswith("/static"))
    entries: Counter[str] = Counter()
    failed = referred = traffic = 0
    for session in sessions(pages, gap=110):
        entries[session[0].path] += 1
        failed += any(request.status >= 500 for request in session)
        referred += any("ref" in request.query for request in session)
        traffic += sum(request.size for request in session)
    return f"{entries.most_common(2)}, {failed} failed, {referred} referred, {traffic} bytes"
