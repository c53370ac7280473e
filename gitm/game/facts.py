"""Everything known about one version of the game, as one value."""

from collections import defaultdict
from collections.abc import Iterable
from fnmatch import fnmatchcase
from functools import cached_property
from typing import Literal

from pydantic import BaseModel, ConfigDict

Shape = Literal["open", "solid", "water", "lava"]
Trait = Literal["built", "clear", "falls", "hurts", "opens", "replaceable", "sheared", "silken", "tree"]

EXPERIENCE, SILK_TOUCH = "experience", "silk_touch"
SILK_CARRIER = "golden_shovel"  # gold takes enchantments best, and a shovel takes the least of it
RARER = 8  # a mob that takes so many times the search of another is not hunted for the same drop


class Fact(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")


class Item(Fact):
    name: str
    title: str
    stack: int = 64
    durability: int = 0
    tool: str | None = None  # pickaxe, axe, shovel, hoe, sword or shears
    speed: float = 1  # on the blocks that this kind of tool suits
    burn_ticks: int = 0
    food: float = 0
    saturation: float = 0
    sickens: float = 0  # the exhaustion that eating it brings on
    poisons: bool = False
    leaves: str | None = None  # what stays when this is used up as an ingredient, eaten or poured out
    damage: float = 1
    swing: int = 5  # ticks from one full blow to the next
    armour: int = 0
    toughness: int = 0
    enchantability: int = 0
    token: bool = False  # it takes no slot: experience, or an enchantment on something held

    @property
    def worn_as(self) -> str | None:
        return self.name.rpartition("_")[2] if self.armour else None


class Drop(Fact):
    item: str
    least: int = 1
    most: int = 1
    chance: float = 1
    alone: bool = False  # when it drops, the later drops do not
    by_player: bool = False  # only from a mob that a player killed

    @property
    def mean(self) -> float:
        return self.chance * (self.least + self.most) / 2


class Block(Fact):
    name: str
    hardness: float | None = None  # None cannot be broken
    shape: Shape = "solid"
    tool: str | None = None  # the kind of tool that digs it at the tool's own speed
    blades: dict[str, float] = {}  # the speed of shears and swords on it
    harvest: tuple[str, ...] = ()  # it drops only for these tools; empty means for anything
    drops: tuple[Drop, ...] = ()
    traits: tuple[Trait, ...] = ()
    light: int = 0


class Ingredient(Fact):
    name: str  # an item, or a label for several
    options: tuple[str, ...]
    count: int = 1


class Recipe(Fact):
    result: str
    count: int = 1
    ingredients: tuple[Ingredient, ...]
    shape: tuple[str, ...] = ()  # rows of indices into the ingredients; empty when shapeless
    station: Literal["crafting_table", "furnace", "smithing_table"] | None = None


class Source(Fact):
    """Where blocks or a mob are in a natural Overworld, and about how much searching they take."""

    blocks: tuple[str, ...] = ()
    where: str
    underground: bool = False
    y: int | None = None  # the best height to search at
    band: tuple[int, int] | None = None  # the heights at which a search is worth while
    search: int = 0  # blocks walked, or tunnelled, for one find
    vein: int = 1  # blocks in one find
    biomes: tuple[str, ...] = ()  # it is found nowhere else, and the search starts there
    trek: int = 0  # blocks walked before the search can start, as to a village
    night: bool = False  # on the surface, it is found only then


class Spawn(Fact):
    """One way for a mob to appear. Of those that suit a place, its first counts."""

    biomes: tuple[str, ...] = ()  # none means all; `pasture` is those where farm animals live
    weight: int = 1
    pack: tuple[int, int] = (1, 1)
    below: int | None = None
    outdoors: bool = False
    moonlit: bool = False  # the fuller the moon, the likelier
    chunks: float = 1  # the share of chunks in which it can


class Mob(Fact):
    name: str
    kind: str = "animal"
    health: float
    armour: int = 0
    height: int = 2
    speed: float
    moves: Literal["walk", "climb", "swim", "fly"] = "walk"
    temper: Literal["peaceful", "neutral", "nocturnal", "hostile"] = "peaceful"
    behaviour: Literal["flee", "melee", "shoot", "explode"] = "flee"  # once it is roused
    damage: float = 0
    cooldown: int = 20
    sight: int = 16
    magic: bool = False  # armour does not help against it
    burns: bool = False  # in daylight
    splits: bool = False
    shy: bool = False
    lays: str | None = None
    drops: tuple[Drop, ...] = ()
    spawns: tuple[Spawn, ...]
    haunt: Source


class MobKind(Fact):
    cap: int
    range: int


class Biome(Fact):
    kin: tuple[str, ...]
    search: int
    warmth: int | None = None
    herds: float = 0.1
    pasture: bool = False
    safe: bool = False  # no monster spawns there


class Crop(Fact):
    block: str
    seed: str
    stages: int
    meal: tuple[int, ...]  # the stages that bone meal may add, each as likely
    pace: float = 1

    @property
    def young(self) -> str:
        return f"young_{self.block}"


class Usage(Fact):
    """What comes of using an item on a block or a mob."""

    tool: str
    on: tuple[str, ...]
    fills: str | None = None
    becomes: str | None = None
    drops: tuple[Drop, ...] = ()
    pours: bool = False

    @property
    def products(self) -> tuple[str, ...]:
        """What it is done for: a full bucket, a block to mine, or else the drops."""
        made = self.fills or self.becomes
        return () if made == "farmland" else (made,) if made else tuple(drop.item for drop in self.drops)


class Enchantment(Fact):
    on: tuple[str, ...]
    weight: int
    levels: int = 1
    first: int
    step: int = 0
    span: int
    rival: str | None = None  # an item takes only one of those that share this


class GameFacts(Fact):
    format: Literal[1] = 1
    version: str
    credit: str
    floor: int  # the lowest y
    skipped_articles: tuple[str, ...]  # those about another era
    items: dict[str, Item]
    blocks: dict[str, Block]
    recipes: tuple[Recipe, ...]
    groups: dict[str, tuple[str, ...]]
    families: tuple[str, ...]  # groups of raw materials that are gathered as one
    fuels: tuple[str, ...]  # the items and groups that a player would choose to burn
    scaffolds: tuple[str, ...]  # the blocks that a player would choose to stand on
    sources: tuple[Source, ...]
    mobs: dict[str, Mob]
    mob_kinds: dict[str, MobKind]
    biomes: dict[str, Biome]
    biome_aliases: dict[str, str]
    crops: tuple[Crop, ...]
    usages: tuple[Usage, ...]
    catches: dict[str, int]
    enchantments: dict[str, Enchantment]
    renamed: dict[str, str]  # ids of earlier versions
    stand_ins: dict[str, str]  # for blocks of later versions
    aliases: dict[str, str]  # what people call things

    def members(self, name: str) -> tuple[str, ...]:
        """The items that an item's or a group's name stands for."""
        return self.groups.get(name, (name,))

    @cached_property
    def recipes_for(self) -> dict[str, list[Recipe]]:
        found = defaultdict(list)
        for recipe in self.recipes:
            found[recipe.result].append(recipe)
        return dict(found)

    @cached_property
    def smelting_of(self) -> dict[str, Recipe]:
        """The recipe for each item that can go into a furnace."""
        smelts = [recipe for recipe in self.recipes if recipe.station == "furnace"]
        return {item: recipe for recipe in reversed(smelts) for item in recipe.ingredients[0].options}

    @cached_property
    def source_of(self) -> dict[str, Source]:
        return {block: source for source in self.sources for block in source.blocks}

    @cached_property
    def dropped_by(self) -> dict[str, list[str]]:
        """For each item, the natural blocks that give it."""
        found = defaultdict(list)
        for name in self.source_of:
            block = self.blocks[name]
            whole = name in self.items and ("sheared" in block.traits or "silken" in block.traits)
            for item in [drop.item for drop in block.drops] + [name] * whole:
                found[item].append(name)
        return dict(found)

    @cached_property
    def crop_of(self) -> dict[str, Crop]:
        """By its seed, and by its young block."""
        return {name: crop for crop in self.crops for name in (crop.seed, crop.young)}

    def placed(self, item: str) -> Block | None:
        """The block that an item is set down as."""
        if item in self.crop_of:
            return self.blocks[self.crop_of[item].young]
        if item in self.groups["bed"] and item not in self.blocks:
            return self.blocks["red_bed"]  # before 1.13, one block stood for every colour
        return None if any(crop.block == item for crop in self.crops) else self.blocks.get(item)

    def usage(self, tool: str, on: str) -> Usage | None:
        return next((usage for usage in self.usages if on in usage.on and tool in self.members(usage.tool)), None)

    def mobs_for(self, name: str) -> tuple[str, ...]:
        """The mobs meant by a name: the one so called, or else those that drop the item or group."""
        if name in self.mobs:
            return (name,)
        items = self.members(name)
        dropping = [mob for mob in self.mobs.values() if any(drop.item in items for drop in mob.drops)]
        least = min((mob.haunt.search + self.trek(mob.haunt) for mob in dropping), default=0)
        return tuple(mob.name for mob in dropping if mob.haunt.search <= RARER * least)

    def biome_kind(self, name: str) -> str | None:
        """Which of our biomes stands for one of any version."""
        if name not in self._biome_kinds:
            kin = (kind for kind, biome in self.biomes.items() if any(fnmatchcase(name, glob) for glob in biome.kin))
            self._biome_kinds[name] = next(kin, None)
        return self._biome_kinds[name]

    @cached_property
    def _biome_kinds(self) -> dict[str, str | None]:
        return {}

    @cached_property
    def stations(self) -> tuple[str, ...]:
        """The blocks that the agent sets up to work at, and takes along again."""
        stations = {recipe.station for recipe in self.recipes if recipe.station}
        return tuple(sorted(stations | {"smoker", "enchanting_table"} & self.blocks.keys()))

    def easiest_source(self, names: Iterable[str]) -> Source | None:
        """Of those blocks or mobs."""
        sources = [self.mobs[name].haunt if name in self.mobs else self.source_of.get(name) for name in names]
        return min(filter(None, sources), key=lambda source: source.search + self.trek(source), default=None)

    def trek(self, source: Source) -> float:
        """The blocks walked, on average, before the search can start."""
        if source.trek or not source.biomes:
            return source.trek
        return 1 / sum(1 / self.biomes[name].search for name in source.biomes)

    def blocks_for(self, name: str) -> tuple[str, ...]:
        """The blocks meant by a name: those that give the item or group, or else the block so named."""
        giving = [block for item in self.members(name) for block in self.dropped_by.get(item, ())]
        if name in self.source_of and name not in giving:
            source = self.source_of[name]
            drops = self.blocks[name].drops
            return tuple(block for block in source.blocks if self.blocks[block].drops == drops)
        return tuple(dict.fromkeys(giving)) or tuple(block for block in self.members(name) if block in self.blocks)
