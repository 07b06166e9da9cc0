"""The parts of `_datetime` that are seldom needed."""

import time as clock
from _datetime import date, datetime, time, timedelta, timezone


def time_as(cls: type[time], plain: time) -> time:
    fields = plain.hour, plain.minute, plain.second, plain.microsecond, plain.tzinfo
    return cls(*fields, fold=1) if plain.fold else cls(*fields)


def datetime_as(cls: type[datetime], plain: datetime) -> datetime:
    fields = plain.year, plain.month, plain.day, plain.hour, plain.minute, plain.second, plain.microsecond, plain.tzinfo
    return cls(*fields, fold=1) if plain.fold else cls(*fields)


def local_zone(timestamp: int) -> timezone:
    fields = clock.localtime(timestamp)
    return timezone(timedelta(seconds=fields.tm_gmtoff), fields.tm_zone)


def from_utc(moment: datetime) -> datetime:
    """Right for any zone whose standard offset never changes."""
    offset = datetime.utcoffset(moment)
    if offset is None:
        raise ValueError("fromutc: non-None utcoffset() result required")
    summer = datetime.dst(moment)
    if summer is None:
        raise ValueError("fromutc: non-None dst() result required")
    standard = datetime.__add__(moment, offset - summer)
    summer = datetime.dst(standard)
    if summer is None:
        raise ValueError("fromutc: tz.dst() gave inconsistent results; cannot convert")
    return datetime.__add__(standard, summer) if summer else standard


def as_struct_time(day: date, hour: int, minute: int, second: int, is_summer: int) -> clock.struct_time:
    day_of_year = date.toordinal(day) - date(day.year, 1, 1).toordinal() + 1
    fields = day.year, day.month, day.day, hour, minute, second, date.weekday(day), day_of_year, is_summer
    return clock.struct_time(fields)


def time_tuple(moment: date) -> clock.struct_time:
    if not isinstance(moment, datetime):
        return as_struct_time(moment, 0, 0, 0, -1)
    summer = datetime.dst(moment)
    is_summer = -1 if summer is None else int(bool(summer))
    return as_struct_time(moment, moment.hour, moment.minute, moment.second, is_summer)


def utc_time_tuple(moment: datetime) -> clock.struct_time:
    utc = datetime.combine(moment, datetime.time(moment)) - (datetime.utcoffset(moment) or timedelta())
    return as_struct_time(utc, utc.hour, utc.minute, utc.second, 0)


def fill_directive(moment: date | time, directive: str) -> str:
    if isinstance(moment, time):
        return clock.strftime(directive, (1900, 1, 1, moment.hour, moment.minute, moment.second, 0, 1, -1))
    return clock.strftime(directive, moment.timetuple())
