"""Seeded patterns, run on subjects of each width. A line sums up a pattern's results."""

import re

state = 7


def below(bound):
    global state
    state = (state * 6364136223846793005 + 1442695040888963407) % 2**64
    return (state >> 33) % bound


def pick(options):
    return options[below(len(options))]


ATOMS = ["a", "b", "c", "ab", ".", "[ab]", "[^a]", r"\w", r"\W", r"\s", "é", "[λ😀]", "(?i:A)"]
ANCHORS = ["^", "$", r"\b", r"\B", "(?<=a)", "(?<!b)", "(?m:^)", ""]
COUNTS = ["*", "+", "?", "{2}", "{1,2}", "{0,3}", "{2,}"]


def make_piece(depth):
    kind = below(10 if depth else 6)
    if kind == 5:
        return pick(ANCHORS)
    if kind == 9:
        return pick(["(?=", "(?!", "(?>"]) + make_choice(depth - 1) + ")"
    atom = pick(ATOMS) if kind < 5 else pick(["(", "(?:"]) + make_choice(depth - 1) + ")"
    return atom + pick(COUNTS) + pick(["", "", "?"]) if below(2) else atom


def make_choice(depth):
    return "|".join("".join(make_piece(depth) for _ in range(1 + below(3))) for _ in range(1 + below(5) // 3))


def make_subject():
    letters = pick(["ab", "abc ", "aab\né", "abλ ", "ab😀"])
    return "".join(pick(letters) for _ in range(below(9)))


def summarize(pattern):
    results = []
    for _ in range(6):
        subject = make_subject()
        results += [(match.regs, match.lastindex) for match in pattern.finditer(subject)]
        results.append(bool(pattern.fullmatch(subject)))
    return int.from_bytes(repr(results).encode()) % 1_000_003


for _ in range(120):
    source = make_choice(2)
    print(source, summarize(re.compile(source)))
