import io
import struct
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError


def zone(rule, changes=(), kinds=((0, 0, 0),)):
    def header(*counts):
        return b"TZif2" + bytes(15) + struct.pack(">6l", 0, 0, 0, *counts)

    body = b"".join(struct.pack(">q", time) for time, _ in changes) + bytes(kind for _, kind in changes)
    body += b"".join(struct.pack(">lbb", *kind) for kind in kinds) + b"LMT\0WIN\0SUM\0"
    data = header(0, 0, 0) + header(len(changes), len(kinds), 12) + body + f"\n{rule}\n".encode()
    return ZoneInfo.from_file(io.BytesIO(data), key=rule)


def show_changes(place, year):
    moment, last = datetime(year, 1, 1, tzinfo=UTC), None
    while moment.year == year:
        local = moment.astimezone(place)
        if local.utcoffset() != last:
            print(local, local.fold, local.tzname(), local.dst(), local.replace(fold=1 - local.fold).utcoffset())
        moment, last = moment + timedelta(hours=1), local.utcoffset()


old = zone(
    "WIN-1SUM,M3.5.0,M10.5.0/3",
    [(86400, 1), (9_000_000, 2), (20_001_600, 1)],
    [(561, 0, 0), (3600, 0, 4), (7200, 1, 8)],
)
show_changes(old, 1970)
show_changes(old, 2031)
show_changes(zone("<+1030>-10:30<+11>-11,M10.1.0,J60/1:30"), 2024)
print(repr(old), old, old.utcoffset(None), zone("LMT0").utcoffset(None))
for action in lambda: zone("AAA1BBB"), lambda: ZoneInfo("No/Where"):
    try:
        action()
    except (ValueError, ZoneInfoNotFoundError) as error:
        print(type(error).__name__)
