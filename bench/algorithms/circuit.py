"""Simulates a ripple-carry adder gate by gate, with an event queue and a class for each kind of gate."""

from collections import deque
from enum import Enum


class Level(Enum):
    LOW = 0
    HIGH = 1


class Wire:
    def __init__(self) -> None:
        self.level = Level.LOW
        self.readers: list[Gate] = []

    @property
    def is_high(self) -> bool:
        return self.level is Level.HIGH


class Gate:
    evaluations = 0

    def __init__(self, left: Wire, right: Wire) -> None:
        self.left = left
        self.right = right
        self.output = Wire()
        self.is_queued = False
        left.readers.append(self)
        right.readers.append(self)

    def evaluate(self) -> bool:
        raise NotImplementedError


class And(Gate):
    def evaluate(self) -> bool:
        return self.left.is_high and self.right.is_high


class Or(Gate):
    def evaluate(self) -> bool:
        return self.left.is_high or self.right.is_high


class Xor(Gate):
    def evaluate(self) -> bool:
        return self.left.level != self.right.level


class Simulator:
    def __init__(self) -> None:
        self.pending: deque[Gate] = deque()

    def drive(self, wire: Wire, is_high: bool) -> None:
        level = Level.HIGH if is_high else Level.LOW
        if wire.level == level:
            return
        wire.level = level
        for gate in wire.readers:
            if not gate.is_queued:
                gate.is_queued = True
                self.pending.append(gate)

    def settle(self) -> None:
        while self.pending:
            gate = self.pending.popleft()
            gate.is_queued = False
            Gate.evaluations += 1
            self.drive(gate.output, gate.evaluate())


def main() -> str:
    Gate.evaluations = 0
    simulator = Simulator()
    lefts, rights = [Wire() for _ in range(24)], [Wire() for _ in range(24)]
    carry, outputs = Wire(), []
    for left, right in zip(lefts, rights):
        half = Xor(left, right).output
        outputs.append(Xor(half, carry).output)
        carry = Or(And(left, right).output, And(half, carry).output).output
    checksum = 0
    for number in range(4000):
        for bit in range(24):
            simulator.drive(lefts[bit], bool(number * 7919 >> bit & 1))
            simulator.drive(rights[bit], bool(number * number >> bit & 1))
        simulator.settle()
        checksum ^= sum(1 << bit for bit, wire in enumerate(outputs) if wire.is_high)
    return f"checksum {checksum} after {Gate.evaluations} evaluations"
