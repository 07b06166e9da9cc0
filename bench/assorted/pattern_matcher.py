"""Compiles wildcard patterns to automata, and runs file names through them."""

from dataclasses import dataclass, field


@dataclass(eq=False)
class State:
    letters: str = ""
    is_negated: bool = False
    following: "State | None" = None
    shortcuts: list["State"] = field(default_factory=list)
    visited: int = -1

    def accepts(self, letter: str) -> bool:
        return (letter in self.letters) != self.is_negated


class Automaton:
    def __init__(self, pattern: str) -> None:
        self.final = state = State()
        self.clock = 0
        for piece in reversed(pattern.split()):
            if piece == "*":
                state = State(is_negated=True, shortcuts=[state])
                state.following = state
            else:
                state = State(piece.lstrip("!"), piece.startswith("!"), state)
        self.start = state

    def enter(self, state: State, active: list[State]) -> None:
        if state.visited != self.clock:
            state.visited = self.clock
            active.append(state)
            for other in state.shortcuts:
                self.enter(other, active)

    def matches(self, text: str) -> bool:
        self.clock += 1
        active: list[State] = []
        self.enter(self.start, active)
        for letter in text:
            self.clock += 1
            before, active = active, []
            for state in before:
                if state.following and state.accepts(letter):
                    self.enter(state.following, active)
        return self.final in active


def main() -> str:
    automata = [
        Automaton(each) for each in ("* . p y", "* t e s t * 0123 *", "s r c / * !0123456789 . *", "* a * a * 7 *")
    ]
    names = [
        f"{('src', 'tests', 'data')[n % 3]}/part{n * 37}{'ab'[n % 2]}.{('py', 'txt')[n % 5 > 2]}" for n in range(5000)
    ]
    return f"matches {[sum(map(automaton.matches, names)) for automaton in automata]}"
