"""Writes data that a seed decides to standard output, in the ways that programs do. See writes.ts."""

import array
import csv
import io
import json
import marshal
import pickle
import random
from typing import Any


def write_some(file: Any, chance: random.Random) -> None:
    for _ in range(chance.randint(1, 12)):
        text = "".join(chance.choices("ab é€\n", k=9)) * chance.choice((0, 1, 1, 10, 1000))
        data = text.encode()
        ways: list[tuple[Any, ...]]
        if isinstance(file, io.TextIOBase):
            ways = [(file.write, text), (print, text, 1.5), (json.dump, [text, 1], file), (file.writelines, [text] * 2)]
            ways.append((csv.writer(file).writerow, [text, 1]))
        else:
            ways = [(file.write, data), (pickle.dump, data, file), (marshal.dump, data, file, 2)]
            ways += [(file.writelines, [data]), (array.array("B", data).tofile, file)]
        function, *operands = chance.choice((*ways, (file.flush,)))
        function(*operands, **({"file": file} if function is print else {}))


def write(seed: int, raw: Any) -> None:
    chance = random.Random(seed)
    file: Any = io.BufferedWriter(raw, chance.choice((1, 7, 512, 8192, 1 << 17)))
    if chance.random() < 0.6:
        encoding = chance.choice(("utf-8", "utf-16-le", "cp1252"))
        file = io.TextIOWrapper(file, encoding, line_buffering=chance.random() < 0.3)
    with file:
        write_some(file, chance)


class Recorder(io.BytesIO):
    def close(self) -> None:
        """Its contents are wanted afterwards."""


def expected(seed: int) -> bytes:
    write(seed, recorder := Recorder())
    return recorder.getvalue()


def attempt(seed: int) -> int | None:
    """Gives the number of the error, if there is one."""
    try:
        write(seed, io.FileIO(1, "w", closefd=False))
    except OSError as error:
        return error.errno
    return None


def persist(seed: int) -> None:
    """Writes what `attempt` does to a stream that is not always ready."""
    chance = random.Random(seed)
    rest = expected(seed)
    with open(1, "wb", chance.choice((7, 512, 8192)), closefd=False) as file:
        while True:
            try:
                if not rest:
                    return file.flush()
                rest = rest[file.write(rest[: chance.choice((1, 100, 9999))]) :]
            except BlockingIOError as error:
                rest = rest[error.characters_written :]
