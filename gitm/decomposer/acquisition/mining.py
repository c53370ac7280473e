"""Mining natural blocks."""

from collections.abc import Iterator, Mapping

from gitm.decomposer.acquisition.method import Acquisition, AcquisitionMethod, mean_drop
from gitm.game import digging, timing
from gitm.game.facts import GameFacts
from gitm.game.rows import SILK_TOUCH
from gitm.records.plans import Action, Query


class Mining(AcquisitionMethod):
    """Break a block that drops the item, with a tool that harvests it."""

    name, action = "gather", "mine"
    uses_up_source = is_gathering = True

    def routes(self, facts: GameFacts, item: str) -> Iterator[Acquisition]:
        for block in (facts.blocks[name] for name in facts.dropped_by.get(item, ())):
            mean, tools = mean_drop(block.drops, item) or 1, digging.tools_giving(block, item)
            ticks = digging.dig_ticks(block, facts.items[tools[0]] if tools else None) + timing.DIG_PAUSE
            price, keeps = ticks / timing.TICKS_PER_SECOND / mean, (tools,) if tools == (SILK_TOUCH,) else ()
            yield Acquisition(item, self.name, block.name, mean, price, keeps=keeps, block=block.name)

    def rule_plan(self, facts: GameFacts, query: Query, search: list[Action]) -> list[Action]:
        """A held block that gives the item now and then, as gravel does flint, is first sifted where the agent is."""
        goal = query.goal
        sifts = any(
            name in goal.source and name in query.state.inventory for name in digging.sifted_for(facts, goal.object)
        )
        return super().rule_plan(facts, query, [] if sifts and not query.failures else search)

    def sources(self, facts: GameFacts, route: Acquisition, target: str, tools: Mapping[str, int]) -> tuple[str, ...]:
        return digging.harvestable(facts, facts.blocks_for(target), tools)
