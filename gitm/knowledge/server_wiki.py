"""Writes the wiki of a server with a data pack: a page on each changed item, among pages on other things."""

import random
from collections.abc import Iterator, Sequence
from functools import cache
from typing import Any

from gitm import paths
from gitm.game.facts import GameFacts
from gitm.game.rows import Ingredient, Recipe
from gitm.knowledge.page import Page
from gitm.world.data_pack import DataPack, OreBand

SOURCE = "the server's wiki"
NUMBERS = ("no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine")


@cache
def _wording() -> dict[str, Any]:
    return paths.shipped_table("benchmarks", "suites", "planning", "wiki.toml")


def wiki_pages(facts: GameFacts, pack: DataPack, seed: int) -> tuple[Page, ...]:
    """Return the pages, worded differently on each seed. `facts` are the game's own."""
    return tuple(_WikiWriter(facts, pack, random.Random(f"wiki {seed}")).pages())


class _WikiWriter:
    """Draws the wording of one wiki."""

    def __init__(self, facts: GameFacts, pack: DataPack, luck: random.Random) -> None:
        self._facts, self._pack, self._luck = facts, pack, luck

    def pages(self) -> Iterator[Page]:
        facts, tools = self._facts, dict(self._pack.tools)
        bands = {band.ore: band for band in self._pack.ores}
        for recipe in self._pack.recipes:
            yield self._page(recipe.result, "Crafting", self._crafting(recipe))
        for block in tools | bands:
            drop = facts.blocks[block].drops[0].item
            yield (page := self._page(drop, "Mining", self._mining(block, tools.get(block), bands.get(block))))
            others = (facts.items[name].title for name in facts.variants(block) if name != drop)
            yield from (Page(title, SOURCE, redirect=page.title) for title in others)
        subjects = [recipe.result for recipe in self._pack.recipes] + [*tools, *bands]
        for title, text in _wording()["other_pages"].items():
            names = map(self._name, self._luck.choices(subjects, k=text.count("{}")))
            yield Page(title, f"{SOURCE}, {title}", text.format(*names))

    def _page(self, item: str, heading: str, sentences: Sequence[str]) -> Page:
        title, asides = self._facts.items[item].title, [self._say("asides")] * self._luck.randint(0, 1)
        told = " ".join([*asides, *sentences] if self._luck.random() < 0.5 else [*sentences, *asides])
        sections = {heading: told, "Usage": self._say("usage", item=title), "Trivia": self._say("trivia", item=title)}
        return Page(title, f"{SOURCE}, {title}", "\n\n".join(f"## {name}\n\n{text}" for name, text in sections.items()))

    def _crafting(self, recipe: Recipe) -> list[str]:
        *others, last = map(self._amount, recipe.ingredients)
        joined = f"{', '.join(others)}{self._say('joins')}{last}" if others else last
        return [self._say("recipes", item=self._name(recipe.result), parts=joined, table=self._name("crafting_table"))]

    def _mining(self, block: str, tool: str | None, band: OreBand | None) -> list[str]:
        name, tool = self._name(block), tool or self._facts.blocks[block].harvest[0]
        if band is None:
            place = self._say("places", where=self._facts.source_of[block].where)
        else:
            place = self._say("heights" if band.veins else "absent", low=band.low, high=band.high, y=band.middle)
        return [self._say("tools", block=name, tool=self._name(tool)), place]

    def _amount(self, part: Ingredient) -> str:
        number = NUMBERS[part.count] if self._luck.random() < 0.5 else part.count
        return f"{number} {self._name(part.name, is_plural=part.count > 1)}"

    def _name(self, name: str, *, is_plural: bool = False) -> str:
        """Return the id, the title, or the title in lower case."""
        if name not in self._facts.items or self._luck.random() < 1 / 3:
            return name
        title = self._facts.items[name].title
        if is_plural and not title.endswith("s") and name not in _wording()["uncountable"]:
            title += "s"
        return self._luck.choice((title, title.lower()))

    def _say(self, kind: str, **words: object) -> str:
        sentence: str = self._luck.choice(_wording()[kind]).format(**words)
        return sentence
