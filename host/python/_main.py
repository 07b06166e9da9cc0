"""Runs the command's program."""

import sys

import _system

script_directory: str | None = None


def main(filename: str, source: bytes) -> int:
    sys.argv = [filename]
    _system.create_standard_streams()
    try:
        _system.run_program(compile(source, filename, "exec"), {"__name__": "__main__"})
    finally:
        _system.flush_standard_streams()
    return 0
