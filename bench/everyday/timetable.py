"""Anneals a school timetable, with a random generator of its own and counts of clashes."""

import math
from collections import defaultdict
from dataclasses import dataclass, field

DAYS, PERIODS, ROOMS = 5, 6, 7


class Random:
    def __init__(self, seed: int) -> None:
        self.state = seed

    def below(self, limit: int) -> int:
        state = self.state
        state ^= state << 13 & 0xFFFFFFFF
        state ^= state >> 17
        state ^= state << 5 & 0xFFFFFFFF
        self.state = state
        return state % limit


@dataclass(slots=True)
class Lesson:
    teacher: str
    group: str
    slot: tuple[int, int] = (0, 0)
    room: int = 0


@dataclass
class Timetable:
    bookings: defaultdict[tuple, int] = field(default_factory=lambda: defaultdict(int))
    clashes: int = 0

    def book(self, lesson: Lesson, change: int) -> None:
        day, period = lesson.slot
        for holder in (lesson.teacher, lesson.group, lesson.room):
            before = self.bookings[holder, day, period]
            self.bookings[holder, day, period] = before + change
            self.clashes += before if change > 0 else 1 - before

    def move(self, lesson: Lesson, slot: tuple[int, int], room: int) -> None:
        self.book(lesson, -1)
        lesson.slot, lesson.room = slot, room
        self.book(lesson, 1)


def main() -> str:
    random = Random(2463534242)
    lessons = [Lesson(f"teacher {number % 9}", "ABCDEFG"[number % 7]) for number in range(190)]
    timetable = Timetable()
    for lesson in lessons:
        timetable.book(lesson, 1)
    accepted = 0
    for step in range(36000):
        lesson = lessons[random.below(len(lessons))]
        cost, slot, room = timetable.clashes, lesson.slot, lesson.room
        timetable.move(lesson, (random.below(DAYS), random.below(PERIODS)), random.below(ROOMS))
        worse = timetable.clashes - cost
        if worse > 0 and random.below(1000) / 1000 > math.exp(-worse * (1 + step / 6000)):
            timetable.move(lesson, slot, room)
        else:
            accepted += 1
    return f"{timetable.clashes} clashes after {accepted} moves"
