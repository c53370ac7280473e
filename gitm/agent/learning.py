"""What goes into long-term memory when a plan has met its goal, or has brought nothing."""

from collections.abc import Sequence
from contextlib import suppress
from functools import partial

from gitm.agent.components import AgentComponents
from gitm.agent.state import AgentState
from gitm.decomposer.acquisition import ACTION_FOR
from gitm.game.facts import GameFacts
from gitm.game.timing import TICKS_PER_SECOND
from gitm.interface import action_table
from gitm.interface.player import ActionError
from gitm.memory import plan_ranking
from gitm.memory.fitting import generalise, with_final_action
from gitm.memory.working import WorkingMemory
from gitm.records.errors import BudgetError, ModelError
from gitm.records.plans import TAKE, Action, Goal, Reference
from gitm.world.scheduler import Routine, think


class Learner:
    """Writes successes and failures to long-term memory. Only plans that get an item are remembered."""

    def __init__(self, components: AgentComponents, facts: GameFacts) -> None:
        self._components, self._memory, self._facts = components, components.memory, facts

    def success(self, goal: Goal, working: WorkingMemory, reference: Reference | None) -> Routine[None]:
        """Remember what worked. A plan that is the reference plan over again keeps that one's origin."""
        if not (self._memory.learns and goal.is_item) or goal.method == TAKE:
            return
        target, components = goal.target, self._components
        if reference and working.is_from_memory():
            actions = generalise(reference.actions, target)
        else:
            worked = self._for_any_source(working, target)
            actions = generalise(
                with_final_action(worked, self._spelled(working.unrun_actions()), target, ACTION_FOR), target
            )
        if not actions:
            return
        followed = reference if reference and generalise(reference.actions, target) == actions else None
        success = Reference(
            goal=target,
            count=working.gained,
            actions=actions,
            planner=followed.planner if followed else components.planner.name,
            game_seconds=working.ticks / TICKS_PER_SECOND,
        )
        self._memory.change(target, partial(plan_ranking.succeeded, success=success))
        if components.summarise and plan_ranking.summary_is_due(plans := self._memory.plans(target)):
            with suppress(BudgetError, ModelError):  # it stays due, and the run may yet end without another call
                summary = yield from think(partial(components.summarise, plans))
                self._memory.change(target, partial(plan_ranking.summarised, summary=summary))

    def review_fruitless_plan(self, state: AgentState, steps: Sequence[Goal]) -> None:
        """A plan that brought nothing has failed, unless its goal now lacks a prerequisite, such as a worn-out tool."""
        fruitless, state.fruitless = state.fruitless, None
        if not (fruitless and steps and steps[0].key == fruitless[0].key):
            return
        goal, plan = fruitless
        state.working(goal).has_failed = True
        if len(actions := self._spelled(plan.action_list)) == len(plan.action_list):
            self._memory.change(goal.target, partial(plan_ranking.failed, actions=generalise(actions, goal.target)))

    def _for_any_source(self, working: WorkingMemory, target: str) -> list[Action]:
        """The actions that helped. One that got the target under another name, as mining stone does, now names it."""
        items = self._facts.members(target)
        gains = (one.action for turn in working.turns for one in turn.feedback if one.action and one.brought(items))
        sources = [one.args.get("object") for one in self._spelled([*gains]) if one.name in ACTION_FOR.values()]
        return [
            Action(name=one.name, args=one.args | {"object": target}) if one.args.get("object", "") in sources else one
            for one in self._spelled(working.useful_actions(items))
        ]

    def _spelled(self, actions: Sequence[Action]) -> list[Action]:
        """Normalise the names in the actions, and leave out those that are invalid."""
        spelled = []
        for action in actions:
            with suppress(ActionError):
                spelled.append(action_table.spelled(action, self._facts))
        return spelled
