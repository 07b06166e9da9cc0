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
