# The line that fails is marked in the editor.


def average(scores: list[int]) -> float:
    return sum(scores) / len(scores)


classes: dict[str, list[int]] = {
    "algebra": [71, 88, 93],
    "alchemy": [],
}
for name, scores in classes.items():
    print(name, average(scores))
