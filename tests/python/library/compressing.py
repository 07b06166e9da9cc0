import copy
import gzip
import io
import random
import zipfile
import zlib


def attempt(action):
    try:
        print(action())
    except Exception as error:
        print(type(error).__name__, error)


def mark(data):
    return len(data), zlib.crc32(data), zlib.adler32(data)


chance = random.Random(1)
words = [chance.randbytes(chance.randrange(2, 9)) for _ in range(300)]
text = b"".join(chance.choices(words, k=60_000))
print(mark(text), zlib.adler32(b"abc", -5), zlib.adler32(b"\xff" * 70_000), zlib.adler32(memoryview(b"")))

for level in -1, 1, 4, 9:
    for wbits in 15, -9, 31:
        packed = zlib.compress(text, level, wbits)
        print(level, wbits, mark(packed), zlib.decompress(packed, wbits) == text)
print(zlib.compress(b""), zlib.compress(b"abc", 0), zlib.decompress(zlib.compress(text, 0)) == text)
print(len(zlib.decompress(zlib.compress(bytes(1 << 20)))))

for strategy in range(5):
    packer = zlib.compressobj(6, zlib.DEFLATED, 12, 5, strategy)
    parts = [packer.compress(text[:5000]), packer.flush(zlib.Z_SYNC_FLUSH), packer.flush(zlib.Z_SYNC_FLUSH)]
    twin = copy.copy(packer)
    ends = [each.compress(bytearray(text[:300])) + each.flush() for each in (packer, twin)]
    print(mark(b"".join(parts) + ends[0]), ends[0] == ends[1])
attempt(lambda: twin.copy())
packer = zlib.compressobj()
packer.flush()
attempt(lambda: packer.compress(b"more"))

for wbits in 15, -15:
    packer = zlib.compressobj(wbits=wbits, zdict=text[:2000])
    packed = packer.compress(text[500:900]) + packer.flush()
    print(packed, zlib.decompressobj(wbits, text[:2000]).decompress(packed) == text[500:900])
    attempt(lambda: zlib.decompressobj(wbits).decompress(packed))
    attempt(lambda: zlib.decompressobj(wbits, b"other").decompress(packed))

packed = zlib.compress(text)
unpacker = zlib.decompressobj()
first = unpacker.decompress(packed + b"after", 100)
twin = unpacker.copy()
print(len(first), unpacker.eof, len(unpacker.unconsumed_tail))
print(first + unpacker.decompress(unpacker.unconsumed_tail) == text, unpacker.eof, unpacker.unused_data)
print(unpacker.decompress(b"!"), unpacker.unused_data, first + twin.flush() == text)

reader = zlib._ZlibDecompressor()
print(reader.decompress(packed[:50], 0), reader.needs_input, len(reader.decompress(b"")), reader.needs_input)
print(len(reader.decompress(packed[50:] + b"x", 70_000)), len(reader.decompress(b"")), reader.eof, reader.unused_data)
attempt(lambda: reader.decompress(b""))

attempt(lambda: zlib.decompress(packed[:-1]))
attempt(lambda: zlib.decompress(packed[:-1] + b"\0"))
attempt(lambda: zlib.decompress(b"plain text"))
attempt(lambda: zlib.decompress(packed, 3))
attempt(lambda: zlib.compress("text"))
attempt(lambda: zlib.compress(b"", 10))
attempt(lambda: zlib.compressobj(memLevel=0))
attempt(lambda: zlib.decompressobj().decompress(b"", -1))
attempt(lambda: type(packer)())

print(mark(gzip.compress(text, mtime=0)[10:]), gzip.decompress(gzip.compress(text) * 2) == text * 2)
archive = io.BytesIO()
with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED) as writer:
    writer.writestr("a/b", text)
print(zipfile.ZipFile(archive).read("a/b") == text)


class Holder:
    pack = zlib.compress


print(Holder().pack(b"a"))
