"""Text routines that work on 16 or 64 bytes at a time, at lengths round those sizes and in every width."""

import random
import zlib

generator = random.Random(3)
LENGTHS = [*range(20), 31, 32, 33, 63, 64, 65, 127, 130, 600]
ALPHABETS = ["aB1 \t", "aaaaaaaaaaaab'\\\n\x1c", "ab \x85\xa0\xe9", "aaaš š", "aa\U00010061 š"]

SHARED = {
    "search": lambda s, c: (s.find(c), s.rfind(c), s.count(c), s.rpartition(c), s.startswith(s[:9]), s.endswith(c)),
    "split": lambda s, c: (s.split(), s.rsplit(), s.rsplit(None, 2), s.split(c), s.rsplit(c), c.join(s.split())),
    "rewrite": lambda s, c: (s.replace(c, s[:1]), s.replace(c, s[:1], 9), s.expandtabs(3), s.center(70, c), s * 3),
    "slice": lambda s, c: (s[::-1], s[1::3], s[1:], s[:-1], s[2:11]),
    "compare": lambda s, c: (s < s[:-1] + c, s == s[:-1] + c, s[:-1] + c > s, {s: 1}.get(s[:-1] + c)),
    "classes": lambda s, c: [(x.isalnum(), x.islower(), x.isspace(), x.istitle(), x.swapcase()) for x in (s, c * 40)],
}
cases = [
    ("".join(generator.choices(alphabet, k=length)), character)
    for alphabet in ALPHABETS
    for length in LENGTHS
    for character in ("a", "b", " ", "š")
]
byte_cases = [(text.encode(), character.encode()[:1]) for text, character in cases]
for name, operation in SHARED.items():
    print(name, *(zlib.crc32(ascii([operation(*case) for case in each]).encode()) for each in (cases, byte_cases)))

print(all(bytes.fromhex(data.hex()) == bytes.fromhex(data.hex(" ").upper()) == data for data, _ in byte_cases))
for wrong in "g/:@`G":
    try:
        bytes.fromhex("0123456789abcde" + wrong)
    except ValueError as error:
        print(error)

# A specification that has been seen before means the same, whatever it was used for.
for _ in range(2):
    print([format(value, spec) for spec in ("5", "05", "*^9", "<12345678"[:3]) for value in ("s", 7, 1.5)])
