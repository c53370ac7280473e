"""The texts of the knowledge base: one for each item, written from the facts, and each section of our articles."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from fnmatch import fnmatchcase
from functools import cache
from typing import Literal

from gitm import paths
from gitm.game import digging, farming, names
from gitm.game.dimensions.end_portal import EYE, STRONGHOLD
from gitm.game.dimensions.structure_signs import EYES_TO_THROW, STRUCTURE_SIGNS
from gitm.game.facts import GameFacts
from gitm.game.rows import OVERWORLD, SILK_TOUCH, Block, BlockSource, Item, MobType, Recipe
from gitm.game.timing import SMELT
from gitm.records.errors import InputError
from gitm.records.plans import Record

USES_SHOWN = 6
RARE = 0.1
REMOTE = 10_000  # blocks walked to find a block
COMMON = 1000  # blocks walked to find a mob; a rarer one is named only where nothing else gives the item
LONGEST_NAME = 200
FACTS = "gitm's facts"
NO_WAY = "No recipe, and no block or mob known here, gives it."


class Document(Record):
    """One text of the knowledge base."""

    title: str
    text: str
    kind: Literal["item", "article", "page"]
    name: str  # the item's id, the article's, or the page's title
    source: str

    @property
    def lead(self) -> str:
        """The first paragraph. An item's says how to get it."""
        return self.text.partition("\n\n")[0]


class ItemDocuments(Mapping[str, Document]):
    """Each item's document by the item's name. One is written when it is first asked for."""

    def __init__(self, facts: GameFacts) -> None:
        self._facts = facts
        self._written: dict[str, Document] = {}
        self._makes: defaultdict[str, dict[str, None]] = defaultdict(dict)
        for recipe in facts.recipes:
            for option in (option for part in recipe.ingredients for option in part.options):
                self._makes[option][recipe.result] = None

    def __getitem__(self, name: str) -> Document:
        if name not in self._written:
            item, source = self._facts.items[name], facts_source(self._facts)
            getting = " ".join(_ways_to_get(self._facts, item)) or NO_WAY
            using = " ".join(_ways_to_use(item, list(self._makes[name])))
            text = "\n\n".join(filter(None, (getting, purpose(name), using)))
            self._written[name] = Document(title=item.title, text=text, kind="item", name=name, source=source)
        return self._written[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._facts.items)

    def __len__(self) -> int:
        return len(self._facts.items)


def facts_source(facts: GameFacts) -> str:
    return f"{FACTS} of {facts.version}"


def purpose(item: str) -> str:
    lines = _purposes()
    return lines.get(item) or lines.get(_pattern(item), "")


def family_of(item: str) -> str:
    """Name the family that an item is a variant of, as oak stairs are of stairs; empty if there is none."""
    pattern = _pattern(item)
    return pattern.strip("*_") if pattern.startswith("*") else ""


@cache
def _pattern(item: str) -> str:
    return next((key for key in _purposes() if "*" in key and fnmatchcase(item, key)), "")


@cache
def _purposes() -> dict[str, str]:
    return paths.shipped_table("knowledge_base", "purposes.toml")


def article_documents(facts: GameFacts) -> Iterator[Document]:
    for path in sorted(paths.shipped("knowledge_base", "articles").glob("*.md")):
        if path.stem in facts.skipped_articles:
            continue
        for section in path.read_text("utf-8-sig").split("\n## ")[1:]:
            title, _, text = section.partition("\n")
            text, source = " ".join(text.split()), f"gitm's article {path.name}"
            yield Document(title=title.strip(), text=text, kind="article", name=path.stem, source=source)


def find_document(facts: GameFacts, text: str) -> Document:
    for document in article_documents(facts):
        if document.title.lower() == " ".join(text.lower().split()):
            return document
    if (mob := facts.mobs.get(text.strip().lower())) and mob.name not in facts.items:
        drops = ", ".join(drop.item for drop in mob.drops) or "nothing"
        about = f"A mob with {mob.health:g} health, found {mob.haunt.where}. It can drop {drops}."
        return Document(title=mob.name.title(), text=about, kind="article", name=mob.name, source=facts_source(facts))
    try:
        name = names.resolve(facts, text[:LONGEST_NAME])
    except names.UnknownNameError as error:
        raise InputError(str(error)) from None
    if name in facts.groups:
        about = f"Any of: {', '.join(facts.groups[name])}."
        return Document(title=name, text=about, kind="item", name=name, source=facts_source(facts))
    return ItemDocuments(facts)[name]


def on_travel(facts: GameFacts, name: str) -> str:
    """Say what it takes to enter a dimension or a stronghold, or to find a mob, a biome or a structure elsewhere."""
    if passage := next((row for dimension, row in facts.passages.items() if name in (dimension, row.portal)), None):
        return " ".join(way.how for way in reversed(passage.ways))
    if (mob := facts.mobs.get(name)) and mob.haunt.dimension != OVERWORLD:
        return f"The {name} is found {_where(mob.haunt)}.{_kit(facts, name)}"
    if (biome := facts.biomes.get(name)) and biome.dimension != OVERWORLD:
        return f"The {name} is a biome. It takes being in the {biome.dimension}."
    if name == STRONGHOLD:
        return f"It takes {EYES_TO_THROW} {EYE} to throw, and a stone_pickaxe. Explore for the stronghold."
    if (signs := STRUCTURE_SIGNS.get(name)) and (source := facts.easiest_source(signs)):
        where = f"It takes being in the {source.dimension}.{_kit(facts, signs[0])}"
        return f"{where} Explore for {signs[-1]}, which is inside the {name}, and approach that."
    return ""


