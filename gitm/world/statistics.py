"""A body's statistics, such as "kill cow". They count what the world has carried out, whatever the goal is."""

from collections import Counter, OrderedDict
from collections.abc import Callable, Collection, Mapping
from functools import cache
from typing import TypeVar

from gitm.game import digging, fixtures
from gitm.game.dimensions.portals import LIGHTER, NETHER_PORTAL
from gitm.game.facts import GameFacts
from gitm.game.item_use import use_mode
from gitm.game.palette import Palette, Position
from gitm.game.rows import ANY_BLOCK, Block, Dimension, Structure
from gitm.game.timing import ATTACK_REACH, DAY
from gitm.world import primitives as do
from gitm.world.body import Body, Creature, Status
from gitm.world.favours import Favours
from gitm.world.reach import at_arms_length

NEAR = 8  # blocks; beyond all reach
LIGHTING = 60  # ticks within which a server shows the portal that a fire has lit
REMEMBERED = 512  # cells that were dug, and as many that were filled, and mobs that were met

Key = TypeVar("Key")


class Statistics:
    """Counts the blocks mined, mobs killed, items crafted and used, and the like, from a body's primitives."""

    def __init__(self, body: Body, facts: GameFacts, palette: Palette) -> None:
        self._body, self._facts, self._palette = body, facts, palette
        self.counts: Mapping[str, int] = {}
        self._placed: OrderedDict[Position, str] = OrderedDict()
        self._dug: OrderedDict[Position, str] = OrderedDict()
        self._loose: Counter[str] = Counter()  # placed blocks that fall, and so may be anywhere
        self._met: OrderedDict[int, str] = OrderedDict()
        self._biome: str | None = None
        self._life: tuple[int, Dimension] | None = None  # the deaths so far, and where the body was last
        self._feet: Position = (0, 0, 0)
        self._held: str | None = None
        self._block = palette.blocks[0]
        self._foe: Creature | None = None
        self._fire: tuple[Position, Dimension, int] | None = None  # the last that was set, and until when it may light
        self.favours = Favours(body, palette, self._add)

    def standing(self, block: Callable[[Position], Block]) -> dict[Position, str]:
        """Return the item in each cell where the body placed a block that is still there."""
        placed = ((at, item, self._facts.placed(item)) for at, item in self._placed.items())
        return {at: item for at, item, kind in placed if kind and fixtures.plain(block(at).name) == kind.name}

    def begin(self, primitive: do.Primitive) -> None:
        """Note the block or mob that the primitive may remove."""
        self.favours.begin(primitive)
        if self._life is None:
            self.note_dimension(self._body.status())
        if isinstance(primitive, (do.Dig, do.Attack, do.Pillar)):
            now = self._body.status()
            self._feet, self._held = now.position, now.held
        if isinstance(primitive, do.Dig):
            self._body.blocks().fetch_around(self._feet, NEAR)
            self._block = self._block_at(primitive.at)
        elif isinstance(primitive, do.Attack):
            self._foe = next((mob for mob in self._body.creatures() if mob.id == primitive.mob), None)
        elif self._biome is None:
            self._biome = self._biome_now()

    def end(self, primitive: do.Primitive) -> None:
        """Count a primitive that succeeded."""
        now = self._body.status()
        if now.tick >= DAY and not now.deaths and (days := now.tick // DAY - self.counts.get("survive day", 0)):
            self._add("survive", "day", days)
        self.favours.end(primitive)
        self.note_dimension(now)
        match primitive:
            case do.Move():
                self._arrived(now.position)
            case do.Dig(at):
                self._broke(at)
            case do.Attack(mob):
                self._used(self._held, "dig")
                if self._foe and all(other.id != mob for other in self._body.creatures()):
                    self._add("kill", self._foe.name)
            case do.Place(item, at):
                self._filled(item, at)
            case do.Pillar(item):
                self._filled(item, self._feet)
            case do.Craft(recipe):
                self._add("craft", recipe.result, recipe.count)
            case do.Eat(item, is_counted=True):
                self._add("eat", item)
            case do.Equip(str(item), is_counted=True) | do.Wear(item, is_counted=True):
                self._add("equip", item)
                self._used(item, "wear" if isinstance(primitive, do.Wear) else "hold")
            case do.Equip(item):
                self._used(item, "hold")
            case do.Wear(item):
                self._used(item, "wear")
            case do.Use(item, at) if item == LIGHTER:
                self._used(item, "dig")
                self._fire = at, now.dimension, now.tick + LIGHTING
            case do.Use(item) | do.UseOnMob(item):
                self._used(item, "dig")
            case do.Shoot():
                self._used("bow", "shoot")
            case do.Enchant(_, item, offer) if offer is not None:
                self._add("enchant", item)
            case do.Sleep():
                self._add("sleep", "night")
            case do.Inspect(_, name, cells) if all(self._holds(at, *cell) for at, cell in cells.items()):
                self._add("construct", name)
        if self._fire:
            self._watch_fire(now, *self._fire)

    def note_dimension(self, now: Status) -> None:
        """Count a dimension as entered, unless a death led there."""
        if self._life and self._life[0] == now.deaths and self._life[1] != now.dimension:
            self._add("enter", now.dimension)
        self._life = now.deaths, now.dimension

    def note_structure(self, name: str | None) -> None:
        """Count a structure as entered, once. Only the embedded world can tell."""
        if name and f"enter {name}" not in self.counts:
            self._add("enter", name)

    def shot_dead(self, mob: str) -> None:
        """Count a kill by an arrow, which lands after its primitive has ended."""
        self._add("kill", mob)

    def _watch_fire(self, now: Status, at: Position, dimension: Dimension, until: int) -> None:
        """Count a portal as lit once it stands where the body has just set fire."""
        if now.dimension != dimension or now.tick > until:
            self._fire = None
        elif self._holds(at, (NETHER_PORTAL,), {}):
            self._fire = None
            self._add("light", NETHER_PORTAL)

    def _holds(self, at: Position, blocks: Collection[str], properties: Mapping[str, str]) -> bool:
        mirror, chunk = self._body.blocks(), (at[0] >> 4, at[2] >> 4)
        mirror.fetch(chunk)
        is_there = mirror.holds(chunk) and self._block_at(at).name in blocks
        return is_there and (not properties or properties.items() <= self._body.properties(at).items())

    def _add(self, verb: str, name: str, count: int = 1) -> None:
        key = f"{verb} {name}"
        self.counts = {**self.counts, key: self.counts.get(key, 0) + count}

    def _used(self, item: str | None, mode: str) -> None:
        if item and use_mode(self._facts, item) == mode:
            self._add("use", item)

    def _block_at(self, at: Position) -> Block:
        return self._palette.blocks[self._body.blocks()[at]]

    def _biome_now(self) -> str:
        return self._facts.biome_kind(self._body.biome()) or ""

    def _arrived(self, feet: Position) -> None:
        """Count a biome as found on walking into it, and a mob on walking up to it."""
        before, self._biome = self._biome, self._biome_now()
        if self._biome and self._biome != before:
            self._add("find", self._biome)
        x, _, z = feet
        for mob in self._body.creatures():
            if abs(mob.at[0] - x) <= ATTACK_REACH and abs(mob.at[2] - z) <= ATTACK_REACH and mob.id not in self._met:
                height = self._facts.mobs[mob.name].height
                self._body.blocks().fetch_around(feet, NEAR)
                if at_arms_length(self._body.blocks().cells, self._palette.flags, *feet, *mob.at, height):
                    _remember(self._met, mob.id, mob.name)
                    self._add("find", mob.name)

    def _broke(self, at: Position) -> None:
        """Count a block as mined, if the tool harvests it and the body did not place it."""
        placed = self._placed.pop(at, None)
        if self._loose[self._block.name]:
            self._loose[self._block.name] -= 1
        elif not placed:
            _remember(self._dug, at, self._block.name)
            if digging.can_harvest(self._block, self._facts.items.get(self._held or "")):
                self._add("mine", self._block.name)
        if self._block.hardness:
            self._used(self._held, "dig")

    def _filled(self, item: str, at: Position) -> None:
        self._used(item, "place")
        _remember(self._placed, at, item)
        if (block := self._facts.placed(item)) and "falls" in block.traits:
            self._loose[block.name] += 1
        x, y, z = at
        for name, shape in self._facts.builds.items():
            for cells in _placements(shape.layers, shape.comes_alive, item):
                for (dx, dy, dz), wanted in cells:
                    if not self._fits(shape, (x + dx, y + dy, z + dz), wanted):
                        break
                else:
                    self._add("build", name)
                    break

    def _fits(self, shape: Structure, at: Position, wanted: str) -> bool:
        if shape.sunken and at not in self._dug:
            return False
        if wanted == "air":
            return self._block_at(at).shape == "open"
        if at not in self._placed or wanted not in (ANY_BLOCK, self._placed[at]):
            return False
        return shape.comes_alive or self._block_at(at).shape == "solid"


def _remember(names: OrderedDict[Key, str], key: Key, name: str) -> None:
    names[key] = name
    if len(names) > REMEMBERED:
        names.popitem(last=False)


@cache
def _placements(layers: tuple[tuple[str, ...], ...], comes_alive: bool, item: str) -> list[list[tuple[Position, str]]]:
    """Return each placement of a shape that includes a block, as offsets from it. A golem's head must come last."""
    cells = [(along, up, name) for up, row in enumerate(layers) for along, name in enumerate(row) if name]
    return [
        [(((a - along) * dx, u - up, (a - along) * dz), wanted) for a, u, wanted in cells]
        for along, up, name in (cells[-1:] if comes_alive else cells)
        if name in (ANY_BLOCK, item)
        for dx, dz in ((1, 0), (0, 1))[: 1 + (len(layers[0]) > 1)]
    ]
