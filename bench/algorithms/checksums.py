"""Hashes and enciphers bytes with algorithms that are written out in Python."""

MASK = 0xFFFFFFFF


def crc_table() -> list[int]:
    table = []
    for byte in range(256):
        for _ in range(8):
            byte = (byte >> 1) ^ 0xEDB88320 if byte & 1 else byte >> 1
        table.append(byte)
    return table


def crc(data: bytes, table: list[int]) -> int:
    value = MASK
    for byte in data:
        value = table[(value ^ byte) & 0xFF] ^ (value >> 8)
    return value ^ MASK


def multiplicative_hash(data: bytes) -> int:
    value = 2166136261
    for byte in data:
        value = ((value ^ byte) * 2654435761) & MASK
    return value


def rotate(value: int, count: int) -> int:
    return ((value << count) | (value >> (32 - count))) & MASK


def mix(state: list[int], a: int, b: int, c: int, d: int) -> None:
    for first, second in ((16, 12), (8, 7)):
        state[a] = (state[a] + state[b]) & MASK
        state[d] = rotate(state[d] ^ state[a], first)
        state[c] = (state[c] + state[d]) & MASK
        state[b] = rotate(state[b] ^ state[c], second)


def encipher(data: bytes, key: int) -> bytes:
    output = bytearray()
    for start in range(0, len(data), 64):
        state = [(key * index + start) & MASK for index in range(16)]
        for _ in range(4):
            for column in range(4):
                mix(state, column, column + 4, column + 8, column + 12)
            for column in range(4):
                mix(state, column, (column + 1) % 4 + 4, (column + 2) % 4 + 8, (column + 3) % 4 + 12)
        for index, byte in enumerate(data[start : start + 64]):
            output.append(byte ^ (state[index // 4] >> (index % 4 * 8)) & 0xFF)
    return bytes(output)


def main() -> str:
    data = bytes(number * number % 251 for number in range(90000))
    secret = encipher(data, 0x9E3779B9)
    assert encipher(secret, 0x9E3779B9) == data
    return f"crc {crc(secret, crc_table()):08x}, hash {multiplicative_hash(secret):08x}"
