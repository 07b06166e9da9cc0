"""Emulates a small eight-bit processor, with a method for each instruction and memory behind a bus."""


class Bus:
    def __init__(self, program: list[int]) -> None:
        self.memory = bytearray(4096)
        self.memory[: len(program)] = program
        self.printed: list[int] = []

    def __getitem__(self, address: int) -> int:
        return self.memory[address & 0xFFF]

    def __setitem__(self, address: int, value: int) -> None:
        if address == 0xFFF:
            self.printed.append(value)
        else:
            self.memory[address] = value


class HaltError(Exception):
    pass


class Processor:
    def __init__(self, bus: Bus) -> None:
        self.bus = bus
        self.counter = self.accumulator = self.index = self.cycles = 0
        self.is_zero = self.has_carry = False
        names = "halt load store add exclusive_or rotate step_index branch_unless_zero count_down show".split()
        self.instructions = [getattr(self, name) for name in names]

    def fetch(self) -> int:
        self.counter += 1
        return self.bus[self.counter - 1]

    def address(self) -> int:
        return self.fetch() << 8 | self.index

    def settle(self, value: int) -> int:
        self.has_carry = value > 0xFF
        self.is_zero = not value & 0xFF
        return value & 0xFF

    def halt(self) -> None:
        raise HaltError

    def load(self) -> None:
        self.accumulator = self.settle(self.bus[self.address()])

    def store(self) -> None:
        self.bus[self.address()] = self.accumulator

    def add(self) -> None:
        self.accumulator = self.settle(self.accumulator + self.fetch() + self.has_carry)

    def exclusive_or(self) -> None:
        self.accumulator = self.settle(self.accumulator ^ self.bus[self.address()] ^ self.index)

    def rotate(self) -> None:
        self.accumulator = self.settle(self.accumulator << 1 | self.has_carry)

    def step_index(self) -> None:
        self.index = self.settle(self.index + 1)

    def branch_unless_zero(self) -> None:
        target = self.fetch()
        if not self.is_zero:
            self.counter = target

    def count_down(self) -> None:
        address = self.fetch() << 8
        self.bus[address] = self.settle(self.bus[address] - 1)

    def show(self) -> None:
        self.bus[0xFFF] = self.accumulator

    def run(self) -> None:
        try:
            while True:
                self.instructions[self.fetch()]()
                self.cycles += 1
        except HaltError:
            pass


def main() -> str:
    bus = Bus([1, 1, 3, 41, 4, 2, 5, 2, 1, 3, 7, 2, 2, 6, 7, 0, 9, 8, 3, 7, 0, 0])
    processor = Processor(bus)
    processor.run()
    return f"{processor.cycles} cycles, printed {bus.printed[-6:]}"
