"""Breaks paragraphs into lines with the least raggedness, and justifies them."""

VOWELS = frozenset("aeiou")


class Word:
    def __init__(self, text: str) -> None:
        self.text = text

    @property
    def width(self) -> int:
        return len(self.text)

    def syllables(self) -> int:
        count, was_vowel = 0, False
        for letter in self.text:
            is_vowel = letter in VOWELS
            if is_vowel and not was_vowel:
                count += 1
            was_vowel = is_vowel
        return count or 1


def break_lines(words: list[Word], width: int) -> list[list[Word]]:
    costs = [0] * (len(words) + 1)
    ends = list(range(1, len(words) + 1))
    for start in reversed(range(len(words))):
        used, best = -1, None
        for end in range(start, len(words)):
            used += words[end].width + 1
            if used > width:
                break
            cost = (width - used) ** 2 + costs[end + 1]
            if best is None or cost < best:
                best, ends[start] = cost, end + 1
        costs[start] = best or 0
    lines, start = [], 0
    while start < len(words):
        lines.append(words[start : ends[start]])
        start = ends[start]
    return lines


def justify(line: list[Word], width: int) -> str:
    gap, extra = divmod(width - sum(word.width for word in line), max(len(line) - 1, 1))
    text = ""
    for index, word in enumerate(line):
        text += word.text + " " * (gap + (index < extra))
    return text.rstrip()


def main() -> str:
    parts = ["a", "the", "con", "tra", "pli", "ous", "ment", "re", "ation", "ex"]
    words = [Word("".join(parts[n * k * k % 10] for k in range(1, 2 + n % 3))) for n in range(4000)]
    size = sum(len(justify(line, width)) for width in range(40, 100, 2) for line in break_lines(words, width))
    return f"{size} characters, {sum(word.syllables() for word in words)} syllables"
