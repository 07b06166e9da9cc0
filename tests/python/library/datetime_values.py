import copy
import pickle
import random
from datetime import UTC, date, datetime, time, timedelta, timezone, tzinfo


def show(source):
    try:
        print(source, "->", ascii(eval(source)))
    except Exception as error:
        print(source, "!", type(error).__name__, error)


class Seasonal(tzinfo):
    def utcoffset(self, moment):
        return timedelta(hours=1) + self.dst(moment)

    def dst(self, moment):
        is_summer = moment and 4 <= moment.month <= 9 and not moment.fold
        return timedelta(hours=1 if is_summer else 0)

    def tzname(self, moment):
        return "100%d" if self.dst(moment) else "winter"

    def __repr__(self):
        return "Seasonal()"


class Stamp(datetime):
    pass


class Day(date):
    pass


zone = Seasonal()
east = timezone(timedelta(hours=5, minutes=30), "east")
noon = datetime(2024, 2, 29, 12, 30, 15, 250)
summer = datetime(2024, 7, 1, 8, tzinfo=zone)

for line in """
date(0, 1, 1); date(2023, 2, 29); date(1, 13, 1); date(1, 1); date(1.0, 1, 1); time(24); time(fold=2); time(tzinfo=1)
date.min, date.max, time.max, datetime.max, timedelta.min, timedelta.max, timezone.min, UTC, east
timedelta(hours=1.5, weeks=-2); timedelta(microseconds=0.5); timedelta(microseconds=1.5); timedelta(0, 0, 1, 0.0005)
timedelta('a'); timedelta(10**9); timedelta(10**30); timedelta(float('nan')); -timedelta.max; timedelta(weeks=2**22 - 1)
timedelta.max // 7; timedelta.max / timedelta.resolution; timedelta(1) * 0.1; timedelta(0, 0, 7) / -2
3 * timedelta(0, 5)
divmod(timedelta(-3, 5), timedelta(hours=7)); timedelta(1) // 0; timedelta(1) / 0; timedelta(1) / 0.0
timedelta(1) % timedelta()
str(timedelta(-1, 61, 5)), str(timedelta(2)), abs(timedelta(-1, 1)), bool(timedelta()), hash(timedelta(1, 2, 3))
timedelta.max.total_seconds(); date.max + timedelta(1); noon - timedelta(366, 1); noon - datetime.min; noon - date.min
noon.date() - timedelta(hours=1); noon < summer; noon == summer; noon - summer; date.min == datetime.min; noon < 1
noon.replace(year=2023); noon.replace(hour=1, fold=1, tzinfo=UTC); copy.replace(noon.time(), minute=2, fold=1)
noon.isoformat(' ', 'milliseconds'), summer.isoformat(timespec='hours'), str(summer.timetz()); noon.isoformat('ab')
noon.isocalendar(), date(2021, 1, 3).isocalendar().week, noon.weekday(), noon.toordinal()
noon.ctime(), date.min.ctime()
date.fromisocalendar(2020, 53, 7); date.fromisocalendar(2021, 53, 1); date.fromordinal(0); date.fromordinal(10**8)
summer.strftime('%Y-%m-%d %H:%M:%S.%f %z %:z %Z %% %a %A %b %B %y %j %I%p %U %G %F %T %'); f'{noon:%d/%m} {noon}'
time(1, 2).strftime('%Y %j %H %z'); date(5, 6, 7).strftime('%Y %C %F é'); noon.timetuple(); summer.utctimetuple()
summer.astimezone(east); summer.astimezone(UTC).astimezone(zone); summer.timestamp(); summer.tzname(), summer.dst()
summer == summer.astimezone(UTC); hash(summer) == hash(summer.astimezone(east))
time(6, tzinfo=east) > time(0, tzinfo=UTC)
datetime.fromtimestamp(-1.0000005, UTC); datetime.fromtimestamp(1e13, UTC); datetime.fromtimestamp(1e200, UTC)
datetime.fromtimestamp('1', UTC); datetime.fromtimestamp(noon.timestamp()) == noon; noon.astimezone().tzinfo is not None
date.fromtimestamp(noon.timestamp()); datetime.now(UTC).year > 2000; type(Stamp.today())
datetime.combine(noon, summer.timetz())
timezone(timedelta(1)); timezone(1); timezone(timedelta()) is UTC; str(timezone(-timedelta(0, 61, 1))); UTC.utcoffset(1)
date.__new__(datetime, 1, 1, 1); tuple.__new__(type(noon.isocalendar())); object.__new__(timezone)
UTC.fromutc(noon); tzinfo().dst(None); east.__reduce__(); noon.__reduce__(); time(1, fold=1).__reduce_ex__(4)
Stamp(2000, 1, 1) + timedelta(1); Stamp(2000, 1, 1).replace(fold=1); Day.fromordinal(9); Day(1, 1, 1).replace(day=2)
datetime.strptime('3 May 2021 4:05 +0100', '%d %b %Y %H:%M %z'); date.strptime('2020/1/2', '%Y/%m/%d')
date.fromisoformat('2020W537'); date.fromisoformat('2020-0101'); time.fromisoformat('T0405,5'[:5])
date.fromisoformat(1)
""".replace("\n", ";").split(";"):
    if line.strip():
        show(line.strip())

for text in (
    "2024-02-29 20240229T1230 2024-W09-4T12 2024W09 2024-02-29T24:00 2024-02-29T24:01 2024-02-30 "
    "2024-02-29T1 2024-02-29T 2024-2-29 "
    "2024-02-29T12:30:15.1234567Z 2024-02-29é12:30:15,5-03:30:10.5 2024-02-29T12:30+00:00 2024-02-29T12:30:15."
).split():
    show(f"datetime.fromisoformat({text!a})")

values = [noon, summer.replace(fold=1), noon.date(), summer.timetz(), timedelta(-5, 3), east, UTC, Stamp(1, 2, 3)]
for protocol in range(6):
    print(pickle.loads(pickle.dumps(values, protocol)))

generator = random.Random(7)
digest = 0
for _ in range(1500):
    moment = datetime.min + timedelta(generator.randrange(3652059), generator.random() * 86399)
    assert datetime.fromisoformat(str(moment)) == moment
    assert date.fromisocalendar(*moment.isocalendar()) == moment.date() == date(moment.year, moment.month, moment.day)
    digest = (digest * 31 + int.from_bytes(f"{moment!r} {moment.isocalendar()} {moment:%a %b}".encode())) % (2**61 - 1)
print(digest)
