"""Runs each line of its input, a string literal holding Python source, and answers with an empty line."""

import sys


def serve() -> None:
    namespace: dict[str, object] = {"__name__": "operation"}
    compiled = {}
    while line := sys.stdin.readline():
        if line not in compiled:
            compiled[line] = compile(eval(line), "<operation>", "exec")
        exec(compiled[line], namespace)
        print(flush=True)


serve()
