# input() waits for you, and the page stays live meanwhile.
import random


def play(secret: int) -> str:
    for attempt in range(1, 8):
        answer = input(f"Guess {attempt}: ")
        if not answer.strip().isdecimal():
            print("That is not a number.")
        elif int(answer) == secret:
            return f"Right, in {attempt}."
        else:
            print("Higher." if int(answer) < secret else "Lower.")
    return f"It was {secret}."


print("I am thinking of a number from 1 to 100.")
print(play(random.randint(1, 100)))
