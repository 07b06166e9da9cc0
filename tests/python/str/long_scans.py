"""Searches and comparisons that step over many blocks, from every alignment."""

for filler, mark in (
    ("a", "!"),
    ("\u0435", "!"),
    ("\u0435", "\u0421"),
    ("\u8421", "\0"),
    ("\u0121", "!"),
    ("\U0001f40d", "!"),
):
    wrong = 0
    for length in 5, 63, 64, 200, 530, 700:
        plain = filler * length
        for place in {*range(0, length, 13), *range(max(length - 70, 0), length)}:
            text = plain[:place] + mark + plain[place + 1 :]
            start = min(place, length % 7)
            wrong += text.find(mark, start) != place or text.rfind(mark, start) != place
            wrong += text.rfind(mark, place + 1) != -1 or text.rfind(mark, 0, place) != -1
            wrong += text == plain or not text < plain or text != text[:-1] + text[-1]
    print(wrong, plain.rfind("\u0121"))
print(
    [("ab" * 40 + "a").count(needle) for needle in ("aba", "ab", "abababab", "ba", "aa")],
    ("a" * 99).replace("aa", "", 40),
)
print(
    ("é\t\\'\u0435\U0001f40d" * 13).encode("unicode_escape"), bytes(range(256)), ascii("\u0435\x00"), repr("\u0435\x00")
)
