"""Plays reversi against itself on 64-bit boards, with a shallow search."""

FULL = (1 << 64) - 1
NOT_LEFT, NOT_RIGHT = 0xFEFEFEFEFEFEFEFE, 0x7F7F7F7F7F7F7F7F
CORNERS = 0x8100000000000081
DIRECTIONS = [
    (1, NOT_LEFT),
    (-1, NOT_RIGHT),
    (8, FULL),
    (-8, FULL),
    (9, NOT_LEFT),
    (-9, NOT_RIGHT),
    (7, NOT_RIGHT),
    (-7, NOT_LEFT),
]


def shift(board: int, step: int, mask: int) -> int:
    return (board << step if step > 0 else board >> -step) & mask


def moves(own: int, other: int) -> int:
    found = 0
    for step, mask in DIRECTIONS:
        run = shift(own, step, mask) & other
        while run:
            run = shift(run, step, mask)
            found |= run
            run &= other
    return found & ~(own | other)


def play(own: int, other: int, square: int) -> tuple[int, int]:
    flipped = 0
    for step, mask in DIRECTIONS:
        run, cursor = 0, shift(square, step, mask)
        while cursor & other:
            run |= cursor
            cursor = shift(cursor, step, mask)
        if cursor & own:
            flipped |= run
    return other ^ flipped, own | flipped | square


def search(own: int, other: int, depth: int) -> tuple[int, int]:
    options = moves(own, other)
    if not depth or not options:
        return options.bit_count() + 9 * ((own & CORNERS).bit_count() - (other & CORNERS).bit_count()), 0
    best, choice = -1000, 0
    while options:
        square = options & -options
        options ^= square
        score = -search(*play(own, other, square), depth - 1)[0]
        if score > best:
            best, choice = score, square
    return best, choice


def main() -> str:
    results = []
    for depths in ((2, 1), (1, 2), (2, 2)):
        own, other = 0x0000000810000000, 0x0000001008000000
        for turn in range(64):
            _, square = search(own, other, depths[turn % 2])
            own, other = play(own, other, square) if square else (other, own)
        results.append((own.bit_count(), other.bit_count()))
    return f"{results}"
