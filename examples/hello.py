import sys
from collections import Counter
from dataclasses import dataclass


@dataclass
class Greeting:
    name: str

    def __str__(self) -> str:
        return f"Hello from {self.name} {sys.version_info.major}.{sys.version_info.minor}!"


print(Greeting("Python"))
print("Commonest letters in 'mississippi':", Counter("mississippi").most_common(2))
