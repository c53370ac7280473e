"""What follows when a block changes."""

from collections.abc import Iterable

from gitm.game import block_states, digging, fixtures
from gitm.game.block_states import Properties
from gitm.game.dimensions.portals import NETHER_PORTAL
from gitm.game.palette import FACES, MIN_Y, WATER, Position, shifted
from gitm.game.rows import END, Block, Dimension, Drop, Item, MobType
from gitm.game.timing import fall_ticks
from gitm.world.embedded.levels import explosions
from gitm.world.embedded.levels.fluids import Fluids
from gitm.world.embedded.levels.furnace import Furnace
from gitm.world.embedded.levels.grid import BlockGrid
from gitm.world.embedded.levels.growth import Growth
from gitm.world.embedded.levels.inventory import Inventory, Slot
from gitm.world.embedded.levels.item_entities import ItemEntities
from gitm.world.embedded.levels.light import Light, is_open_above
from gitm.world.embedded.levels.loot import draw_loot
from gitm.world.embedded.levels.nether_portals import NetherPortals
from gitm.world.embedded.levels.world_state import WorldState
from gitm.world.embedded.terrain.blocks import Terrain

FALL_DELAY = 2
CHEST_SLOTS = 27
BURNS_FOR = 200, 640  # ticks; about the game's, with nothing to feed on
BURNS_FOREVER = ("netherrack", "magma_block", "soul_sand", "soul_soil")


