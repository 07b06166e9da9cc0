"""A compressor gives the same bytes whatever the one before it did, or left undone."""

import random
import zlib

generator = random.Random(5)
for wbits in (15, -15, 31):
    data = bytes(generator.choices(b"abcde ", k=40000))
    fresh = zlib.compress(data[:900], wbits=wbits)
    abandoned = zlib.compressobj(wbits=wbits, **({"zdict": data[:500]} if wbits < 16 else {}))
    abandoned.compress(data)
    del abandoned
    print(
        [zlib.compress(data[:900], wbits=wbits) == fresh for _ in range(2)], zlib.decompress(fresh, wbits) == data[:900]
    )

# Nor does a decompressor remember what came before, whether that ended well or not.
whole = zlib.compress(data[:900], wbits=-15)
primed = zlib.compressobj(wbits=-15, zdict=data[:900])
for packed in (
    whole,
    primed.compress(data[:900]) + primed.flush(),
    whole[:-9],
    whole,
    zlib.compress(bytes(10**6), 9, -15),
):
    try:
        print(zlib.crc32(zlib.decompress(packed, -15)))
    except zlib.error as error:
        print(error)

# Short data is done in one call, and has to give what a stream does.
sample = b" ".join(b"w%d" % (number * 7919 % 307) for number in range(900))
for level in -1, 1, 9:
    for wbits in 15, -15, 31, 12:
        stream = zlib.compressobj(level, wbits=wbits)
        whole = zlib.compress(sample, level, wbits)
        print(zlib.crc32(whole), whole == stream.compress(sample) + stream.flush())
        print(zlib.decompress(whole + b"more", wbits) == sample)
for level in -2, 10:
    try:
        zlib.compress(sample, level)
    except zlib.error as error:
        print(error)
