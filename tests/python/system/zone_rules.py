import datetime
import os
import time

RULES = (
    "EST+05EDT,M3.2.0,M11.1.0",
    "AEST-10AEDT-11,M10.5.0,M3.5.0/3",
    "<+0330>-3:30",
    "AAA3BBB,J60/-1,300/26:30",
    "UTC+0",
)

for rule in RULES:
    os.environ["TZ"] = rule
    time.tzset()
    print(rule, time.tzname, time.timezone, time.altzone, time.daylight)
    previous = None
    for seconds in range(1704067200, 1704067200 + 366 * 86400, 3600):
        hour = datetime.datetime.fromtimestamp(seconds).hour
        offset = (hour - seconds // 3600) % 24
        if offset != previous:
            date = time.localtime(seconds)
            print(time.strftime(" %F %T %Z %z", date), date.tm_isdst, time.mktime(date) == seconds)
        previous = offset
