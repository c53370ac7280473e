"""What the goals ahead will demand of the body, by which upkeep decides what to prepare."""

from dataclasses import dataclass
from typing import Self

from gitm.decomposer.acquisition.method import mean_drop
from gitm.decomposer.estimates import block_of
from gitm.decomposer.goal_tree import GoalTree
from gitm.decomposer.prices import WALK_A_BLOCK
from gitm.game import timing
from gitm.game.facts import GameFacts
from gitm.game.rows import BlockSource
from gitm.objectives.kinds import kind_of
from gitm.objectives.kinds.enter import EnterKind
from gitm.records.plans import Goal, State

EVENING = 120  # seconds before the night
LONGEST_SEARCH = 300  # seconds for which one action may keep it from any errand
DIG_SECONDS = 1  # for one block
LONG_JOB = 600  # seconds, after which an assignment counts as long
DAY_SECONDS = timing.DAY / timing.TICKS_PER_SECOND


@dataclass(frozen=True)
class Outlook:
    """What the goals ahead will demand of the body."""

    long: bool  # the goals take a trek or a night, or have taken long already
    deep: bool
    waits: bool  # the next goal, for the night
    daylight: float  # seconds of it that are left
    works_late: bool  # the next goal's one action may run into the night, with no errand in between

    @classmethod
    def of(cls, facts: GameFacts, state: State, tree: GoalTree, elapsed: float = 0) -> Self:
        """Look ahead from an assignment that has taken so many seconds so far."""
        kind, daylight = kind_of(tree.steps[0]), timing.until_night(state.time_of_day)
        daylight = daylight if facts.dimensions[state.dimension].has_sky else DAY_SECONDS
        work = kind.unbroken_seconds(tree.steps[0]) or _long_gathering(facts, state, tree.steps[0])
        sources = [source for goal in tree.steps if (source := source_of(facts, state, goal))]
        is_far = any(source.night or facts.trek(source) for source in sources)
        haunt = sources[0] if tree.steps[0].source and sources and sources[0].night else None
        is_there = haunt is not None and not (haunt.biomes and state.remembered.keys().isdisjoint(haunt.biomes))
        return cls(
            long=kind.is_long or is_far or elapsed >= LONG_JOB,
            deep=any(source.y is not None for source in sources),
            waits=kind.is_long or is_there,  # until then, the day is needed for the trek
            daylight=daylight,
            works_late=work > 0 and daylight <= work + EVENING,
        )


def source_of(facts: GameFacts, state: State, goal: Goal) -> BlockSource | None:
    return facts.easiest_source(goal.source, goal.dimension or state.dimension)


def changes_dimension(tree: GoalTree) -> bool:
    """Whether the goals lead through a portal, and so have a kit of their own."""
    return any(goal.deed == EnterKind.name for goal in tree.steps)


def _long_gathering(facts: GameFacts, state: State, goal: Goal) -> float:
    """Return the seconds that one plan to find and break blocks on the surface takes, if that is minutes."""
    block, source = block_of(facts, goal), source_of(facts, state, goal)
    if not (block and source and goal.is_item) or source.underground:
        return 0
    search = min(LONGEST_SEARCH, source.search * WALK_A_BLOCK) * state.nearby.keys().isdisjoint(goal.source)
    seconds = search + DIG_SECONDS * goal.count / (mean_drop(block.drops, goal.object) or 1)
    return seconds if seconds > EVENING else 0
