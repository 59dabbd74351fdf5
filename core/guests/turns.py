"""A queue in which owners take turns, so that one with many things never holds up one with few."""

import threading
from collections import deque
from collections.abc import Hashable
from typing import Generic, TypeVar

Item = TypeVar("Item")


class Turns(Generic[Item]):
    def __init__(self) -> None:
        self._lines: dict[Hashable, deque[Item]] = {}  # whoever is next comes first
        self._changed = threading.Condition()

    def put(self, owner: Hashable, item: Item) -> None:
        with self._changed:
            self._lines.setdefault(owner, deque()).append(item)
            self._changed.notify()

    def take(self, patience: float) -> Item | None:
        """The oldest item of the owner who has waited longest, or None if none comes in time."""
        with self._changed:
            if not self._changed.wait_for(lambda: self._lines, patience):
                return None
            owner = next(iter(self._lines))
            line = self._lines.pop(owner)
            item = line.popleft()
            if line:
                self._lines[owner] = line
            return item

    def withdraw(self, owner: Hashable) -> list[Item]:
        with self._changed:
            return list(self._lines.pop(owner, ()))

    def ahead_of(self, owner: Hashable) -> int:
        """How many others go first."""
        with self._changed:
            return list(self._lines).index(owner) if owner in self._lines else 0
