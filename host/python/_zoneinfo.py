"""Time zones from files in the TZif format (RFC 9636). Times are in seconds from 1970."""

import re
from bisect import bisect_right
from collections import OrderedDict
from datetime import date, datetime, timedelta, tzinfo
from weakref import WeakValueDictionary

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any, Self

_DAY = 86400
_EPOCH = date(1970, 1, 1).toordinal()
_ZONES_KEPT = 8
_NAME = r"([A-Za-z]+|<[-+A-Za-z0-9]+>)"
_TIME = r"([-+]?\d{1,3}(?::\d\d){0,2})"
_CHANGE = rf",(J?\d{{1,3}}|M\d\d?\.\d\.\d)(?:/{_TIME})?"
_RULE = f"{_NAME}{_TIME}?(?:{_NAME}{_TIME}?{_CHANGE}{_CHANGE})?"


class _Period:
    def __init__(self, seconds: int, saving: int, name: str) -> None:
        self.seconds, self.name = seconds, name
        self.offset, self.saving = timedelta(seconds=seconds), timedelta(seconds=saving)


class _Timeline:
    """`periods[n]` ends at `changes[n]`. The last has no end."""

    def __init__(self, changes: list[int], periods: list[_Period]) -> None:
        self.changes, self.periods = changes, periods
        steps = [(time, before.seconds, after.seconds) for time, before, after in zip(changes, periods, periods[1:])]
        # On the wall clock, for each value of `fold`.
        self.local_changes = [[time + pick(before, after) for time, before, after in steps] for pick in (max, min)]

    def at_local(self, time: int, fold: int) -> _Period:
        return self.periods[bisect_right(self.local_changes[fold], time)]

    def at_universal(self, time: int) -> tuple[_Period, bool]:
        """Also tells whether the wall clock shows this time for the second time."""
        index = bisect_right(self.changes, time)
        period = self.periods[index]
        return period, index > 0 and time + period.seconds < self.local_changes[0][index - 1]


def _seconds(text: str, most_hours: int) -> int:
    hours, minutes, seconds, *_ = *map(int, text.lstrip("+-").split(":")), 0, 0
    if hours > most_hours or minutes > 59 or seconds > 59:
        raise ValueError(f"Invalid time in a TZ string: {text}")
    return (hours * 3600 + minutes * 60 + seconds) * (-1 if text[0] == "-" else 1)


def _day_in(year: int, rule: str) -> int:
    if rule[0] == "M":
        month, week, weekday = map(int, rule[1:].split("."))
        if not 1 <= week <= 5 or weekday > 6:
            raise ValueError(f"Invalid day in a TZ string: {rule}")
        first = date(year, month, 1).toordinal()
        length = 31 if month == 12 else date(year, month + 1, 1).toordinal() - first
        day = (weekday - first) % 7 + 7 * (week - 1)
        return first + (day if day < length else day - 7)
    day = int(rule.lstrip("J"))
    if not (rule[0] == "J") <= day <= 365:
        raise ValueError(f"Invalid day in a TZ string: {rule}")
    if rule[0] != "J":
        return date(year, 1, 1).toordinal() + day
    # These days are counted as if there were no 29 February.
    return (date(2001, 1, 1) + timedelta(day - 1)).replace(year).toordinal()


class _Rule:
    """A POSIX TZ string, which covers the times after a file's last change."""

    def __init__(self, text: str) -> None:
        if not (found := re.fullmatch(_RULE, text, re.ASCII)):
            raise ValueError(f"Invalid TZ string: {text}")
        name, west, summer_name, summer_west, *self.changes = found.groups()
        self.winter = self.summer = _Period(-_seconds(west or "0", 24), 0, name.strip("<>"))
        self.years: dict[int, _Timeline] = {}
        if summer_name:
            seconds = -_seconds(summer_west, 24) if summer_west else self.winter.seconds + 3600
            self.summer = _Period(seconds, seconds - self.winter.seconds, summer_name.strip("<>"))
        self.around(2000)

    def around(self, year: int) -> _Timeline:
        if year not in self.years:
            changes = []
            if self.summer is not self.winter:
                start_day, start_time, end_day, end_time = self.changes
                sides = (start_day, start_time, self.winter, self.summer), (end_day, end_time, self.summer, self.winter)
                for each in range(max(year - 1, 1), min(year + 2, 10000)):
                    for day, time, before, after in sides:
                        local = (_day_in(each, day) - _EPOCH) * _DAY + _seconds(time or "2", 167)
                        changes.append((local - before.seconds, before, after))
            changes.sort(key=lambda change: change[0])
            first = changes[0][1] if changes else self.winter
            self.years[year] = _Timeline([time for time, _, _ in changes], [first, *(after for _, _, after in changes)])
        return self.years[year]


def _savings(kinds: Any, offsets: Any, is_summer: Any) -> list[int]:
    """A file does not say how much summer time adds, so it is compared with a standard time next to it."""
    savings = [0] * len(offsets)
    for index, kind in enumerate(kinds):
        if index and is_summer[kind]:
            for other in kinds[index - 1 : index + 2]:
                if not savings[kind] and not is_summer[other]:
                    savings[kind] = offsets[kind] - offsets[other]
    return [saving or 3600 * bool(summer) for saving, summer in zip(savings, is_summer)]


