def among(letter, text):
    return letter in text, letter not in text


def shifts(value, count):
    return value << count, value >> count


def run():
    letters = among("b", "rb"), among("b", "r"), among("1", "x1"), among("\xe9", "caf\xe9"), among("B", "b")
    return letters, shifts(5, 3), shifts(-5, 64), shifts(5, 70)


print({run() for _ in range(300)})
