"""Monsters hunt through a dungeon: enums, components, properties and a state machine."""

from enum import Enum, auto

SIDE = 40


class Mood(Enum):
    IDLE = auto()
    HUNTING = auto()
    FLEEING = auto()


class Health:
    def __init__(self, most: int) -> None:
        self.most = self._points = most

    @property
    def points(self) -> int:
        return self._points

    @points.setter
    def points(self, value: int) -> None:
        self._points = max(0, min(value, self.most))

    @property
    def is_low(self) -> bool:
        return self._points * 3 < self.most


class Creature:
    reach = 1
    damage = 2

    def __init__(self, team: int, x: int, y: int) -> None:
        self.team, self.x, self.y = team, x, y
        self.health = Health(30)
        self.mood = Mood.IDLE

    def distance(self, other: "Creature") -> int:
        return max(abs(self.x - other.x), abs(self.y - other.y))

    def step(self, target: "Creature", sign: int) -> None:
        self.x = (self.x + sign * ((target.x > self.x) - (target.x < self.x))) % SIDE
        self.y = (self.y + sign * ((target.y > self.y) - (target.y < self.y))) % SIDE

    def strike(self, target: "Creature") -> None:
        target.health.points -= self.damage

    def act(self, everyone: "list[Creature]") -> None:
        target = min((each for each in everyone if each.team != self.team), key=self.distance)
        gap = self.distance(target)
        self.mood = Mood.FLEEING if self.health.is_low else Mood.HUNTING if gap < 12 else Mood.IDLE
        if self.mood is Mood.IDLE:
            self.health.points += 1
        elif self.mood == Mood.FLEEING:
            self.step(target, -1)
            self.health.points += 2
        elif gap <= self.reach:
            self.strike(target)
        else:
            self.step(target, 1)


class Archer(Creature):
    reach = 5
    damage = 1


class Vampire(Creature):
    def strike(self, target: Creature) -> None:
        super().strike(target)
        self.health.points += 1


def main() -> str:
    kinds = Creature, Archer, Vampire
    creatures = [kinds[number % 3](number % 2, number * 17 % SIDE, number * number % SIDE) for number in range(36)]
    moods = dict.fromkeys(Mood, 0)
    for _ in range(900):
        for creature in creatures:
            creature.act(creatures)
            moods[creature.mood] += 1
    return f"{[(mood.name, count) for mood, count in moods.items()]}, {sum(each.health.points for each in creatures)}"
