"""Long texts are normalised, and long inputs compressed, a piece at a time."""

import bz2
import hashlib
import random
import unicodedata
import zlib

chance = random.Random(1)
ALPHABET = "ae\u0301\u0316\u0327\xe9\uac00\u1100\u1161\u11a8\u3131\u314f\uff76\uff9e\u0b47\u0b3e\u0f73\u0344\ufb01"
ALPHABET += "\U0001f600\U0001d15e\U00016d67\U00016d63"
forms = []
for _ in range(30):
    text = "".join(chance.choices(chance.sample(ALPHABET, chance.randint(1, 4)), k=chance.choice([600, 1500])))
    forms.append([unicodedata.normalize(form, text) for form in ("NFC", "NFD", "NFKC", "NFKD")])
print(hashlib.md5(ascii(forms).encode()).hexdigest())
print(unicodedata.normalize("NFC", "a" + "\u0301\u0316" * 900) == "\xe1" + "\u0316" * 900 + "\u0301" * 899)
print(
    unicodedata.normalize("NFC", "e\u0301\u0434\ud800" * 9 + "e\u0301" * 40_000)
    == "\xe9\u0434\ud800" * 9 + "\xe9" * 40_000
)

data = bytes(chance.choices(b"abc d", k=70_000))
print(bz2.decompress(bz2.compress(data)) == data, zlib.decompress(zlib.compress(data, 9)) == data)
