"""The parts of `_datetime` that are seldom needed."""

import time as clock
from _datetime import date, datetime, time


def time_as(cls: type[time], plain: time) -> time:
    fields = plain.hour, plain.minute, plain.second, plain.microsecond, plain.tzinfo
    return cls(*fields, fold=1) if plain.fold else cls(*fields)


def datetime_as(cls: type[datetime], plain: datetime) -> datetime:
    fields = plain.year, plain.month, plain.day, plain.hour, plain.minute, plain.second, plain.microsecond, plain.tzinfo
    return cls(*fields, fold=1) if plain.fold else cls(*fields)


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


def fill_directive(moment: date | time, directive: str) -> str:
    if isinstance(moment, time):
        return clock.strftime(directive, (1900, 1, 1, moment.hour, moment.minute, moment.second, 0, 1, -1))
    return clock.strftime(directive, moment.timetuple())
