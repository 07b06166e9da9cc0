# Loops whose jumps back are not where one would first look, and slots that can be empty.
def inner_exit(table):
    seen = 0
    for outer in range(60):
        count = 0
        while count < 2:
            count += 1
            for value in table.values():
                if value == outer:
                    break
            else:
                seen += 1
    return seen


class One:
    __slots__ = ("value",)


def read(objects):
    found = []
    for each in objects:
        try:
            found.append(each.value)
        except AttributeError:
            found.append(None)
    return found


print(inner_exit({"a": 3, "b": 40}))
objects = [One() for _ in range(80)]
for each in objects[:70]:
    each.value = 1
print(read(objects)[68:72])


# A loop with no slots beyond its frame's, whose callee changes under it.
def answer():
    return 1


def rebind(step):
    global answer
    if step == 150:
        answer = lambda: 1000


def changing(steps):
    total = 0
    while steps:
        steps -= 1
        list(map(rebind, [steps]))
        total += answer.__code__.co_argcount + (answer.__name__ == "answer")
    return total


print(changing(300))
