"""Which held items the agent can spare, to eat or to build with."""

from collections import Counter
from collections.abc import Iterable, Mapping

from gitm.game.facts import GameFacts
from gitm.game.timing import FULL_FOOD
from gitm.world.body import Status

CRITICAL_HEALTH = 6  # at which even reserved food is eaten
ARMED = 4  # the damage of a weapon that it dares the night with


class Supplies:
    """Holds the items reserved for the goals, and counts those that were eaten, placed or tossed."""

    def __init__(self) -> None:
        self.reserved: Mapping[str, int] = {}
        self.spent: Counter[str] = Counter()
        self.is_stranded = False  # with no rock to dig, so that the stone for pickaxes is built with too

    def reserve(self, items: Mapping[str, int]) -> None:
        """Keep these items, in place of those reserved so far, from being tossed or built with."""
        self.reserved = items

    def note_stranded(self, is_stranded: bool) -> None:
        self.is_stranded = is_stranded

    def note_spent(self, item: str, count: int) -> None:
        self.spent[item] += count

    def spare_meal(self, facts: GameFacts, now: Status) -> str | None:
        return best_meal(facts, now, self.reserved if now.health > CRITICAL_HEALTH else {})


def spare(inventory: Mapping[str, int], reserved: Mapping[str, int], items: Iterable[str]) -> dict[str, int]:
    """Return how many of each of these items are held beyond what is reserved."""
    return {item: left for item in items if (left := inventory.get(item, 0) - reserved.get(item, 0)) > 0}


def is_armed(facts: GameFacts, items: Iterable[str]) -> bool:
    return any(facts.items[name].damage >= ARMED for name in items if name in facts.items)  # a goal may name a mob


def spare_food(facts: GameFacts, inventory: Mapping[str, int], reserved: Mapping[str, int]) -> dict[str, int]:
    return spare(inventory, reserved, (n for n in inventory if facts.items[n].food and not facts.items[n].poisons))


def best_meal(facts: GameFacts, now: Status, reserved: Mapping[str, int]) -> str | None:
    """Return the most filling spare food, preferring what does not sicken."""

    def worth(name: str) -> tuple[bool, float]:
        item = facts.items[name]
        return not item.sickens, min(item.food, FULL_FOOD - now.food) + item.saturation

    return max(spare_food(facts, now.inventory, reserved), key=worth, default=None)
