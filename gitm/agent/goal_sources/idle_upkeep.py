"""Gets food for an agent that has no assignment."""

from collections.abc import Callable
from functools import cached_property, partial

from gitm.agent.assignment import Assignment, Script
from gitm.agent.goal_sources.provisions import FAMISHED, MEAT_BATCH, WOUNDED, stored_food
from gitm.agent.goal_sources.upkeep import POSTPONED_FOR
from gitm.decomposer.rules import RuleDecomposer
from gitm.game import timing
from gitm.interface.interface import Interface
from gitm.interface.supplies import spare_food
from gitm.planner.rules import RulePlanner
from gitm.records.plans import Action, Objective, Query, State
from gitm.world.scheduler import think

HUNGRY = 12  # food at which an idle agent with nothing to eat goes to get some
MOST_IDLE_PLANS = 2  # for one errand


class IdleUpkeep:
    """Keeps an agent fed while it has no assignment. It plans by rules, so that idling costs no model call."""

    def __init__(self, interface: Interface) -> None:
        self._interface = interface
        self._postponed = 0  # until this tick

    def errand(self, until: Callable[[], bool]) -> Script[bool]:
        """Get food if it is hungry and has none, unless `until` comes true first. Return whether it set out."""
        interface, now = self._interface, self._interface.status
        is_hungry = now.food <= HUNGRY or (now.health <= WOUNDED and now.food < timing.WELL_FED)
        if not is_hungry or now.difficulty == "peaceful" or now.tick < self._postponed:
            return False
        interface.keep({})  # what the last assignment needed may be eaten now
        if spare_food(interface.facts, now.inventory, {}):
            return False
        has_set_out = yield from interface.look_in_chests()
        for _ in range(MOST_IDLE_PLANS):
            if not (actions := (yield from think(partial(self._plan, interface.state())))):
                break
            has_set_out = True
            for action in actions:
                yield (step := Assignment(action=action, until=until))
                if until():
                    return True
                if not (step.feedback and step.feedback.ok):
                    break
            if spare_food(interface.facts, interface.status.inventory, {}):
                return True
        self._postponed = interface.status.tick + POSTPONED_FOR
        return has_set_out

    def _plan(self, state: State) -> tuple[Action, ...]:
        """Plan to take food from a chest, or else to hunt. Only famine is a reason to hunt in the dark."""
        facts = self._interface.facts
        if meal := next(stored_food(facts, state), None):
            return (Action(name="take", args={"object": meal.name, "count": meal.count}),)
        if not timing.until_night(state.time_of_day) and state.food > FAMISHED:
            return ()
        steps = self._decomposer.decompose([Objective(name="meat", count=MEAT_BATCH)], state).steps
        return RulePlanner(facts).plan(Query(goal=steps[0], state=state)).action_list if steps else ()

    @cached_property
    def _decomposer(self) -> RuleDecomposer:
        return RuleDecomposer(self._interface.facts, lambda goal: "")
