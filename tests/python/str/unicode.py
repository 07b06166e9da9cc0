PREDICATES = "alpha alnum ascii decimal digit numeric identifier lower upper title printable space".split()
MAPPINGS = "lower upper title capitalize swapcase casefold".split()

samples = ["", "a", "Hello wORLD it's 1st", "A1", "_x", "1", "²", "½", "一", "٣", " \x1c", "ǅx", "ªb", "Ⅷ"]
samples += ["straße", "ﬁn", "İ", "ŉ", "ÿµ", "ΑΣ", "ΑΣ.Α", "Σ", "Α'Σ' Σ", "ᾳ", "𐐀𐐨", "K", "\ud800"]
for text in samples:
    print(ascii(text), [name for name in PREDICATES if getattr(text, "is" + name)()])
    print(ascii([getattr(text, name)() for name in MAPPINGS]), text.lower().isascii())


def checksum(text):
    total = 0
    for character in text:
        total = (total * 31 + ord(character)) % 1_000_000_007
    return total


characters = [chr(code) for code in [*range(0x600), *range(0x600, 0x20000, 37), *range(0x20000, 0x110000, 4099)]]
for name in PREDICATES:
    print(name, checksum(filter(getattr(str, "is" + name), characters)))
for name in MAPPINGS:
    print(name, checksum("".join(map(getattr(str, name), characters))))
