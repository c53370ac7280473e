"""Counts what was not a model's own good work."""

from collections import Counter


class Tally:
    """A model's unusable replies, and each time that the game's facts helped it."""

    def __init__(self) -> None:
        self.invalid_replies = 0
        self.assists: Counter[str] = Counter()  # by the kind of help
        self._given: set[tuple[str, str]] = set()

    def assist_once(self, kind: str, subject: str = "") -> None:
        """Count help that is given anew whenever the goal tree is remade, only the first time."""
        if (kind, subject) not in self._given:
            self._given.add((kind, subject))
            self.assists[kind] += 1
