import array
import hashlib
import hmac
import io
import pickle
import random


def attempt(action):
    try:
        print(action())
    except Exception as error:
        print(type(error).__name__, error)


data = random.Random("seed").randbytes(150_001)
for name in sorted(hashlib.algorithms_guaranteed):
    length = (20,) if name.startswith("shake") else ()
    whole, pieces = hashlib.new(name, data), getattr(hashlib, name)()
    print(name, whole.digest_size, whole.block_size, pieces.hexdigest(*length)[:16], whole.hexdigest(*length)[:16])
    for start, stop in (0, 1), (1, 2000), (2000, 2101), (2101, 140_000), (140_000, 150_000):
        pieces.update(memoryview(data)[start:stop])
        pieces.digest(*length)
    twin = pieces.copy()
    twin.update(data[-1:])
    print(twin.digest(*length) == whole.digest(*length), pieces.digest(*length) == whole.digest(*length))
    if not length:
        print(hmac.new(data[:200], b"message", name).hexdigest()[:16], hmac.digest(b"key", data, name).hex()[:16])

print(hashlib.shake_256(b"a").digest(70_000)[-8:], hashlib.shake_128().digest(0))
print(hashlib.new("SHA-256").name, hashlib.new("sha512_256", b"a").hexdigest())
print(hashlib.md5(array.array("i", [1, 2])).hexdigest(), hashlib.file_digest(io.BytesIO(data), "sha1").hexdigest())

for blake in hashlib.blake2b, hashlib.blake2s:
    print(blake(key=b"key", digest_size=9).hexdigest(), blake(data, salt=b"s", person=b"p").hexdigest()[:16])
    tree = dict(fanout=2, depth=3, leaf_size=4096, node_offset=1 << 40, node_depth=1, inner_size=32)
    for size in 0, 128, 5000:
        print([blake(data[:size], last_node=last, **tree).hexdigest()[-16:] for last in (False, True)])
    attempt(lambda: blake(digest_size=0))
    attempt(lambda: blake(key=bytes(65)))
    attempt(lambda: blake(depth=0))

print(hashlib.pbkdf2_hmac("sha256", b"password", b"salt", 2500, 40).hex())
for name in "sha1", "md5", "sha512", "sha3_224", "blake2s":
    print(hashlib.pbkdf2_hmac(name, data[:300], bytearray(b"salt"), 3).hex())
print(hashlib.scrypt(b"password", salt=b"salt", n=64, r=3, p=2, dklen=24).hex())
attempt(lambda: hashlib.scrypt(b"", salt=b"", n=3, r=1, p=1))
attempt(lambda: hashlib.pbkdf2_hmac("sha1", b"", b"", 0))

attempt(lambda: hashlib.sha256("text"))
attempt(lambda: hashlib.sha256().update(1))
attempt(lambda: hashlib.new("nothing"))
attempt(lambda: pickle.dumps(hashlib.md5()))
attempt(lambda: setattr(type(hashlib.md5()), "a", 1))
print(pickle.loads(pickle.dumps(hashlib.sha256)) is hashlib.sha256, hmac.compare_digest(b"a", b"a"))


class Signer:
    algorithm = hashlib.sha1


print(Signer().algorithm(b"a").hexdigest(), hmac.new(b"k", b"m", Signer().algorithm).name)
