"""Parses mail headers, threads the messages and sorts them into folders by rules."""

from collections.abc import Callable
from enum import Enum, auto

PEOPLE = "ann bob cleo dev eli fay gus".split()
TOPICS = ["Budget review", "Lunch on Friday", "Build is broken", "Invoice overdue", "Holiday plans"]


class Folder(Enum):
    INBOX = auto()
    WORK = auto()
    MONEY = auto()
    LISTS = auto()


class Message:
    def __init__(self, raw: str) -> None:
        head, _, self.body = raw.partition("\n\n")
        self.headers: dict[str, str] = {}
        name = ""
        for line in head.splitlines():
            if line[0].isspace():
                self.headers[name] += " " + line.strip()
            else:
                name, value = line.split(":", 1)
                name = name.lower()
                self.headers[name] = value.strip()
        self.replies: list[Message] = []

    @property
    def subject(self) -> str:
        subject = self.headers["subject"]
        while subject[:4].lower() == "re: ":
            subject = subject[4:]
        return subject

    @property
    def recipients(self) -> list[str]:
        return [address.strip() for address in self.headers.get("to", "").split(",")]

    def size(self) -> int:
        return 1 + sum(reply.size() for reply in self.replies)


RULES: list[tuple[Callable[[Message], bool], Folder]] = [
    (lambda message: len(message.recipients) > 3, Folder.LISTS),
    (lambda message: any(word in message.subject for word in ("Budget", "Invoice")), Folder.MONEY),
    (lambda message: message.headers["from"].endswith("@work.example"), Folder.WORK),
]


def compose(number: int) -> str:
    recipients = ",\n  ".join(f"{PEOPLE[(number + each) % 7]}@home.example" for each in range(1 + number % 5))
    return (
        f"Id: <{number}>\nFrom: {PEOPLE[number % 7]}@{'work' if number % 3 else 'home'}.example\nTo: {recipients}\n"
        f"Parent: <{number * 2 // 3}>\nSubject: {'Re: ' * (number % 3)}{TOPICS[number // 7 % 5]}\n\nSee you soon."
    )


def main() -> str:
    known: dict[str, Message] = {}
    counts = dict.fromkeys(Folder, 0)
    for number in range(30_000):
        message = Message(compose(number))
        if parent := known.get(message.headers["parent"]):
            parent.replies.append(message)
        known[message.headers["id"]] = message
        counts[next((folder for matches, folder in RULES if matches(message)), Folder.INBOX)] += 1
    return f"{[(folder.name, count) for folder, count in counts.items()]} {known['<0>'].size()}"
