"""Rough prices in seconds for one of each item, by which the Decomposer ranks routes."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence, Set
from functools import cache, cached_property

from gitm.decomposer.acquisition import METHODS, acquisitions_of
from gitm.decomposer.acquisition.method import Acquisition
from gitm.decomposer.acquisition.recipes import CRAFT_SECONDS, recipe_seconds
from gitm.game import timing
from gitm.game.facts import GameFacts
from gitm.game.rows import OVERWORLD, BlockSource, Dimension, Recipe
from gitm.objectives.kinds.enter import can_reach, is_open
from gitm.records.plans import State

OUT_OF_SIGHT = 20
WALK_A_BLOCK, TUNNEL_A_BLOCK, CLIMB_A_BLOCK = 0.3, 2.0, 1.0
IRREPLACEABLE = 10_000.0  # for what is held and cannot be got again
NIGHT_SECONDS = len(timing.NIGHT) / timing.TICKS_PER_SECOND
ITEMS_PER_FIND = 4  # items that share the search for one find
SHARED_BY = 8  # an item's price bears this part of what is spent once, such as a trek or the wait for night
BY_AN_OPEN_PORTAL = 0.15  # of the time of a first journey
_ARRIVED = State()  # nothing is in sight or remembered in another dimension

Links = Mapping[str, Set[str]]  # from an item to others


class RecipeBook:
    """Recipes, with those that each item goes into, so that a new price is carried only where it matters."""

    def __init__(self, recipes: Iterable[Recipe]) -> None:
        self.rows = [
            (one.result, one.count, recipe_seconds(one), [(part.count, part.options) for part in one.ingredients])
            for one in recipes
        ]
        self.rows_taking: dict[str, list[int]] = {}
        for number, (*_, parts) in enumerate(self.rows):
            for option in (option for _, options in parts for option in options):
                self.rows_taking.setdefault(option, []).append(number)

    def makeable_from(self, held: Iterable[str]) -> set[str]:
        """Return those items, and all that the recipes would make of any amount of them."""
        found = set(held)
        new = list(found)
        while new:
            for number in self.rows_taking.get(new.pop(), ()):
                result, _, _, parts = self.rows[number]
                if result not in found and not any(found.isdisjoint(options) for _, options in parts):
                    found.add(result)
                    new.append(result)
        return found


class PriceModel:
    """Estimates the time that each route to an item takes."""

    def __init__(
        self, facts: GameFacts, offers: Callable[[Acquisition], bool] = bool, *, fuelled: bool = False
    ) -> None:
        """A place may offer only some acquisitions, and its furnaces may take no fuel."""
        self.facts, self.fuelled = facts, fuelled
        self._yields = cache(lambda item: list(filter(offers, acquisitions_of(facts, item))))
        self._needs = defaultdict[str, set[str]](set)
        self._turned_from = defaultdict[str, set[str]](set)  # by recipes with one ingredient
        for recipe in facts.recipes:
            options = [option for part in recipe.ingredients for option in part.options]
            self._needs[recipe.result].update(options)
            self._turned_from[recipe.result].update(options if len(recipe.ingredients) == 1 else ())
        for item in facts.items:
            self._needs[item].update(option for route in self._yields(item) for need in route.needs for option in need)
        self.involved = cache(self._involved)
        self.family_for = cache(self._family_for)

    def _involved(self, items: tuple[str, ...]) -> tuple[list[str], RecipeBook]:
        """The raw materials and the recipes that can have a part in getting these, with tools, stations and fuel."""
        found = self._always_involved.union(*_layers(self._needs, items, self._always_involved))
        recipes = [recipe for recipe in self._shallowest_first if recipe.result in found]
        return [item for item in sorted(found) if self._yields(item)], RecipeBook(recipes)

    @cached_property
    def _always_involved(self) -> set[str]:
        facts = self.facts
        helpers = [name for name, item in facts.items.items() if item.tool]
        helpers += {recipe.station for recipe in facts.recipes if recipe.station}
        helpers += (item for fuel in facts.fuels for item in facts.members(fuel))
        return set().union(*_layers(self._needs, helpers))

    @cached_property
    def _shallowest_first(self) -> list[Recipe]:
        """The recipes, by how many steps their results are from a natural block's drop."""
        goes_into = defaultdict[str, set[str]](set)
        for recipe in self.facts.recipes:
            for option in (option for part in recipe.ingredients for option in part.options):
                goes_into[option].add(recipe.result)
        depth = {item: steps for steps, layer in enumerate(_layers(goes_into, self.facts.dropped_by)) for item in layer}
        return sorted(self.facts.recipes, key=lambda recipe: depth.get(recipe.result, 0))

    def _family_for(self, options: tuple[str, ...]) -> str | None:
        """The family, if there is one, of which every member turns into one of the options."""
        origins = set[str]().union(*_layers(self._turned_from, options))
        return next((name for name in self.facts.families if origins.issuperset(self.facts.groups[name])), None)

    def acquisitions(self, item: str, state: State) -> list[Acquisition]:
        """List the item's routes that are no recipes, priced with the search but without their materials."""
        mobs = self.facts.mobs
        return [
            located
            for usual in self._yields(item)
            for route in METHODS[usual.method].in_state(usual, state)
            if not (state.peaceful and route.source in mobs and mobs[route.source].damage)
            for located in self._in_each_dimension(route, state)
        ]

    def _in_each_dimension(self, route: Acquisition, state: State) -> Iterator[Acquisition]:
        """Yield the route for each dimension that has its source and can be reached, with the way there priced in."""
        facts, here, name = self.facts, state.dimension, route.source or ""
        sources = {source.dimension: source for source in facts.sources_of(name)}
        if name in state.nearby and sources:  # a task's scene may have anything anywhere
            sources = {here: sources.get(here) or next(iter(sources.values()))}
        if not sources and METHODS[route.method].works_in(route, facts.dimensions[here]):
            yield route
        for dimension, source in sources.items():
            if not (
                METHODS[route.method].works_in(route, facts.dimensions[dimension])
                and can_reach(facts, dimension, state)
            ):
                continue
            if dimension == here:
                yield self._with_search(route, source, state)
            else:
                there = self._with_search(route, source, _ARRIVED)
                yield there._replace(setup=there.setup + self._journey(dimension, state), dimension=dimension)

    def _journey(self, to: Dimension, state: State) -> float:
        seconds = self.facts.passages[state.dimension if to == OVERWORLD else to].seconds
        return seconds * (BY_AN_OPEN_PORTAL if is_open(self.facts, to, state) else 1)

    def _with_search(self, route: Acquisition, source: BlockSource, state: State) -> Acquisition:
        assert route.source
        setup, lasts = 0.0, min(source.vein, ITEMS_PER_FIND / min(1, route.mean))
        until_night = timing.until_night(state.time_of_day) if source.night else 0
        if sighting := state.nearby.get(route.source):
            search = sighting.distance * (CLIMB_A_BLOCK if state.underground or source.underground else WALK_A_BLOCK)
        elif source.underground:
            descent = abs(state.position[1] - source.y) if source.y is not None else 4
            search = OUT_OF_SIGHT + source.search * TUNNEL_A_BLOCK + descent * CLIMB_A_BLOCK
        else:
            ascent = max(10, 70 - state.position[1]) if state.underground else 0
            walk = min(source.search, state.remembered.get(route.source, math.inf))
            search = OUT_OF_SIGHT * (not source.night) + walk * WALK_A_BLOCK + ascent * CLIMB_A_BLOCK
        if not sighting:
            setup = self._trek(route.source, source, state) * WALK_A_BLOCK
            setup += until_night
            setup *= max(1, 1 / route.mean / source.vein) if source.trek else 1  # one village has only so much
        if METHODS[route.method].uses_up_source or route.source in self.facts.mobs:
            price = route.price + search / lasts / route.mean
            has_a_rival = source.night and not sighting and len(self.facts.sources_of(route.source)) > 1
            if (
                until_night or has_a_rival
            ) and price > NIGHT_SECONDS:  # or each dusk would call off a journey to the rival
                price *= timing.DAY / len(timing.NIGHT)  # the days between are better spent on another way
            return route._replace(price=price, setup=route.setup + setup)
        return route._replace(setup=route.setup + setup + search)

    def _trek(self, name: str, source: BlockSource, state: State) -> float:
        biomes = () if source.trek else source.biomes
        if biomes and self.facts.biome_kind(state.biome) in biomes:
            return 0
        remembered, known = state.remembered, (name, source.structure or "", *biomes)
        return min([self.facts.trek(source), *[remembered[it] for it in known if it in remembered]])


