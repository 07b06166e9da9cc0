"""The parts of `time` that deal in text and time zones. Names are those of the C locale."""

import _types
import time

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

_DAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
_MONTHS = "January February March April May June July August September October November December".split()  # noqa: SIM905
_DAY = 86400
_CLOCKS = {
    "time": "REALTIME",
    "monotonic": "MONOTONIC",
    "perf_counter": "MONOTONIC",
    "process_time": "PROCESS_CPUTIME_ID",
    "thread_time": "THREAD_CPUTIME_ID",
}


def describe_clock(name: str) -> Any:
    if name not in _CLOCKS:
        raise ValueError("unknown clock")
    clock = f"CLOCK_{_CLOCKS[name]}"
    return _types.SimpleNamespace(
        adjustable=name == "time",
        implementation=f"clock_gettime({clock})",
        monotonic=name != "time",
        resolution=time.clock_getres(getattr(time, clock)),
    )


def _days_before(year: int, month: int) -> int:
    """From 1970 to the first of a month, which may be outside 1 to 12."""
    year, since_march = divmod(year * 12 + month - 3, 12)
    return year * 365 + year // 4 - year // 100 + year // 400 + (since_march * 153 + 2) // 5 - 719468


def _seasons(year: int) -> list[time.struct_time]:
    """Winter and then summer."""
    return sorted((time.localtime(_days_before(year, month) * _DAY) for month in (1, 7)), key=lambda d: d.tm_gmtoff)


def read_zone() -> None:
    winter, summer = _seasons(time.gmtime().tm_year)
    time.timezone = -winter.tm_gmtoff
    time.altzone = -summer.tm_gmtoff
    time.daylight = int(winter.tm_gmtoff != summer.tm_gmtoff)
    time.tzname = (winter.tm_zone, summer.tm_zone)


def zone_attribute(name: str) -> Any:
    read_zone()
    return vars(time)[name]


def list_attributes() -> list[str]:
    return list({*vars(time), "timezone", "altzone", "daylight", "tzname"})


