"""The errands after a death on a long task: the least kit that gets the agent back to its things, and the portal."""

from collections.abc import Iterator

from gitm.agent.goal_sources.gear import Errand
from gitm.decomposer.dimensions.kits import to_top_up
from gitm.decomposer.goal_tree import GoalTree
from gitm.game.facts import GameFacts
from gitm.game.rows import OVERWORLD
from gitm.interface.living.recovery import KIT
from gitm.objectives.kinds.enter import EnterKind, is_open
from gitm.records.plans import Objective, State


def comeback(facts: GameFacts, state: State, tree: GoalTree) -> Iterator[Errand]:
    """Ask for what it takes to go back for lost things; the Interface makes the trip. If that was in vain, go home."""
    if state.lost_in and state.dimension == OVERWORLD:
        yield tuple(to_top_up(facts, facts.kits[KIT].items(), state))
        if state.lost_in != OVERWORLD and is_open(facts, state.lost_in, state):
            yield (Objective(name=state.lost_in, deed=EnterKind.name),)
    elif not state.lost_in and _is_stripped(facts, state, tree) and is_open(facts, OVERWORLD, state):
        yield (Objective(name=OVERWORLD, deed=EnterKind.name),)


def _is_stripped(facts: GameFacts, state: State, tree: GoalTree) -> bool:
    """Whether it has died in this other dimension, and is back without any armour for mobs whose kit has some."""
    if state.dimension == OVERWORLD or "death" not in state.places:
        return False
    kits = (facts.kits.get(name, ()) for goal in tree.steps if not goal.dimension for name in goal.source[:1])
    takes_armour = any(item in facts.items and facts.items[item].armour for kit in kits for item in kit)
    return takes_armour and not any(facts.items[item].armour for item in state.inventory)
