"""Writes a log, scans it, copies it in blocks, reads it at random and keeps small files: open and os."""

import os
import tempfile


def write_log(path: str, count: int) -> None:
    with open(path, "w", encoding="utf-8") as file:
        for number in range(count):
            file.write(f"{number:08} {'ERROR' if number % 17 == 0 else 'info'} request from café {number % 311}\n")


def copy(source: str, target: str) -> None:
    with open(source, "rb") as reader, open(target, "wb") as writer:
        while block := reader.read(4096):
            writer.write(block)


def sample(path: str, count: int) -> int:
    size = os.path.getsize(path)
    total = 0
    with open(path, "rb") as file:
        for step in range(count):
            file.seek(step * 104729 % size)
            total += len(file.readline())
    return total


def keep_notes(folder: str, count: int) -> int:
    total = 0
    for number in range(count):
        path = os.path.join(folder, f"note-{number % 20}.txt")
        with open(path, "a", encoding="utf-8") as file:
            print("note", number, file=file)
        with open(path, encoding="utf-8") as file:
            total += len(file.read())
    return total


def main() -> str:
    with tempfile.TemporaryDirectory() as folder:
        log, backup = os.path.join(folder, "service.log"), os.path.join(folder, "backup.log")
        write_log(log, 200000)
        copy(log, backup)
        with open(backup, encoding="utf-8") as file:
            errors = sum("ERROR" in line for line in file)
        return f"{errors} errors, {sample(log, 5000)} bytes sampled, {keep_notes(folder, 600)} characters of notes"
