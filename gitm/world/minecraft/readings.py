"""Turns what the driver reports into the records of the Body protocol."""

from collections import Counter
from typing import Any

from gitm.game.dimensions.end import dragon_hitboxes
from gitm.game.experience import points_for
from gitm.game.facts import GameFacts
from gitm.game.hitboxes import Hitbox
from gitm.game.timing import SLOTS
from gitm.world.body import Creature, EyeFlight, Offer, Status

# Monsters that the facts have no row for, by the row that they are most like.
SIMILAR_MOBS = {
    "zombie": ("zombie_villager", "piglin_brute", "vindicator"),
    "skeleton": ("stray", "bogged", "parched", "pillager"),
    "hoglin": ("zoglin",),
    "witch": ("evoker",),
}
ROW_OF = {name: row for row, names in SIMILAR_MOBS.items() for name in names}


def read_status(facts: GameFacts, senses: Any, tick: int, earlier: Status | None) -> Status:
    """Build a Status. `earlier` is the last one of the previous connection, if the bot has joined again."""
    items = facts.items
    stacks = [stack for stack in senses["slots"] + senses["worn"] if stack[0] in items]
    inventory: Counter[str] = Counter()
    uses: Counter[str] = Counter()
    for name, count, damage, _ in stacks:
        inventory[name] += count
        uses[name] += max(1, items[name].durability - damage) if items[name].tool else 0
    chest: Counter[str] = Counter()
    for name, count in senses["chest"]:
        if name in items:
            chest[name] += count
    level, part = senses["experience"]  # the server's own total does not fall when levels are spent
    return Status(
        tick=tick,
        position=tuple(senses["position"]),
        health=senses["health"],
        air=senses["air"],
        deaths=(earlier.deaths if earlier else 0) + senses["deaths"],
        killed_by=earlier.killed_by if earlier and not senses["deaths"] else senses["killedBy"],
        inventory=dict(inventory),
        uses=dict(+uses),
        free_slots=max(0, SLOTS - len(senses["slots"])),  # a shield counts, also in the off hand
        held=senses["held"] if senses["held"] in items else None,
        food=senses["food"],
        time_of_day=senses["time"],
        difficulty=senses["difficulty"],
        experience=points_for(level) + round(part * (points_for(level + 1) - points_for(level))),
        worn=tuple(name for name, *_ in senses["worn"] if name in items),
        enchanted=tuple((name, tuple(enchantments)) for name, _, _, enchantments in stacks if enchantments),
        chest=dict(chest),
        boat=senses["boat"],
        offers=tuple(Offer(*offer) for offer in senses["offers"]),
        world_spawn=senses["spawn"] and tuple(senses["spawn"]),
        dimension=senses["dimension"],
        is_ailing=senses["isAiling"],
        boss_health=senses["bossHealth"],
    )


def read_creatures(facts: GameFacts, senses: Any) -> list[Creature]:
    return [
        Creature(number, row, tuple(at), *shows, **_shape(shape))
        for number, name, at, shape, *shows in senses["creatures"]
        if (row := name if name in facts.mobs else ROW_OF.get(name, name)) in facts.mobs
    ]


def _shape(shape: Any) -> dict[str, Any]:
    """Return the fields of a Creature that is no column of cells."""
    if not shape:
        return {}
    x, y, z = shape["at"]
    if "heading" not in shape:
        return {"hitboxes": (Hitbox(x, y, z, shape["radius"], shape["height"]),)}
    perched = shape["perched"]
    return {"hitboxes": dragon_hitboxes((x, y, z), shape["heading"], is_perched=perched), "perched": perched}


def read_eye_flight(senses: Any) -> EyeFlight | None:
    return EyeFlight(*map(tuple, points)) if (points := senses["eyeFlight"]) else None
