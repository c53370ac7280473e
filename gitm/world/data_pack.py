"""Rules of one world that differ from the game's own, as on a server with a data pack."""

from gitm.game.facts import GameFacts
from gitm.game.rows import BlockSource, Fact, Recipe

TIERS = ("wooden", "stone", "iron", "diamond", "netherite")


class OreBand(Fact):
    """The only heights at which an ore lies, with the veins that a chunk has there. With none, the ore is absent."""

    ore: str
    low: int = 0
    high: int = 0
    veins: float = 0
    size: int = 0

    @property
    def middle(self) -> int:
        return (self.low + self.high) // 2


class DataPack(Fact):
    """Changed recipes, tools and ore heights."""

    recipes: tuple[Recipe, ...] = ()  # each in place of all the game's for its result
    tools: tuple[tuple[str, str], ...] = ()  # a block, and the weakest tool that it drops for
    ores: tuple[OreBand, ...] = ()

    def applied_to(self, facts: GameFacts) -> GameFacts:
        """Return the facts that the world and the Interface go by.

        They give no height for a moved ore. The true one would let `explore` find it unaided, and the usual one would
        lead `explore` away from wherever the planner has dug to.
        """
        changed = {recipe.result for recipe in self.recipes}
        blocks = {
            name: facts.blocks[name].model_copy(update={"harvest": _or_better(tool)})
            for block, tool in self.tools
            for name in facts.variants(block)
        }
        moved = {band.ore for band in self.ores if band.veins}
        return facts.with_changes(
            recipes=(*(recipe for recipe in facts.recipes if recipe.result not in changed), *self.recipes),
            blocks=facts.blocks | blocks,
            sources=tuple(one if moved.isdisjoint(one.blocks) else _at_no_height(one) for one in facts.sources),
        )


def _or_better(tool: str) -> tuple[str, ...]:
    tier, _, kind = tool.partition("_")
    return tuple(f"{better}_{kind}" for better in TIERS[TIERS.index(tier) :])


def _at_no_height(source: BlockSource) -> BlockSource:
    return source.model_copy(update={"y": None, "band": None, "where": "underground"})
