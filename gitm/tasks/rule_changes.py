"""Which rules of a task's world differ by seed, and the draw of one seed's data pack."""

import random

from gitm.game.facts import GameFacts
from gitm.game.rows import Ingredient, Recipe
from gitm.records.plans import Record
from gitm.world.data_pack import DataPack, OreBand

HALF_BAND = 8  # blocks above and below an ore's drawn height


class IngredientChoice(Record):
    """One ingredient of a changed recipe: any one of these items or groups, and from `least` to `most` of it."""

    among: tuple[str, ...]
    least: int = 1
    most: int = 1


class HeightChoice(Record):
    """Where an ore may be moved to, and its veins in a chunk there."""

    between: tuple[int, int]
    veins: float
    size: int


class RuleChanges(Record):
    """What a data pack is drawn from. Tasks with the same choices share a pack on each seed."""

    recipes: dict[str, tuple[IngredientChoice, ...]] = {}
    tools: dict[str, tuple[str, ...]] = {}  # for a block, the tools of which one becomes the weakest that will do
    heights: dict[str, HeightChoice] = {}
    absent: tuple[str, ...] = ()  # ores
    is_documented: bool = False  # the knowledge base tells of the changes

    def draw(self, facts: GameFacts, seed: int) -> DataPack:
        def luck(name: str) -> random.Random:
            return random.Random(f"data pack {name} {seed}")

        return DataPack(
            recipes=tuple(_recipe(facts, item, choices, luck(item)) for item, choices in self.recipes.items()),
            tools=tuple((block, luck(f"tool for {block}").choice(tools)) for block, tools in self.tools.items()),
            ores=(
                *(_band(ore, choice, luck(ore)) for ore, choice in self.heights.items()),
                *(OreBand(ore=ore) for ore in self.absent),
            ),
        )


def _recipe(facts: GameFacts, item: str, choices: tuple[IngredientChoice, ...], luck: random.Random) -> Recipe:
    drawn = [(luck.choice(choice.among), luck.randint(choice.least, choice.most)) for choice in choices]
    luck.shuffle(drawn)
    ingredients = tuple(Ingredient(name=name, options=facts.members(name), count=count) for name, count in drawn)
    return Recipe(result=item, ingredients=ingredients, station="crafting_table")


def _band(ore: str, choice: HeightChoice, luck: random.Random) -> OreBand:
    middle = luck.randint(*choice.between)
    return OreBand(ore=ore, low=middle - HALF_BAND, high=middle + HALF_BAND, veins=choice.veins, size=choice.size)
