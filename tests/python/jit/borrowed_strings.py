# A new string that is released while another value, which is the same string, is still in use.
def defaults(words, table):
    return {table.get(word, word.upper()): word.title() for word in words}


def chosen(words):
    kept = []
    for index, word in enumerate(words):
        first, second = word.upper(), word.title()
        either = first if index % 3 else second
        first = second = word.swapcase()
        kept.append(word.center(9) + either)
    return kept


def popped(words):
    kept = []
    for word in words:
        stack = [word.upper()]
        top = stack[-1]
        stack.pop().isupper()
        kept.append(word.title() + top)
    return kept


words = [f"word{number}" for number in range(600)]
for _ in range(3):
    found = defaults(words, {"word1": "one"})
    print(len(found), list(found.items())[-2:], chosen(words)[-3:], popped(words)[-2:])
