"""An assembler and a stack machine whose instructions are an enum."""

from enum import Enum, auto


class Op(Enum):
    PUSH = auto()
    LOAD = auto()
    STORE = auto()
    ADD = auto()
    MULTIPLY = auto()
    DIVIDE = auto()
    MODULO = auto()
    LESS = auto()
    JUMP = auto()
    UNLESS = auto()
    HALT = auto()


# Counts the steps of the 3n + 1 sequence from cell 0 into cell 1.
PROGRAM = """
loop:   push 1; load 0; less; unless done
        load 1; push 1; add; store 1
        load 0; push 2; modulo; unless even
        load 0; push 3; multiply; push 1; add; store 0; jump loop
even:   load 0; push 2; divide; store 0; jump loop
done:   halt
"""


def assemble(text: str) -> list[tuple[Op, int]]:
    labels = {}
    statements: list[list[str]] = []
    for line in text.strip().splitlines():
        label, _, body = line.rpartition(":")
        if label:
            labels[label] = len(statements)
        statements.extend(part.split() for part in body.split(";"))
    code = []
    for name, *operands in statements:
        operand = operands[0] if operands else "0"
        code.append((Op[name.upper()], labels[operand] if operand in labels else int(operand)))
    return code


class Machine:
    def __init__(self, code: list[tuple[Op, int]]) -> None:
        self.code = code
        self.stack: list[int] = []
        self.executed = 0

    def push(self, value: int) -> None:
        self.stack.append(value)

    def pop(self) -> int:
        return self.stack.pop()

    def run(self, cells: list[int]) -> None:
        position = 0
        while True:
            op, operand = self.code[position]
            position += 1
            self.executed += 1
            if op is Op.PUSH:
                self.push(operand)
            elif op is Op.LOAD:
                self.push(cells[operand])
            elif op is Op.STORE:
                cells[operand] = self.pop()
            elif op is Op.JUMP:
                position = operand
            elif op is Op.UNLESS:
                if not self.pop():
                    position = operand
            elif op is Op.HALT:
                return
            else:
                self.arithmetic(op)

    def arithmetic(self, op: Op) -> None:
        right, left = self.pop(), self.pop()
        if op is Op.ADD:
            self.push(left + right)
        elif op is Op.MULTIPLY:
            self.push(left * right)
        elif op is Op.DIVIDE:
            self.push(left // right)
        elif op is Op.MODULO:
            self.push(left % right)
        else:
            self.push(int(left < right))


def main() -> str:
    machine = Machine(assemble(PROGRAM))
    longest = (0, 0)
    for start in range(1, 770):
        cells = [start, 0]
        machine.run(cells)
        longest = max(longest, (cells[1], start))
    return f"longest {longest}, {machine.executed} instructions"
