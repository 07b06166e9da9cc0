"""Every hash, at lengths round the ends of its blocks, whole and in pieces."""

import hashlib

DATA = bytes(range(256)) * 2

for name in sorted(hashlib.algorithms_guaranteed | {"sha512_224", "sha512_256"}):
    size = (400,) if name.startswith("shake") else ()
    block = hashlib.new(name).block_size
    total = hashlib.new(name)
    for length in (0, 1, block - 17, block - 16, block - 9, block - 8, block - 1, block, block + 1, 2 * block, 512):
        whole, pieces = hashlib.new(name, DATA[:length]), hashlib.new(name, DATA[: length // 3])
        pieces.digest(*size)
        pieces = pieces.copy()
        pieces.update(DATA[length // 3 : length])
        assert whole.digest(*size) == pieces.digest(*size)
        total.update(whole.digest(*size))
    print(name, total.hexdigest(*size)[-32:], size or hashlib.pbkdf2_hmac(name, DATA, b"salt", 3, 70).hex()[-16:])
