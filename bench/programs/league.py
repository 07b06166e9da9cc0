"""Ranks a league in several ways: keys, rich comparisons and a merge sort written out."""

from functools import cmp_to_key
from itertools import combinations
from operator import itemgetter


class Team:
    def __init__(self, name: str, strength: int) -> None:
        self.name = name
        self.strength = strength
        self.points = self.scored = self.conceded = 0

    def record(self, scored: int, conceded: int) -> None:
        self.scored += scored
        self.conceded += conceded
        self.points += 3 if scored > conceded else scored == conceded

    def standing(self) -> tuple[int, int, str]:
        return -self.points, self.conceded - self.scored, self.name

    def __lt__(self, other: "Team") -> bool:
        return self.standing() < other.standing()


def merge_sort(teams: list[Team]) -> list[Team]:
    if len(teams) <= 1:
        return teams
    middle = len(teams) // 2
    left, right = merge_sort(teams[:middle]), merge_sort(teams[middle:])
    merged = []
    i = j = 0
    while i < len(left) and j < len(right):
        if right[j].scored > left[i].scored:
            merged.append(right[j])
            j += 1
        else:
            merged.append(left[i])
            i += 1
    return merged + left[i:] + right[j:]


def compare_defence(a: Team, b: Team) -> int:
    return a.conceded - b.conceded or (a.name > b.name) - (a.name < b.name)


def play_round(teams: list[Team], number: int) -> list[tuple[str, str, int]]:
    results = []
    for start in range(0, len(teams), 4):
        for home, away in combinations(teams[start : start + 4], 2):
            home_goals = (home.strength * 7 + away.scored + number) % (2 + home.strength % 5)
            away_goals = (away.strength * 5 + home.scored + number) % (2 + away.strength % 4)
            home.record(home_goals, away_goals)
            away.record(away_goals, home_goals)
            results.append((home.name, away.name, abs(home_goals - away_goals)))
    return results


def main() -> str:
    towns = ["Ash", "birch", "Cedar", "elm", "Fir", "holly", "Oak", "yew"]
    teams = [Team(f"{towns[number % 8]}field {number * 37 % 400}", number * 13 % 29) for number in range(400)]
    checksum = 0
    for number in range(110):
        results = play_round(teams, number)
        results.sort(key=itemgetter(2, 0), reverse=True)
        teams.sort()
        attack = merge_sort(teams)
        defence = sorted(teams, key=cmp_to_key(compare_defence))
        directory = sorted((team.name for team in teams), key=str.lower)
        checksum += results[0][2] + attack[0].scored + defence[0].conceded + directory.index(teams[0].name)
    return f"{[team.name for team in teams[:3]]}, checksum {checksum}"
