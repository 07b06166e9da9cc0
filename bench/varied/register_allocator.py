"""The back end of a toy compiler: liveness over basic blocks, and colouring of the conflicts."""

from collections import defaultdict
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Operation:
    target: str
    sources: tuple[str, ...]


@dataclass(eq=False)
class Block:
    operations: list[Operation]
    successors: "list[Block]" = field(default_factory=list)
    live_in: frozenset[str] = frozenset()

    def live_out(self) -> set[str]:
        live: set[str] = set()
        for successor in self.successors:
            live |= successor.live_in
        return live


def generate(seed: int) -> list[Block]:
    def name(number: int) -> str:
        return "t" + str(number % 90)

    blocks = [
        Block([Operation(name(at), (name(at - 1 - at * seed % 5), name(at - 7))) for at in range(start, start + 8)])
        for start in range(0, 240, 8)
    ]
    for index, block in enumerate(blocks[:-1]):
        block.successors.append(blocks[index + 1])
        if (index + seed) % 4 == 0:
            block.successors.append(blocks[max(0, index - 3)])
    return blocks


def solve_liveness(blocks: list[Block]) -> None:
    has_changed = True
    while has_changed:
        has_changed = False
        for block in reversed(blocks):
            live = block.live_out()
            for operation in reversed(block.operations):
                live.discard(operation.target)
                live.update(operation.sources)
            if live != block.live_in:
                block.live_in, has_changed = frozenset(live), True


def conflicts(blocks: list[Block]) -> dict[str, set[str]]:
    graph: dict[str, set[str]] = defaultdict(set)
    for block in blocks:
        live = block.live_out()
        for operation in block.operations[::-1]:
            live.discard(operation.target)
            for other in live:
                graph[operation.target].add(other)
                graph[other].add(operation.target)
            live.update(operation.sources)
    return graph


def colour(graph: dict[str, set[str]]) -> dict[str, int]:
    colours: dict[str, int] = {}
    for variable in sorted(graph, key=lambda each: (-len(graph[each]), each)):
        used = {colours[other] for other in graph[variable] if other in colours}
        colours[variable] = next(number for number in range(len(used) + 1) if number not in used)
    return colours


def main() -> str:
    registers = 0
    for seed in range(160):
        blocks = generate(seed)
        solve_liveness(blocks)
        registers += max(colour(conflicts(blocks)).values()) + 1
    return f"{registers} registers"