def _layers(links: Links, items: Iterable[str], done: Iterable[str] = ()) -> Iterator[set[str]]:
    """Yield the items, then those that are one link further, and so on. None comes twice, or is among `done`."""
    found, layer = set(done), set(items)
    while layer := layer - found:
        yield layer
        found |= layer
        layer = {other for item in layer for other in links.get(item, ())}


def lowest(prices: Mapping[str, float], options: Sequence[str], unpriced: float = math.inf) -> float:
    """Return the price of the cheapest of those items."""
    if len(options) == 1:
        return prices.get(options[0], unpriced)
    return min([prices.get(option, unpriced) for option in options])


def cost(
    route: Acquisition, count: int, price_of: Callable[[tuple[str, ...], int], float], shared_by: int = 1
) -> float:
    """Estimate the seconds to get so many by a route, given `price_of` for its materials and tools."""
    if not (route.takes or route.keeps):
        return route.price * count + route.setup / shared_by
    taken = sum(price_of(options, math.ceil(round(each * count / route.mean, 6))) for options, each in route.takes)
    once = route.setup + sum(price_of(options, 1) for options in route.keeps)
    return route.price * count + taken + once / shared_by


def price_list(state: State, acquisitions: list[Acquisition], recipes: RecipeBook) -> dict[str, float]:
    """Price all that is held, or can be found or made. A route is priced once its materials are."""
    prices = dict.fromkeys(state.inventory, IRREPLACEABLE)

    def price_of(options: tuple[str, ...], count: int) -> float:
        short = count - sum(state.inventory.get(option, option in state.stations) for option in options)
        return short * lowest(prices, options) if short > 0 else 0

    spread_once = False
    while True:
        lower: dict[str, float] = {}
        for route in acquisitions:
            price = cost(route, 1, price_of, SHARED_BY)
            if price < 0.9 * lower.get(route.item, prices.get(route.item, math.inf)):
                lower[route.item] = max(price, CRAFT_SECONDS / 10)
        if not lower and spread_once:
            return prices
        prices, spread_once = spread(prices | lower, recipes, lower if spread_once else None), True
        acquisitions = [route for route in acquisitions if route.takes or route.keeps]


def spread(known: Mapping[str, float], recipes: RecipeBook, new: Iterable[str] | None = None) -> dict[str, float]:
    """Price all that the recipes make from the known items. A cycle only adds cost, so this converges.

    `new` names the only items whose prices have fallen since the last spread.
    """
    prices, taking = dict(known), recipes.rows_taking
    stale = {number for item in (known if new is None else new) for number in taking.get(item, ())}
    for _ in range(20):
        for number in range(min(stale), len(recipes.rows)) if stale else ():
            if number in stale:
                stale.remove(number)
                result, count, total, parts = recipes.rows[number]
                for needed, options in parts:
                    total += needed * lowest(prices, options)
                if total / count < prices.get(result, math.inf) * 0.999:
                    prices[result] = total / count
                    stale.update(taking.get(result, ()))
    return prices
