import random
import unicodedata
import zlib

FORMS = "NFC", "NFD", "NFKC", "NFKD"
characters = [chr(code) for code in [*range(0xA0, 0x3400), *range(0xF900, 0x10000), *range(0x11000, 0x11600)]]
marks = [each for each in characters if unicodedata.combining(each)]
composites = [each for each in characters if unicodedata.decomposition(each)]
letters = [chr(code) for code in range(0x1100, 0x11C4)] + ["\uac00", "\uac01", "\ud7a3", "\ud800", "\U0010ffff"]
generator = random.Random(5)
pools = marks, composites, letters, "aeou\u0301\u0323\u0308\u0327"
texts = ["".join(generator.choice(generator.choice(pools)) for _ in range(5)) for _ in range(1500)]
texts += [unicodedata.normalize("NFD", each) for each in composites]
texts += ["a" + "".join(generator.choices(marks, k=count)) for count in (31, 32, 33, 400)]

for database in unicodedata, unicodedata.ucd_3_2_0:
    for form in FORMS:
        results = [database.normalize(form, text) for text in texts + composites]
        print(form, zlib.crc32(ascii(results).encode()), all(database.is_normalized(form, each) for each in results))

# Vowel signs whose own decompositions compose with what is before them, and a correction since Unicode 3.2.
for text in "\U00016d63\U00016d68", "\U0001611e\U00016123", "\U000113c2\U000113c5", "\u1100\u1161\u11a8", "\U0002f868":
    print(*(ascii(unicodedata.normalize(form, text)) for form in FORMS))
print(ascii(unicodedata.ucd_3_2_0.normalize("NFC", "\U0002f868")))
