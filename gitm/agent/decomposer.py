"""The Decomposer: from what is wanted and the state of things, a tree of goals."""

from collections.abc import Callable, Collection, Sequence

from gitm.agent.expansion import Expansion, Scope, TooTangledError
from gitm.agent.goal_tree import GoalTree, post_order
from gitm.agent.ledger import Ledger
from gitm.agent.merging import merge
from gitm.agent.prices import Economy
from gitm.game.facts import GameFacts, Ingredient
from gitm.records.plans import Goal, State, Want

GRANTED = ("crafting_table", "furnace")  # when nothing may be gathered; so is fuel


class Decomposer:
    def __init__(self, facts: GameFacts, info: Callable[[Goal], str]) -> None:
        self._facts, self._info = facts, info
        self._economy = Economy(facts)

    def decompose(self, wants: Sequence[Want], state: State, *, gather: bool = True) -> GoalTree:
        facts = self._facts
        needs = [(facts.members(want.name), want.count) for want in wants]
        expansion = Expansion(self._economy, state, tuple(i for options, _ in needs for i in options), gather=gather)
        opening = Ledger.opening(facts, state, (*state.stations, *(() if gather else GRANTED)))
        try:
            supply = expansion.all_of(opening, needs, Scope(gather))
        except TooTangledError:
            return GoalTree(reason="No route was found among the many ways to combine what is held. Ask for less.")
        if supply is None:
            return GoalTree(reason=self._why_not(wants, expansion.prices, gather))
        roots = merge(facts, opening, supply.nodes)
        for node in post_order(roots):
            node.goal = node.goal.model_copy(update={"info": self._info(node.goal)})
        return GoalTree(roots)

    def _why_not(self, wants: Sequence[Want], obtainable: Collection[str], gather: bool) -> str:
        for want in wants:
            if chain := self._missing_link(want.name, self._facts.members(want.name), obtainable, frozenset()):
                path = chain[0] + "".join(f" needs {link}, which" for link in chain[1:])
                if not gather:
                    return f"{path} is not held and cannot be made from what is."
                if chain[-1] in self._facts.source_of and (drops := self._facts.blocks[chain[-1]].drops):
                    return f"{path} drops {drops[0].item} when mined, and not itself. Ask for that, if it will do."
                return f"{path} comes from no recipe, wild Overworld block or mob drop that gitm knows."
        asked = " and ".join(f"{want.count} {want.name}" for want in wants)
        return f"Too little is held for {asked}" + (", and a part of it cannot be gathered." if gather else ".")

    def _missing_link(
        self, name: str, options: Sequence[str], obtainable: Collection[str], trail: frozenset[str]
    ) -> list[str]:
        """The names from this one down to a thing that cannot be had at all; empty if this one can."""
        if any(option in obtainable for option in options):
            return []
        trail |= set(options)
        lacking = [
            [part for part in recipe.ingredients if not any(option in obtainable for option in part.options)]
            for option in options
            for recipe in self._facts.recipes_for.get(option, ())
        ]
        lacking = [parts for parts in lacking if parts and not any(self._leads_back(part, trail) for part in parts)]
        if not lacking:
            return [name]
        part = min(lacking, key=len)[0]
        return [name, *self._missing_link(part.name, part.options, obtainable, trail)]

    def _leads_back(self, part: Ingredient, trail: frozenset[str]) -> bool:
        """Whether it is on the trail already, or only a packed form of what is, as a hay block is of wheat."""
        sources = [
            p for item in part.options for recipe in self._facts.recipes_for.get(item, ()) for p in recipe.ingredients
        ]
        return trail.issuperset(part.options) or bool(sources and all(trail.issuperset(p.options) for p in sources))
