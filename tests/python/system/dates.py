import os
import time


def attempt(action, *args):
    try:
        print(repr(action(*args)))
    except Exception as error:
        print(f"{type(error).__name__}: {error}")


for seconds in (0, -0.5, 951_782_400, 951_868_800, 1_709_251_199.9, 4_107_542_400, -11_644_473_600, 2**40, 978_220_800):
    print(tuple(time.gmtime(seconds)))
print(sum(sum(time.gmtime(day * 86_399 * 37)) for day in range(-3000, 3000)))

os.environ["TZ"] = "UTC"
time.tzset()
print(time.tzname, time.timezone, time.daylight, time.localtime(86_400))
for seconds in (1_230_768_000, 1_262_476_800, 1_356_962_709, 1_609_459_199):
    date = time.localtime(seconds)
    print(time.strftime("|".join(f"%{code}" for code in "aAbBcCdDeFgGhHIjklmMpPrRsSTuUVwWxXyYzZ%"), date))
print(time.strftime("%-d %_m %^a %^B %#p %5d %010A %-H %Ey %Od %Q é %", time.gmtime(1_000_000)))
print(time.asctime(time.gmtime(0)), time.ctime(1e9), time.strftime("%Y %m %d %j", (2000, 0, 0, 0, 0, 0, 0, 0, 0)))

os.environ["TZ"] = "America/New_York"
time.tzset()
print(time.tzname, time.timezone, time.altzone, time.daylight)
for seconds in (1_700_000_000, 1_688_000_000, 1_699_162_200, 1_699_165_800):
    date = time.localtime(seconds)
    print(time.strftime("%F %T %Z %z", date), date.tm_isdst, date.tm_gmtoff, time.mktime(date) == seconds)
print(time.mktime((2023, 7, 1, 12, 0, 0, 0, 0, -1)), time.mktime((2023, 7, 1, 12, 0, 0, 0, 0, 0)))
print(time.mktime((2023, 14, 35, 25, 0, 0, 0, 0, -1)))

attempt(time.gmtime, float("nan"))
attempt(time.gmtime, 1e100)
attempt(time.gmtime, 2**60)
attempt(time.strftime, "%Y", (2000, 13, 1, 0, 0, 0, 0, 1, 0))
attempt(time.strftime, "%Y", [2000])
attempt(time.asctime, (1, 2))
attempt(time.sleep, -1)
attempt(time.sleep, "1")
attempt(time.get_clock_info, "sundial")


class Formatter:
    convert = time.gmtime


before = time.monotonic()
time.sleep(0.01)
print(time.monotonic() - before >= 0.01, abs(time.time() - time.time_ns() / 1e9) < 60, time.process_time() > 0)
print(Formatter().convert(0).tm_year, time.get_clock_info("monotonic").monotonic, "tzname" in dir(time))
