"""Rough prices in seconds for one of each item, by which the Decomposer ranks routes."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cache

import networkx as nx

from gitm.game import digging, timing
from gitm.game.facts import Block, GameFacts, Recipe
from gitm.records.plans import State

OUT_OF_SIGHT = 20
WALK_A_BLOCK, TUNNEL_A_BLOCK, CLIMB_A_BLOCK = 0.3, 2.0, 1.0
CRAFT, SMELT = 0.3, 11.0
IRREPLACEABLE = 1000.0  # for what is held and cannot be got again


@dataclass(frozen=True)
class Find:
    """A way to get an item from nature: a block or a mob."""

    item: str
    source: str
    is_mob: bool
    mean: float  # items for each block or mob
    price: float


class Economy:
    """What follows from the facts alone."""

    def __init__(self, facts: GameFacts) -> None:
        self.facts = facts
        self._made_from: nx.DiGraph[str] = nx.DiGraph()
        self._turned_from: nx.DiGraph[str] = nx.DiGraph()  # by recipes with one ingredient
        for graph in (self._made_from, self._turned_from):
            graph.add_nodes_from(facts.items)
        for recipe in facts.recipes:
            edges = [(option, recipe.result) for part in recipe.ingredients for option in part.options]
            self._made_from.add_edges_from(edges)
            self._turned_from.add_edges_from(edges if len(recipe.ingredients) == 1 else ())
        self._yields = cache(self._natural_yields)
        self.involved = cache(self._involved)
        self.family_for = cache(self._family_for)

    def _involved(self, items: tuple[str, ...]) -> tuple[list[str], list[Recipe]]:
        """The raw materials and the recipes that can have a part in getting these, with tools, stations and fuel."""
        facts = self.facts
        helpers = [name for name, item in facts.items.items() if item.tool] + list(facts.stations)
        found = {*items, *helpers, *(item for fuel in facts.fuels for item in facts.members(fuel))}
        found.update(*(nx.ancestors(self._made_from, item) for item in list(found)))
        natural = set(facts.dropped_by)
        depth = nx.multi_source_dijkstra_path_length(self._made_from, natural) if natural else {}
        recipes = [recipe for recipe in facts.recipes if recipe.result in found]
        return [item for item in sorted(found) if self._yields(item)], sorted(
            recipes, key=lambda recipe: depth.get(recipe.result, 0)
        )

    def _family_for(self, options: tuple[str, ...]) -> str | None:
        """The family, if there is one, of which every member turns into one of the options."""
        origins = set(options).union(*(nx.ancestors(self._turned_from, item) for item in options))
        return next((name for name in self.facts.families if origins.issuperset(self.facts.groups[name])), None)

    def finds(self, item: str, state: State) -> list[Find]:
        found = [
            find
            if find.is_mob
            else replace(find, price=find.price + self._search_price(find.source, state) / find.mean)
            for find in self._yields(item)
        ]
        return sorted(found, key=lambda find: find.price)

    def _natural_yields(self, item: str) -> list[Find]:
        """Priced for the digging or the hunt, without the search for a block."""
        facts, found = self.facts, []
        for name in facts.dropped_by.get(item, ()):
            block = facts.blocks[name]
            mean, tools = _mean_drop(block, item), digging.tools_giving(block, item)
            ticks = digging.dig_ticks(block, facts.items[tools[0]] if tools else None) + timing.DIG_PAUSE
            found.append(Find(item, name, False, mean, ticks / timing.TICKS_PER_SECOND / mean))
        for mob in facts.mobs.values():
            found += [
                Find(item, mob.name, True, d.mean, mob.haunt.search / d.mean) for d in mob.drops if d.item == item
            ]
        return found

    def _search_price(self, block: str, state: State) -> float:
        source = self.facts.source_of[block]
        if sighting := state.nearby.get(block):
            search = sighting.distance * (CLIMB_A_BLOCK if state.underground or source.underground else WALK_A_BLOCK)
        elif source.underground:
            descent = abs(state.position[1] - source.y) if source.y is not None else 4
            search = OUT_OF_SIGHT + source.search * TUNNEL_A_BLOCK + descent * CLIMB_A_BLOCK
        else:
            ascent = max(10, 70 - state.position[1]) if state.underground else 0
            search = OUT_OF_SIGHT + source.search * WALK_A_BLOCK + ascent * CLIMB_A_BLOCK
        return search / min(source.vein, 4)


def _mean_drop(block: Block, item: str) -> float:
    odds = 1.0
    for drop in block.drops:
        if drop.item == item:
            return odds * drop.mean
        odds *= 1 - drop.chance if drop.alone else 1
    return 1  # it is sheared


def spread(known: Mapping[str, float], recipes: Iterable[Recipe]) -> dict[str, float]:
    """Prices for all that the recipes make from what has one. A cycle only adds cost, so this comes to rest."""
    prices, changed = dict(known), True
    for _ in range(20):
        if not changed:
            break
        changed = False
        for recipe in recipes:
            total = SMELT if recipe.station == "furnace" else CRAFT
            for part in recipe.ingredients:
                total += part.count * min(filter(None, map(prices.get, part.options)), default=math.inf)
            if total / recipe.count < prices.get(recipe.result, math.inf) * 0.999:
                prices[recipe.result], changed = total / recipe.count, True
    return prices
