"""MineCollab's cooking field: ripe plots, herds and a house, laid out anew for each seed."""

import itertools
import random
from collections.abc import Mapping

from gitm.game.facts import GameFacts
from gitm.game.palette import Column, Position
from gitm.game.rows import OVERWORLD
from gitm.interface.perception.work_area import WorkArea
from gitm.records.errors import InputError
from gitm.records.teams import GROUND
from gitm.tasks.arena import ArenaLayout
from gitm.world.embedded.levels.furnace import Furnace
from gitm.world.embedded.levels.inventory import Slot
from gitm.world.embedded.levels.level import CHEST_SLOTS
from gitm.world.embedded.world import EmbeddedWorld
from gitm.world.mechanics.legality import FURNACES

Patch = dict[Column, tuple[str, ...]]  # the blocks of each column, from the ground up

PLOTS = ("wheat", "beetroots", "potatoes", "carrots", "red_mushroom", "brown_mushroom", "sugar_cane", "pumpkin")
HERDS = ("chicken", "cow", "llama", "mooshroom", "pig", "rabbit", "sheep")
STATIONS = ("crafting_table", "furnace", "smoker")
RADIUS, FEET = 25, GROUND + 1  # it is a square around the origin
HERD, COAL = 8, 64
CLEARING = 2  # blocks from the origin, where the agents start
APART = 2  # free blocks between two patches
HOUSE, WALL, WINDOW = 11, "stone_bricks", "glass_pane"


def lay_out_field(world: EmbeddedWorld, seed: int, chest: Mapping[str, int], agents: int) -> ArenaLayout:
    """Put the plots, the herds and the house at seeded places in a flat world."""
    facts, palette = world.facts, world.palette
    rng = random.Random(f"field {seed}")
    furniture = (*STATIONS, *(["chest"] if any(chest.values()) else []))
    columns = _scatter([_house(furniture), *_plots(facts)], rng)
    house = {}
    for (x, z), pile in columns.items():
        for y, name in enumerate(pile, FEET - 1):
            world.level(OVERWORLD).blocks[x, y, z] = palette.ids[name]
            if name in furniture:
                house[name] = x, y, z
    _stock(world, house, chest)
    grass = [(x, FEET, z) for x, z in _square(RADIUS) if (x, z) not in columns]
    for name in HERDS:
        for at in rng.sample(grass, HERD):
            world.level(OVERWORLD).mobs.summon(name, at)
    clearing = rng.sample(_square(CLEARING), k=len(_square(CLEARING)))
    spawns = [(x, FEET, z) for x, z in itertools.islice(itertools.cycle(clearing), agents)]
    return ArenaLayout(spawns, WorkArea((0, FEET, 0), RADIUS, house, (*PLOTS, "farmland")))


def _plots(facts: GameFacts) -> list[Patch]:
    def rows(length: int, *piles: tuple[str, ...]) -> Patch:
        return {(x, z): pile for x, pile in enumerate(piles) for z in range(length)}

    cane = "grass_block", "sugar_cane"
    return [
        *(rows(6, *[("farmland", crop.block)] * 6) for crop in facts.crops),
        rows(5, *[("mycelium", "red_mushroom"), ("mycelium", "brown_mushroom")] * 2),
        rows(6, cane, ("water",), cane),
        rows(10, ("grass_block", "pumpkin")),
    ]


def _house(furniture: tuple[str, ...]) -> Patch:
    """Return the house: a doorway in one wall, a window in each other, and the furniture along the back."""
    last, middle = HOUSE - 1, HOUSE // 2

    def inside(x: int, z: int) -> tuple[str, ...]:
        if (x, z) == (middle, 0):
            return "air", "air", WALL
        if x in (0, last) or z in (0, last):
            return WALL, WINDOW if middle in (x, z) else WALL, WALL
        return dict(zip(range(2, last, 2), furniture, strict=False)).get(x * (z == last - 1), "air"), "air", "air"

    return {(x, z): (WALL, *inside(x, z), WALL) for x in range(HOUSE) for z in range(HOUSE)}


def _scatter(patches: list[Patch], rng: random.Random) -> Patch:
    """Turn each patch at random, and set it down where it is clear of the others."""
    columns: Patch = {}
    taken = set(_square(CLEARING + APART))
    for patch in patches:
        for _ in range(rng.randrange(4)):
            patch = {(-z, x): pile for (x, z), pile in patch.items()}
        for dx, dz in rng.sample(_square(RADIUS), k=len(_square(RADIUS))):
            moved = {(x + dx, z + dz): pile for (x, z), pile in patch.items()}
            if taken.isdisjoint(moved) and all(max(abs(x), abs(z)) <= RADIUS for x, z in moved):
                columns |= moved
                taken.update((x + i, z + k) for x, z in moved for i, k in _square(APART))
                break
    return columns


def _stock(world: EmbeddedWorld, house: Mapping[str, Position], chest: Mapping[str, int]) -> None:
    for name in (name for name in house if name in FURNACES):
        world.level(OVERWORLD).furnaces[house[name]] = furnace = Furnace(world.facts, smokes=name == "smoker")
        furnace.put("fuel", "coal", COAL)
    if "chest" in house:
        held = world.level(OVERWORLD).chest_at(house["chest"])
        for item, count in chest.items():
            held.add(rest := Slot.new(world.facts, item, count))
            if rest.count:
                raise InputError(f"The field's chest has {CHEST_SLOTS} slots, too few for the {item}. Ask for less.")


def _square(radius: int) -> list[Column]:
    return list(itertools.product(range(-radius, radius + 1), range(-radius, radius + 1)))
