"""Names stay the one copy of their text while others around them die."""

import random
import sys

generator = random.Random(2)
kept = {}
for _ in range(30000):
    number = generator.randrange(4000)
    name = sys.intern(f"name_{number}")
    if kept.setdefault(number, name) is not name:
        print("lost", name)
    if generator.random() < 0.5:
        del kept[number]
print(all(sys.intern(f"name_{number}") is name for number, name in kept.items()))
