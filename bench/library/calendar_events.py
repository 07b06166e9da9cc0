"""Expands recurring meetings across time zones, finds clashes and prints an agenda: datetime."""

from datetime import UTC, date, datetime, time, timedelta, timezone

ZONES = [UTC, timezone(timedelta(hours=-5)), timezone(timedelta(hours=5, minutes=30)), timezone(timedelta(hours=9))]

Meeting = tuple[datetime, datetime]


def expand(series: int, count: int) -> list[Meeting]:
    first_day = date(2021, 1, 4) + timedelta(days=series * 11 % 300)
    start = datetime.combine(first_day, time(8 + series % 9, series * 15 % 60), ZONES[series % len(ZONES)])
    length = timedelta(minutes=25 + series % 4 * 20)
    meetings = []
    for _ in range(count):
        while start.weekday() >= 5:
            start += timedelta(days=1)
        meetings.append((start.astimezone(UTC), (start + length).astimezone(UTC)))
        start += timedelta(days=1 + series % 13)
    return meetings


def overlap(meetings: list[Meeting]) -> timedelta:
    total = timedelta()
    busy_until = meetings[0][0]
    for start, end in meetings:
        if start < busy_until:
            total += min(end, busy_until) - start
        busy_until = max(busy_until, end)
    return total


def main() -> str:
    meetings = sorted(meeting for series in range(130) for meeting in expand(series, 200))
    stored = [(start.isoformat(), end.timestamp()) for start, end in meetings]
    restored = [(datetime.fromisoformat(start), datetime.fromtimestamp(end, UTC)) for start, end in stored]
    hours: dict[tuple[int, int], float] = {}
    for start, end in restored:
        year, week, _ = start.isocalendar()
        hours[year, week] = hours.get((year, week), 0.0) + (end - start).total_seconds() / 3600
    months = {start.date().replace(day=1) for start, _ in restored}
    agenda = [f"{start:%a %d %b %Y, %H:%M} for {end - start}" for start, end in restored[::4]]
    busiest = max(hours, key=hours.__getitem__)
    return f"{restored == meetings} {overlap(meetings)} {busiest} {len(months)} {agenda[-1]}"
