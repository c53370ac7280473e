"""What pays on a long search overland: a boat for the sea, and a bed that makes every hour daylight."""

from collections.abc import Iterator

from gitm.game import timing
from gitm.game.facts import GameFacts
from gitm.interface.navigation.sea import WATERS
from gitm.records.plans import Goal, Objective, State

WOOD_NEAR = 32  # blocks
WOOL_FOR_A_BED = 3


def trek_kit(facts: GameFacts, state: State, goal: Goal, failures: int) -> Iterator[Objective]:
    """Ask for a boat and a bed, once a first look for something far off has failed, where trees are at hand.

    Before the search for a portal's lava, it asks for a bed if the wool is held.
    """
    source, groups = facts.easiest_source(goal.source), facts.groups
    has_wool = any(state.inventory.get(wool, 0) >= WOOL_FOR_A_BED for wool in groups["wool"])
    if source and source.overland and not goal.is_item and has_wool and _lacks_a_bed(facts, state):
        yield Objective(name="bed", count=1)
    if not (failures and source and facts.is_far(source)) or not state.remembered.keys().isdisjoint(goal.source):
        return
    if source.night and not (source.biomes and state.remembered.keys().isdisjoint(source.biomes)):
        return  # what is left is to wait for it
    if (state.underground and source.underground) or facts.biome_kind(state.biome) in WATERS:
        return
    has_wood = any(state.nearby[log].distance <= WOOD_NEAR for log in groups["log"] if log in state.nearby)
    is_begun = "sheep" in state.nearby or not state.inventory.keys().isdisjoint(groups["wool"])
    if has_wood and state.inventory.keys().isdisjoint(groups["boat"]):
        yield Objective(name="boat", count=1)
    if _lacks_a_bed(facts, state) and timing.until_night(state.time_of_day) and (has_wood or is_begun):
        yield Objective(name="bed", count=1)


def _lacks_a_bed(facts: GameFacts, state: State) -> bool:
    return not state.peaceful and state.inventory.keys().isdisjoint(facts.groups["bed"])
