"""Usage: driver.py PROGRAM_FILE CALLS. Prints the seconds and the result of each call of the program's main()."""

import sys
import time


def measure(path: str, calls: int) -> None:
    program = sys.modules["program"] = type(sys)("program")
    with open(path, "rb") as file:
        exec(compile(file.read(), path, "exec"), program.__dict__)
    for _ in range(calls):
        start = time.perf_counter()
        result = program.main()
        print(time.perf_counter() - start, ascii(result))


measure(sys.argv[1], int(sys.argv[2]))
