"""Everything known about one version of the game, as one value."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property
from typing import Literal

from pydantic import BaseModel, ConfigDict

Shape = Literal["open", "solid", "water", "lava"]
Trait = Literal["built", "clear", "falls", "hurts", "opens", "replaceable", "sheared", "tree"]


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
    leaves: str | None = None  # what stays in the grid when this is an ingredient


class Drop(Fact):
    item: str
    least: int = 1
    most: int = 1
    chance: float = 1
    alone: bool = False  # when it drops, the later drops do not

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
    """Where blocks lie in a natural Overworld, and about how much searching they take."""

    blocks: tuple[str, ...]
    where: str
    underground: bool = False
    y: int | None = None  # the best height to search at
    band: tuple[int, int] | None = None  # the heights at which a search is worth while
    search: int = 0  # blocks walked, or tunnelled, for one find
    vein: int = 1  # blocks in one find


class Mob(Fact):
    name: str
    seconds: int  # about how long it takes to find and kill one
    drops: tuple[Drop, ...]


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
    mobs: tuple[Mob, ...]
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
            for item in [drop.item for drop in block.drops] + [name] * ("sheared" in block.traits):
                found[item].append(name)
        return dict(found)

    @cached_property
    def stations(self) -> tuple[str, ...]:
        return tuple(sorted({recipe.station for recipe in self.recipes if recipe.station}))

    def easiest_source(self, blocks: Iterable[str]) -> Source | None:
        sources = [self.source_of[block] for block in blocks if block in self.source_of]
        return min(sources, key=lambda source: source.search, default=None)

    def blocks_for(self, name: str) -> tuple[str, ...]:
        """The blocks meant by a name: those that give the item or group, or else the block so named."""
        giving = [block for item in self.members(name) for block in self.dropped_by.get(item, ())]
        if name in self.source_of and name not in giving:
            source = self.source_of[name]
            drops = self.blocks[name].drops
            return tuple(block for block in source.blocks if self.blocks[block].drops == drops)
        return tuple(dict.fromkeys(giving)) or tuple(block for block in self.members(name) if block in self.blocks)