def _timestamp(moment: datetime) -> int:
    return (moment.toordinal() - _EPOCH) * _DAY + moment.hour * 3600 + moment.minute * 60 + moment.second


class ZoneInfo(tzinfo):
    """A zone of the IANA database, by its key, such as "Europe/Paris"."""

    __module__ = "zoneinfo"
    _alive: WeakValueDictionary[str, Any] = WeakValueDictionary()
    _recent: OrderedDict[str, Any] = OrderedDict()
    _key: str | None
    _timeline: _Timeline
    _rule: _Rule | None
    _fixed: _Period | None
    _is_cached = False
    _file: str | None = None
    key = property(lambda self: self._key)

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        cls._alive, cls._recent = WeakValueDictionary(), OrderedDict()

    def __new__(cls, key: str) -> Self:
        zone = cls._alive.get(key)
        if zone is None:
            zone = cls._alive[key] = cls.no_cache(key)
            zone._is_cached = True
        cls._recent[key] = cls._recent.pop(key, zone)
        if len(cls._recent) > _ZONES_KEPT:
            cls._recent.popitem(last=False)
        return zone

    @classmethod
    def no_cache(cls, key: str) -> Self:
        """Load a zone afresh."""
        from zoneinfo import _common, _tzpath

        path = _tzpath.find_tzfile(key)
        with open(path, "rb") if path else _common.load_tzdata(key) as file:
            return cls._load(file, key)

    @classmethod
    def from_file(cls, file_obj: Any, /, key: str | None = None) -> Self:
        """Load a zone from a binary file."""
        zone = cls._load(file_obj, key)
        zone._file = repr(file_obj)
        return zone

    @classmethod
    def clear_cache(cls, *, only_keys: Iterable[str] | None = None) -> None:
        for key in list(cls._alive) if only_keys is None else only_keys:
            cls._alive.pop(key, None)
            cls._recent.pop(key, None)

    @classmethod
    def _load(cls, file: Any, key: str | None) -> Self:
        from zoneinfo._common import load_data

        kinds, changes, offsets, is_summer, names, rule = load_data(file)
        if not offsets and not rule:
            raise ValueError("No time zone information found.")
        if any(kind >= len(offsets) for kind in kinds):
            raise ValueError("Invalid transition index found while reading")
        periods = [_Period(*fields) for fields in zip(offsets, _savings(kinds, offsets, is_summer), names)]
        zone = tzinfo.__new__(cls)
        zone._key, zone._rule = key, _Rule(rule.decode()) if rule else None
        first = [period for period in periods if not period.saving] + periods if kinds else periods[::-1]
        zone._timeline = _Timeline(list(changes), first[:1] + [periods[kind] for kind in kinds])
        every = [*periods, *((zone._rule.winter, zone._rule.summer) if zone._rule else ())]
        zone._fixed = every[0] if len({(each.seconds, each.saving, each.name) for each in every}) == 1 else None
        return zone

    def _timeline_at(self, time: int, year: int, changes: list[int]) -> _Timeline:
        return self._rule.around(year) if self._rule and (not changes or time > changes[-1]) else self._timeline

    def _period(self, moment: datetime | None) -> Any:
        if moment is None:
            return self._fixed
        time, fold = _timestamp(moment), moment.fold
        return self._timeline_at(time, moment.year, self._timeline.local_changes[fold]).at_local(time, fold)

    def utcoffset(self, dt: datetime | None, /) -> timedelta | None:
        return (period := self._period(dt)) and period.offset

    def dst(self, dt: datetime | None, /) -> timedelta | None:
        return (period := self._period(dt)) and period.saving

    def tzname(self, dt: datetime | None, /) -> str | None:
        return (period := self._period(dt)) and period.name

    def fromutc(self, dt: datetime, /) -> datetime:
        if not isinstance(dt, datetime):
            raise TypeError("fromutc: argument must be a datetime")
        if dt.tzinfo is not self:
            raise ValueError("fromutc: dt.tzinfo is not self")
        time, changes = _timestamp(dt), self._timeline.changes
        period, is_repeat = self._timeline_at(time, dt.year, changes).at_universal(time)
        # The file's last change may be one that the rule knows nothing of.
        if changes and changes[-1] < time < changes[-1] + _DAY:
            is_repeat = is_repeat or self._timeline.at_universal(time)[1]
        local = dt + period.offset
        return local.replace(fold=1) if is_repeat else local

    def __str__(self) -> str:
        return repr(self) if self._key is None else self._key

    def __repr__(self) -> str:
        name = "zoneinfo.ZoneInfo" if type(self) is ZoneInfo else type(self).__name__
        return f"{name}.from_file({self._file})" if self._key is None else f"{name}(key={self._key!r})"

    def __reduce__(self) -> tuple[Any, ...]:
        if self._file is not None:
            from pickle import PicklingError

            raise PicklingError("Cannot pickle a ZoneInfo file from a file stream.")
        return type(self)._unpickle, (self._key, self._is_cached)

    @classmethod
    def _unpickle(cls, key: str, is_cached: bool, /) -> Self:
        return cls(key) if is_cached else cls.no_cache(key)