def _kit(facts: GameFacts, name: str) -> str:
    """Name what to take along for a mob, but for the blocks, which any digging gives."""
    kit = {
        item: count for item, count in facts.kits.get(name, {}).items() if facts.typical(item) not in facts.scaffolds
    }
    return f" Take along {names.counts(kit)}." if kit else ""


def _where(source: BlockSource) -> str:
    return source.where + f". It takes being in the {source.dimension}" * (source.dimension != OVERWORLD)


def _ways_to_get(facts: GameFacts, item: Item) -> Iterator[str]:
    """Describe each way to get an item, the usual ones first: a small model takes the first that it reads."""
    recipes = sorted(facts.recipes_for.get(item.name, ()), key=lambda recipe: _rank(facts, recipe))
    blocks = facts.dropped_by.get(item.name, [])
    recipes = [one for one in recipes if one.station != "furnace" or one.ingredients[0].options[0] not in blocks]
    living = list(_from_living_things(facts, item.name))
    rare = [name for name in blocks if recipes and _is_rare(facts.blocks[name], item.name)]
    remote = all(facts.source_of[name].search + facts.source_of[name].trek > REMOTE for name in blocks)
    yield from living if remote else ()
    is_far_off = all(name in rare or _is_far_off(facts.source_of[name]) for name in blocks)
    is_elsewhere = all(facts.source_of[name].dimension != OVERWORLD for name in blocks)
    by_hand = (one for one in recipes if not one.station and (is_elsewhere or not facts.is_unpacking(one)))
    usual = list(by_hand)[:1] if blocks and is_far_off else []
    yield from map(_recipe, usual)
    places = defaultdict(list)
    for name in (name for name in blocks if name not in rare):
        places[_where(facts.source_of[name]), digging.tools_giving(facts.blocks[name], item.name)].append(name)
    for (where, tools), there in list(places.items())[:3]:
        tool = f"with {tools[0]}{' or better' if len(tools) > 1 else ''}" if tools else "by hand"
        yield f"Mine {' or '.join(there)} {tool}; it is found {where}."
    if item.name in facts.source_of and not blocks and (block := facts.blocks[item.name]).drops:
        where = facts.source_of[item.name].where
        yield f"The block is found {where}. Mined without Silk Touch, it drops {block.drops[0].item} and not itself."
    yield from () if remote else living
    yield from (_recipe(recipe) for recipe in recipes if recipe not in usual)
    if item.name in facts.catches:
        yield f"It is {'now and then ' * (facts.catches[item.name] < 100)}caught with a fishing_rod."
    if rare:
        yield f"It is a rare drop of {rare[0]}{' and the like' if rare[1:] else ''}."


def _from_living_things(facts: GameFacts, item: str) -> Iterator[str]:
    mobs = [facts.mobs[name] for name in facts.mobs_for(item)]
    usual = [mob for mob in mobs if any(drop.item == item and drop.chance >= RARE for drop in mob.drops)]
    usual = [mob for mob in usual if mob.haunt.dimension == OVERWORLD] or usual
    is_common = usual and usual[0].haunt.search < COMMON and usual[0].haunt.dimension == OVERWORLD
    if usual and (is_common or not (item in facts.dropped_by or item in facts.recipes_for)):
        first, *others = _haunts(usual[0])
        yield f"Hunt the {' or the '.join(mob.name for mob in usual[:3])}; it is found {_where(first)}."
        yield from (f"It is also found {haunt.where}." for haunt in others)
    yield from (f"The {mob.name} lays one every few minutes." for mob in facts.mobs.values() if mob.lays == item)
    yield from (f"Use a {usage.tool} on {usage.on[0]}." for usage in facts.usages if item in usage.products)
    if crop := farming.crop_for(facts, item):
        yield f"Farm it: till soil with a hoe, sow {crop.seed}, and feed it bone_meal or wait."
    if item in ("enchanted_book", SILK_TOUCH):
        yield "Enchant for it at an enchanting_table, with lapis_lazuli and experience."


def _haunts(mob: MobType) -> list[BlockSource]:
    """List where a mob lives. Its own haunt comes first, unless it is rare there."""
    return sorted((mob.haunt, *mob.other_haunts), key=lambda haunt: haunt.search >= COMMON)


def _rank(facts: GameFacts, recipe: Recipe) -> int:
    """Smelting comes before crafting, unless it melts a tool down."""
    melts_gear = facts.items[recipe.ingredients[0].options[0]].durability
    return 1 if recipe.station != "furnace" else 2 if melts_gear else 0


def _is_far_off(source: BlockSource) -> bool:
    return bool(source.biomes or source.structure) or source.dimension != OVERWORLD


def _is_rare(block: Block, item: str) -> bool:
    return any(drop.item == item and drop.chance < RARE for drop in block.drops)


def _recipe(recipe: Recipe) -> str:
    parts = " and ".join(f"{part.count} {part.name}" for part in recipe.ingredients)
    if recipe.station == "furnace":
        first = recipe.ingredients[0].name.partition(" or ")[0]
        return f"Smelt 1 from 1 {first} in a furnace, with a fuel such as 1 planks."
    return f"Craft {recipe.count} from {parts}" + (
        f" at a {recipe.station}." if recipe.station else " by hand, with no tool."
    )


def _ways_to_use(item: Item, makes: list[str]) -> Iterator[str]:
    if item.durability:
        yield f"It lasts {item.durability} uses."
    if item.food:
        yield f"As food it restores {item.food:g} hunger."
    if item.burn_ticks:
        yield f"As fuel it smelts {item.burn_ticks / SMELT:g} items."
    if makes:
        yield f"It goes into {', '.join(makes[:USES_SHOWN])}{' and more' if len(makes) > USES_SHOWN else ''}."
