import bz2
import io
import random
import zipfile


def attempt(action, *args):
    try:
        print(repr(action(*args)))
    except Exception as error:
        print(f"{type(error).__name__}: {error}")


KNOWN = bytes.fromhex("425a683931415926535939a39f67000003c1000800300120002121a0cd34a08a9c5dc914e14240e68e7d9c")
print(bz2.decompress(KNOWN), bz2.compress(b"").hex())
generator = random.Random(1)
for data in b"a", b"ab" * 500, bytes(4), bytes(259), bytes(300_000), generator.randbytes(130_000), b"aaaab" * 30_000:
    packed = bz2.compress(data, 1)
    print(bz2.decompress(packed) == data, packed[:4], len(data) < 1001 and packed[10:14].hex())

stream = bz2.BZ2Decompressor()
print(b"".join(stream.decompress(bytes([byte])) for byte in KNOWN), stream.eof, stream.needs_input)
attempt(stream.decompress, b"")
stream = bz2.BZ2Decompressor()
print(stream.decompress(KNOWN + b"rest", 3), stream.eof, stream.needs_input, stream.unused_data)
print(stream.decompress(b""), stream.eof, stream.unused_data)
attempt(bz2.decompress, KNOWN[:-3])
attempt(bz2.decompress, b"not bzip2")
attempt(bz2.decompress, KNOWN[:10] + bytes(4) + KNOWN[14:])
attempt(bz2.BZ2Compressor, 0)
compressor = bz2.BZ2Compressor()
compressor.flush()
attempt(compressor.flush)
attempt(compressor.compress, b"late")
with zipfile.ZipFile(memory := io.BytesIO(), "w", zipfile.ZIP_BZIP2) as archive:
    archive.writestr("name", "text " * 3)
print(zipfile.ZipFile(memory).read("name"))
