"""Friend suggestions, cliques and distances in a social network, with sets and queues."""

from collections import Counter, deque
from collections.abc import Iterator

Graph = dict[int, set[int]]


def build(people: int) -> Graph:
    graph: Graph = {person: set() for person in range(people)}
    seed = 7
    for person in graph:
        for _ in range(7):
            seed = seed * 16807 % 2147483647
            friend = (person + seed % 19) % people if seed % 7 else seed % people
            if friend != person:
                graph[person].add(friend)
                graph[friend].add(person)
    return graph


def distances(graph: Graph, start: int) -> dict[int, int]:
    found = {start: 0}
    queue = deque([start])
    while queue:
        person = queue.popleft()
        for friend in graph[person]:
            if friend not in found:
                found[friend] = found[person] + 1
                queue.append(friend)
    return found


def suggest(graph: Graph, person: int) -> int:
    known = graph[person] | {person}
    mutual = Counter(stranger for friend in graph[person] for stranger in graph[friend] - known)
    return max(mutual, key=lambda stranger: (mutual[stranger], -stranger), default=person)


def cliques(graph: Graph, members: frozenset[int], possible: set[int], excluded: set[int]) -> Iterator[frozenset[int]]:
    if not possible and not excluded:
        yield members
        return
    pivot = min(possible | excluded)
    for person in sorted(possible - graph[pivot]):
        yield from cliques(graph, members | {person}, possible & graph[person], excluded & graph[person])
        possible.remove(person)
        excluded.add(person)


def main() -> str:
    graph = build(3100)
    triangles = sum(len(graph[a] & graph[b]) for a in graph for b in graph[a] if a < b) // 3
    sizes = Counter(len(clique) for clique in cliques(graph, frozenset(), set(graph), set()))
    suggestions = {suggest(graph, person) for person in graph}
    widest = max(max(distances(graph, start).values()) for start in range(0, 200, 10))
    return f"{triangles} triangles, cliques {sorted(sizes.items())}, {len(suggestions)} suggested, width {widest}"
