# Searches agree with the obvious way, also where long needles nearly match everywhere.
seed = 1


def below(limit):
    global seed
    seed = (seed * 1103515245 + 12345) % 2**31
    return (seed >> 8) % limit


def mutated(text, letters, changes):
    for _ in range(changes):
        at = below(len(text))
        text = text[:at] + letters[below(len(letters))] + text[at + 1 :]
    return text


found = 0
for letters in ["ab", "a\u0161", "a\U00010061b"] * 150:
    unit = "".join(letters[below(2)] for _ in range(1 + below(3)))
    needle = mutated((unit * 90)[: 1 + below(90)], letters, below(3))
    pieces = [mutated(unit * (1 + below(150)), letters, below(3)) for _ in range(3)]
    text = (needle if below(2) else needle[1:]).join(pieces)
    places = [at for at in range(len(text)) if text[at : at + len(needle)] == needle] or [-1]
    assert (text.find(needle), text.rfind(needle)) == (places[0], places[-1]), (text, needle)
    assert needle.join(text.split(needle)) == needle.join(text.rsplit(needle)) == text
    assert text.count(needle) == len(text.split(needle)) - 1
    found += places[0] >= 0
print(found)

needle = "a" * 5000 + "b" + "a" * 5000
text = "a" * 200_000
print(text.find(needle), (text + needle).find(needle), (needle + text).rfind(needle), needle in text)
