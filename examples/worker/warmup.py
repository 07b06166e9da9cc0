"""What gets hot here is shipped compiled. Nothing that it changes is kept."""

from app import handle

for number in range(50):
    handle(" ".join(f"word{each * number} and" for each in range(200)))
