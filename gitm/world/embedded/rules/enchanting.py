"""What an enchanting table offers. The offers stay the same until one is taken."""

import random
from collections.abc import Mapping

from gitm.game.facts import GameFacts
from gitm.game.palette import Position, shifted
from gitm.game.rows import Enchantment, Item
from gitm.world.body import Offer
from gitm.world.mechanics.legality import BlockAt

MAX_SHELVES = 15
Enchantments = dict[str, int]  # with their levels


def shelves_around(block: BlockAt, table: Position) -> int:
    ring = [(dx, dy, dz) for dx in range(-2, 3) for dy in (0, 1) for dz in range(-2, 3) if 2 in (abs(dx), abs(dz))]
    return sum(
        block(shifted(table, dx, dy, dz)).name == "bookshelf"
        and "replaceable" in block(shifted(table, int(dx / 2), dy, int(dz / 2))).traits
        for dx, dy, dz in ring
    )


def offers(facts: GameFacts, item: Item, bookshelves: int, seed: str) -> list[tuple[Offer, Enchantments]]:
    rng, bookshelves, found = random.Random(seed), min(bookshelves, MAX_SHELVES), []
    for slot in range(3):
        base = rng.randint(1, 8) + bookshelves // 2 + rng.randint(0, bookshelves)
        level = (max(base // 3, 1), base * 2 // 3 + 1, max(base, 2 * bookshelves))[slot]
        own = random.Random(f"{seed} {slot}")
        given = _choose(facts.enchantments, item, level, own) if level > slot else {}
        found.append((Offer(level, own.choice(list(given))) if given else Offer(0), given))
    return found


def _choose(known: Mapping[str, Enchantment], item: Item, level: int, rng: random.Random) -> Enchantments:
    power = level + 1 + sum(rng.randint(0, item.enchantability // 4) for _ in range(2))
    power = max(1, round(power * (1 + 0.15 * (rng.random() + rng.random() - 1))))
    possible = {
        name: rank + 1
        for name, row in known.items()
        for rank in range(row.levels)
        if (item.name == "book" or item.name in row.on) and 0 <= power - row.first - rank * row.step <= row.span
    }
    given: Enchantments = {}
    while possible:
        name = rng.choices(list(possible), [known[name].weight for name in possible])[0]
        given[name] = possible.pop(name)
        possible = {
            n: rank for n, rank in possible.items() if not known[n].rival or known[n].rival != known[name].rival
        }
        if rng.randrange(50) > power:
            break
        power //= 2
    if item.name == "book" and len(given) > 1:
        del given[rng.choice(list(given))]
    return given
