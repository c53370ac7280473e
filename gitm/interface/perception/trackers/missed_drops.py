"""The record of digs and kills that dropped nothing."""

from collections.abc import Collection

DropKey = tuple[bool, tuple[str, ...]]  # whether they come from mobs, and the items sought


class MissedDrops:
    """Counts misses in a row across actions, and keeps the items that were found never to drop."""

    def __init__(self) -> None:
        self._streaks: dict[DropKey, tuple[int, float]] = {}
        self._reasons: dict[tuple[bool, str], str] = {}

    def note_miss(self, key: DropKey, chance: float) -> tuple[int, float]:
        """Count a miss that had this chance. Return the length of the streak, and the chance of all of it."""
        misses, so_far = self._streaks.get(key, (0, 1.0))
        self._streaks[key] = misses + 1, so_far * chance
        return self._streaks[key]

    def note_drop(self, key: DropKey) -> None:
        self._streaks.pop(key, None)

    def give_up(self, key: DropKey, reason: str) -> None:
        self._reasons |= {(key[0], item): reason for item in key[1]}

    def why_never(self, items: Collection[str], mobs: bool | None = None) -> str | None:
        """Return the reason if one of these items was found not to drop: from mobs, from blocks, or from either."""
        found = (why for (by_mobs, item), why in self._reasons.items() if item in items and mobs in (None, by_mobs))
        return next(found, None)
