"""Inputs that are long enough for the command to hand them to Node."""

import hashlib
import hmac

block = bytes(range(251)) * 400
for name in "sha1", "sha224", "sha256", "sha384", "sha512", "sha512_256", "md5":
    for prefix in b"", b"short", block[:64], block[:200]:
        first = hashlib.new(name, prefix)
        first.update(block)
        first.update(b"a little more")
        second = first.copy()
        early = first.hexdigest()
        for start in range(0, 20000, 1000):
            first.update(memoryview(block)[start : start + 1000])
        second.update(block[:9000])
        print(first.name, first.digest_size, early[:16], first.hexdigest()[:16], second.digest().hex()[:16])
    for size in 383, 384, 8191, 8192:
        gathered = hashlib.new(name, block[:size])
        twin = gathered.copy()
        twin.update(block[:size])
        print(gathered.hexdigest()[:8], twin.hexdigest()[:8], hmac.digest(block[:size], block[:size], name).hex()[:8])
    print(hmac.digest(b"key", block, name).hex()[:32])
    print(hashlib.pbkdf2_hmac(name, bytearray(b"password"), b"salt", 1000, 70).hex()[-32:])