class _Date:
    def __init__(self, date: Any, caller: str) -> None:
        if not isinstance(date, tuple):
            raise TypeError("Tuple or struct_time argument required")
        if len(date) != 9:
            raise TypeError(f"{caller}(): illegal time tuple argument")
        fields = [range(field).stop for field in date]
        if max(fields) >= 2**31 or min(fields) < -(2**31):
            side = "greater than maximum" if max(fields) >= 2**31 else "less than minimum"
            raise OverflowError(f"signed integer is {side}")
        (
            self.year,
            self.month,
            self.day,
            self.hour,
            self.minute,
            self.second,
            self.weekday,
            self.yearday,
            self.summer,
        ) = fields
        if self.year - 1900 < -(2**31):
            raise OverflowError("year out of range")
        self.zone = getattr(date, "tm_zone", None)
        self.offset = getattr(date, "tm_gmtoff", None) or 0

    def check(self) -> _Date:
        self.month, self.day, self.yearday = self.month or 1, self.day or 1, self.yearday or 1
        for name, value, least, most in (
            ("month", self.month, 1, 12),
            ("day of month", self.day, 1, 31),
            ("hour", self.hour, 0, 23),
            ("minute", self.minute, 0, 59),
            ("seconds", self.second, 0, 61),
            ("day of week", self.weekday, -1, 2**31),
            ("day of year", self.yearday, 1, 366),
        ):
            if not least <= value <= most:
                raise ValueError(f"{name} out of range")
        self.weekday %= 7
        return self

    def seconds(self) -> int:
        wall = (
            (_days_before(self.year, self.month) + self.day - 1) * _DAY
            + self.hour * 3600
            + self.minute * 60
            + self.second
        )
        # Near a change of the clocks, the offsets of the days before and after are both candidates.
        nearby = [time.localtime(wall + shift) for shift in (-_DAY, _DAY)]
        if self.summer >= 0:
            matching = [date for date in nearby + _seasons(self.year) if date.tm_isdst == (self.summer > 0)]
            nearby = matching or nearby
        fitting = [date for date in nearby if time.localtime(wall - date.tm_gmtoff).tm_gmtoff == date.tm_gmtoff]
        return wall - (fitting or nearby)[0].tm_gmtoff

    def iso_week(self) -> tuple[int, int]:
        """A week belongs to the year that its Thursday is in."""
        thursday = _days_before(self.year, 1) + self.yearday - 1 - self.weekday + 3
        year = self.year + (thursday >= _days_before(self.year + 1, 1)) - (thursday < _days_before(self.year, 1))
        return year, (thursday - _days_before(year, 1)) // 7 + 1

    def zone_name(self) -> str:
        return self.zone or ("" if self.summer < 0 else time.tzname[self.summer > 0])

    def zone_offset(self) -> str:
        hours, minutes = divmod(abs(self.offset) // 60, 60)
        return "" if self.summer < 0 else f"{'-' if self.offset < 0 else '+'}{hours:02}{minutes:02}"


def seconds_of_local_date(date: Any) -> float:
    try:
        return float(_Date(date, "mktime").seconds())
    except OSError:
        raise OverflowError("mktime argument out of range") from None


# Each with its usual width and padding.
_NUMBERS: dict[str, tuple[Callable[[_Date], int], int, str]] = {
    "C": (lambda date: date.year // 100, 2, "0"),
    "d": (lambda date: date.day, 2, "0"),
    "e": (lambda date: date.day, 2, " "),
    "G": (lambda date: date.iso_week()[0], 1, "0"),
    "g": (lambda date: date.iso_week()[0] % 100, 2, "0"),
    "H": (lambda date: date.hour, 2, "0"),
    "I": (lambda date: date.hour % 12 or 12, 2, "0"),
    "j": (lambda date: date.yearday, 3, "0"),
    "k": (lambda date: date.hour, 2, " "),
    "l": (lambda date: date.hour % 12 or 12, 2, " "),
    "M": (lambda date: date.minute, 2, "0"),
    "m": (lambda date: date.month, 2, "0"),
    "S": (lambda date: date.second, 2, "0"),
    "s": (_Date.seconds, 1, " "),
    "U": (lambda date: (date.yearday + 6 - (date.weekday + 1) % 7) // 7, 2, "0"),
    "u": (lambda date: date.weekday + 1, 1, "0"),
    "V": (lambda date: date.iso_week()[1], 2, "0"),
    "W": (lambda date: (date.yearday + 6 - date.weekday) // 7, 2, "0"),
    "w": (lambda date: (date.weekday + 1) % 7, 1, "0"),
    "Y": (lambda date: date.year, 1, "0"),
    "y": (lambda date: date.year % 100, 2, "0"),
}
_WORDS: dict[str, Callable[[_Date], str]] = {
    "A": lambda date: _DAYS[date.weekday],
    "a": lambda date: _DAYS[date.weekday][:3],
    "B": lambda date: _MONTHS[date.month - 1],
    "b": lambda date: _MONTHS[date.month - 1][:3],
    "n": lambda date: "\n",
    "P": lambda date: "am" if date.hour < 12 else "pm",
    "p": lambda date: "AM" if date.hour < 12 else "PM",
    "t": lambda date: "\t",
    "Z": _Date.zone_name,
    "z": _Date.zone_offset,
    "%": lambda date: "%",
}
_SHORTHANDS = {
    "c": "%a %b %e %H:%M:%S %Y",
    "D": "%m/%d/%y",
    "F": "%Y-%m-%d",
    "h": "%b",
    "R": "%H:%M",
    "r": "%I:%M:%S %p",
    "T": "%H:%M:%S",
    "X": "%H:%M:%S",
    "x": "%m/%d/%y",
}


def _convert(date: _Date, code: str, modifiers: str) -> str | None:
    """`modifiers` are the GNU flags and width that stand between the % and the code."""
    digits = modifiers.lstrip("-_0^#").rstrip("EO")
    if digits and not digits.isdigit():
        return None
    flags = modifiers[: len(modifiers) - len(modifiers.lstrip("-_0^#"))]
    width = int(digits or 0)
    if code in _NUMBERS:
        read, usual_width, padding = _NUMBERS[code]
        text = str(read(date))
        width = width if "-" in flags else max(width, usual_width)
        is_zeroed = "0" in flags or (padding == "0" and "_" not in flags and "-" not in flags)
        return text.zfill(width) if is_zeroed else text.rjust(width)
    if code in _WORDS:
        text = _WORDS[code](date)
    elif code in _SHORTHANDS:
        text = _expand(_SHORTHANDS[code], date)
    else:
        return None
    if "#" in flags and code in "pZ":
        text = text.lower()
    elif "^" in flags or ("#" in flags and code in "AaBbh"):
        text = text.upper()
    return text.rjust(width, "0" if "0" in flags else " ")


def _expand(pattern: str, date: _Date) -> str:
    parts: list[str] = []
    position = 0
    while (start := pattern.find("%", position)) >= 0:
        end = start + 1
        while end < len(pattern) and pattern[end] in "-_^#EO0123456789":
            end += 1
        text = _convert(date, pattern[end : end + 1], pattern[start + 1 : end])
        parts += pattern[position:start], pattern[start : end + 1] if text is None else text
        position = end + 1
    return "".join(parts) + pattern[position:]


def format_date(pattern: str, *date: Any) -> str:
    return _expand(pattern, _Date(date[0] if date else time.localtime(), "strftime").check())


def format_plainly(*date: Any) -> str:
    return _expand("%c", _Date(date[0] if date else time.localtime(), "asctime").check())
