"""Deflate gives zlib's own bytes, and both formats can be read in pieces of any size, or damaged."""

import bz2
import random
import zlib

generator = random.Random(5)
words = [generator.randbytes(generator.randint(1, 9)) for _ in range(300)]
SAMPLES = [
    b"",
    b"abcabcabc",
    b"".join(generator.choices(words, k=15000)),
    bytes(generator.choices(range(30), [1.7**power for power in range(30)], k=20000)),
    generator.randbytes(3000) + bytes(3000),
]

for data in SAMPLES:
    sums = []
    for level, wbits, memory, strategy in (1, 15, 8, 0), (6, 31, 8, 0), (9, -9, 1, 1), (4, 12, 9, 2), (5, 15, 4, 3):
        stream = zlib.compressobj(level, zlib.DEFLATED, wbits, memory, strategy)
        packed = stream.compress(data[:999]) + stream.flush(strategy + 1 if strategy < 3 else zlib.Z_BLOCK)
        packed += stream.compress(data[999:]) + stream.flush()
        sums.append((zlib.crc32(packed), zlib.decompress(packed, wbits) == data))
    print(sums, zlib.decompress(zlib.compress(data, 0)) == data)

data = SAMPLES[2][:1500]
for wbits in 15, -15, 31:
    options = {"zdict": data[:300]} if wbits < 16 else {}
    stream = zlib.compressobj(wbits=wbits, **options)
    packed = stream.compress(data) + stream.flush()
    stream, output = zlib.decompressobj(wbits, **options), b""
    for byte in packed:
        output += stream.decompress(stream.unconsumed_tail + bytes([byte]), 1)
    print(zlib.crc32(packed), output + stream.flush() == data, stream.eof)

packed = bz2.compress(data)
stream = bz2.BZ2Decompressor()
print(b"".join(stream.decompress(bytes([byte])) for byte in packed[:-10]) == data, stream.eof)

faults = set()
for packed, decompress in (
    (zlib.compress(data, wbits=-15), lambda raw: zlib.decompress(raw, -15)),
    (packed, bz2.decompress),
):
    for bit in range(600):
        damaged = bytearray(packed)
        damaged[bit >> 3] ^= 1 << (bit & 7)
        try:
            decompress(damaged)
        except zlib.error as error:
            faults.add(str(error))
        except OSError, ValueError:
            faults.add("bad bzip2")
print(*sorted(faults), sep="\n")
