"""Replays requests against caches with different policies, built on a doubly linked list."""


class Link:
    __slots__ = ("following", "hits", "key", "previous")

    def __init__(self, key: str) -> None:
        self.key = key
        self.hits = 0
        self.previous = self.following = self

    def unlink(self) -> None:
        self.previous.following = self.following
        self.following.previous = self.previous

    def insert_after(self, other: "Link") -> None:
        self.previous, self.following = other, other.following
        other.following.previous = self
        other.following = self


class Queue:
    def __init__(self, capacity: int) -> None:
        self.capacity = capacity
        self.links: dict[str, Link] = {}
        self.head = Link("")
        self.misses = 0

    def touch(self, link: Link) -> None:
        link.hits += 1

    def victim(self) -> Link:
        return self.head.previous

    def request(self, key: str) -> None:
        link = self.links.get(key)
        if link is not None:
            self.touch(link)
            return
        self.misses += 1
        if len(self.links) >= self.capacity:
            victim = self.victim()
            victim.unlink()
            del self.links[victim.key]
        self.links[key] = link = Link(key)
        link.insert_after(self.head)


class Recent(Queue):
    def touch(self, link: Link) -> None:
        link.unlink()
        link.insert_after(self.head)


class SecondChance(Queue):
    def victim(self) -> Link:
        while (link := super().victim()).hits:
            link.hits = 0
            link.unlink()
            link.insert_after(self.head)
        return link


def main() -> str:
    pages = [f"/page/{number}" for number in range(3000)]
    caches = [policy(400) for policy in (Queue, Recent, SecondChance)]
    state = 11
    for _ in range(200000):
        state = state * 75 % 65537
        page = pages[state % 3000 * (state % 97) // 97]
        for cache in caches:
            cache.request(page)
    return f"misses {[cache.misses for cache in caches]}"
