"""Routes that a model named and the facts do not know, put in the form of recipes for the rule Decomposer."""

from gitm.decomposer.llm.adding_up import METHOD_NAMES
from gitm.decomposer.llm.route_reply import RouteReply
from gitm.decomposer.llm.validation import known_name
from gitm.decomposer.rules import RuleDecomposer
from gitm.game.facts import GameFacts
from gitm.game.rows import Ingredient, Recipe
from gitm.records.plans import OBTAIN, Goal


class UnverifiedRecipes:
    """The unconfirmed routes so far, and a rule Decomposer that counts them as recipes."""

    def __init__(self, facts: GameFacts, decomposer: RuleDecomposer) -> None:
        self._facts, self.decomposer = facts, decomposer
        self._recipes = list(facts.recipes)
        self._said: dict[str, tuple[str, RouteReply]] = {}

    def __contains__(self, name: str) -> bool:
        return any(item in self._said for item in self._facts.members(name))

    def add(self, name: str, reply: RouteReply, ancestors: frozenset[str]) -> list[str]:
        """Add a route and return its prerequisites, less unknown names and those that would make a cycle."""
        facts, item = self._facts, self._facts.members(name)[0]

        def usable(text: str) -> str | None:
            found = known_name(facts, text)
            return found if found and ancestors.isdisjoint(facts.members(found)) else None

        materials = {found: one.count for one in reply.used_up if (found := usable(one.item))}
        parts = tuple(Ingredient(name=one, options=facts.members(one), count=n) for one, n in materials.items())
        # A tool is to a step what a station is to a recipe: needed, and not used up.
        station = (tool := usable(reply.tool_name or "")) and facts.members(tool)[0]
        if station == "furnace" and not parts:
            station = None
        count = reply.makes if parts else 1
        self._recipes.append(Recipe.model_construct(result=item, count=count, ingredients=parts, station=station))
        self._said[item] = name, reply
        self.decomposer = RuleDecomposer(facts.with_changes(recipes=tuple(self._recipes)), lambda goal: "")
        return [*materials, *([station] if station else [])]

    def label(self, goal: Goal) -> Goal:
        name, reply = self._said[goal.object]
        method, group = METHOD_NAMES.get(reply.method, OBTAIN), name if name in self._facts.groups else None
        return goal.model_copy(update={"method": method, "any_of": group, "unverified": True})
