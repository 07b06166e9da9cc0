"""Packs sensor readings into fixed records and framed messages, and reads them back: struct and array."""

import struct
from array import array

READING = struct.Struct("<IHhd8s?")
HEADER = struct.Struct(">BH")


def record(count: int) -> bytearray:
    log = bytearray(READING.size * count)
    for tick in range(count):
        fields = tick * 60, tick % 500, tick * 37 % 900 - 300, tick / 8, b"probe", tick % 13 == 0
        READING.pack_into(log, tick * READING.size, *fields)
    return log


def frame(samples: array[int]) -> bytes:
    messages = []
    for start in range(0, len(samples), 6):
        values = samples[start : start + 1 + start % 5]
        messages.append(HEADER.pack(start % 251, len(values)) + struct.pack(f">{len(values)}h", *values))
    return b"".join(messages)


def checksum(stream: bytes) -> int:
    total = offset = 0
    while offset < len(stream):
        kind, count = HEADER.unpack_from(stream, offset)
        total += kind + sum(struct.unpack_from(f">{count}h", stream, offset + HEADER.size))
        offset += HEADER.size + 2 * count
    return total


def main() -> str:
    log = record(150000)
    samples = array("h", (level for _, _, level, _, _, is_faulty in READING.iter_unpack(log) if not is_faulty))
    view = memoryview(log)
    stamps = sum(int.from_bytes(view[offset : offset + 4], "little") for offset in range(0, len(log), READING.size))
    return f"{len(samples)} samples, checksum {checksum(frame(samples))}, stamps {stamps}"