class EmbeddedLevel(BlockGrid):
    """A grid whose blocks fall, flow, grow, shine, burn, blow up and drop items."""

    def __init__(self, world: WorldState, dimension: Dimension, terrain: Terrain) -> None:
        super().__init__(world, dimension, terrain)
        self.rng = self.random("drops")
        self.furnaces: dict[Position, Furnace] = {}
        self.chests: dict[Position, Inventory] = {}
        self.item_entities = ItemEntities(self)
        self.fluids = Fluids(self)
        self.light = Light(self)
        self.growth = Growth(self, self.light)
        self.portals = NetherPortals(self)

    def is_under_sky(self, at: Position, shade: int = 0) -> bool:
        """Return whether a cell has no roof. Water counts as one, and trees only if given as `shade`."""
        if not self.type.has_sky:
            return False
        x, y, z = at
        column = self.blocks.chunk((x >> 4, z >> 4))[x & 15, z & 15]
        return is_open_above(column, self.palette.flags, max(0, y - MIN_Y), WATER | shade)

    def set_block(self, at: Position, name: str, properties: Properties | None = None) -> None:
        if (old := self.block(at).name).endswith("chest"):
            self.chest_at(at)  # its loot spills
            if other := self.other_part(at):
                self.chest_at(other)
                self.change_properties(other, type="single")
        super().set_block(at, name, properties)
        furnace, chest = self.furnaces.pop(at, None), self.chests.pop(at, None)
        for slot in furnace.empty(self.world.tick) if furnace else chest.take_all() if chest else ():
            self.item_entities.drop(slot, at)
        self.light.block_changed(at)
        self.growth.block_changed(at)
        self.portals.block_changed(at, old, name)
        above = shifted(at, 0, 1, 0)
        for position in (at, above):
            if "falls" in self.block(position).traits:
                self._loosen(position)
        self.fluids.disturb(at)
        self.item_entities.settle(above)
        for body in self.players:
            body.block_changed(at, self.blocks[at])
        if not self.is_solid(at) and not self.block(at).swings:
            self._break_attached(at)

    def place_block(self, at: Position, name: str, properties: Properties) -> None:
        """Set a block as a player does, in all its cells. A chest that is given a `facing` joins one beside it."""
        for cell, state in block_states.cells_of(name, at, properties).items():
            self.set_block(cell, name, state)
        if name in ("chest", "trapped_chest") and "facing" in properties:
            facing = properties["facing"]
            for own, others, turn in (("left", "right", 1), ("right", "left", -1)):
                beside = block_states.ahead(at, block_states.turned(facing, turn))
                if self.block(beside).name == name and self.properties(beside) == self.properties(at):
                    self.change_properties(at, type=own)
                    self.change_properties(beside, type=others)
                    break

    def chest_at(self, at: Position) -> Inventory:
        """Return a chest's slots. Those of a structure are filled when they are first asked for."""
        if at not in self.chests:
            self.chests[at] = chest = Inventory(self.facts, CHEST_SLOTS)
            if self.blocks.is_original(at) and (table := self.structures.loot_at(at)):
                for slot in draw_loot(self.facts, table, self.random(f"loot {at}")):
                    chest.add(slot)
        return self.chests[at]

    def other_part(self, at: Position) -> Position | None:
        """Return the other cell of a door, a bed or a double chest, if that is there."""
        name = self.block(at).name
        other = block_states.other_part(name, at, self.properties(at))
        return other if other and self.block(other).name == name else None

    def break_block(self, at: Position, tool: Item | None, *, silk: bool = False) -> None:
        block = self.block(at)
        properties = self.properties(at)
        other = self.other_part(at) if properties and not block.name.endswith("chest") else None
        is_double = properties.get("type") == "double"
        for part in sorted((at, other) if other else (at,), reverse=True):  # a door's upper half first
            self.set_block(part, "air")
        for _ in range(1 + is_double):
            self.scatter(digging.drops(block, tool, silk=silk and block.name in self.facts.items), at)

    def set_fire(self, at: Position) -> None:
        """Light the portal frame around an empty cell, or else a fire on the ground in it."""

        def go_out() -> None:
            if self.block(at).name == "fire":
                self.set_block(at, "air")

        below = self.block(shifted(at, 0, -1, 0))
        if not self.block(at).name.endswith("air") or (self.dimension != END and self.portals.light(at)):
            return
        if below.shape == "solid":
            self.set_block(at, "fire")
            self.item_entities.settle(at)  # which burns what lies there
            if below.name not in BURNS_FOREVER:
                self.world.after(self.rng.randint(*BURNS_FOR), go_out)

    def explode(self, centre: Position, power: float, cause: str, *, fire: bool = False) -> None:
        """Set off a blast in an open cell. A death is put down to `cause`, such as a mob's name."""
        self._blast_creatures(centre, power, cause)
        cells = explosions.blown_cells(self, centre, power, self.rng.getrandbits(32))
        for at in cells:
            if (block := self.block(at)).hardness is not None or block.name == NETHER_PORTAL:
                self.set_block(at, "air")
                self.scatter(block.drops if self.rng.random() < 1 / power else (), at)
        for at in cells if fire else ():
            if self.rng.random() < 1 / 3 and self.is_solid(shifted(at, 0, -1, 0)):
                self.set_fire(at)

    def _blast_creatures(self, centre: Position, power: float, cause: str) -> None:
        by = MobType.model_construct(name=cause, behaviour="explode")
        for body in list(self.bodies):
            if share := explosions.impact(self, centre, power, body.position, body):
                body.attacked(explosions.damage(power, share), by, centre, round(explosions.THROW * share))

    def scatter(self, drops: Iterable[Drop], at: Position) -> None:
        """Roll for each drop and spawn its items. Experience goes straight to the nearest body."""
        for drop in drops:
            if self.rng.random() < drop.chance:
                count = self.rng.randint(drop.least, drop.most)
                if self.facts.items[drop.item].token:
                    if self.bodies:
                        self.nearest_body(at).experience += count
                else:
                    self.item_entities.drop(Slot.new(self.facts, drop.item, count), at)
                if drop.alone:
                    break

    def _break_attached(self, at: Position) -> None:
        """Break what stood on the block that was there, or hung on it."""
        x, y, z = at
        for dx, dy, dz in FACES:
            block, back = self.block(beside := (x + dx, y + dy, z + dz)), (-dx, -dy, -dz)
            if beside in self._properties and (holder := fixtures.holder(block.name, self._properties[beside])):
                loose = holder == back
            elif ways := fixtures.holders(block.name):
                loose = back in ways and not fixtures.is_held(self.block, block.name, beside)
            else:
                loose = dy > 0 and ((block.shape == "open" and block.hardness == 0) or block.name == "snow")
            if loose:
                self.break_block(beside, None)

    def _loosen(self, at: Position) -> None:
        def fall() -> None:
            block = self.block(at)
            if "falls" in block.traits and (rest := self.floor_under(at, through_liquid=True)) != at:
                self.set_block(at, "air")
                self.world.after(fall_ticks(at[1] - rest[1]), lambda: land(block, rest))

        def land(block: Block, rest: Position) -> None:
            while self.is_solid(rest):
                rest = shifted(rest, 0, 1, 0)
            if "replaceable" in self.block(rest).traits:
                self.set_block(rest, block.name)
            else:
                self.item_entities.drop(Slot.new(self.facts, block.name, 1), rest)

        self.world.after(FALL_DELAY, fall)
