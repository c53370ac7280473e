"""Long-term memory as one episode has it.

It starts from a snapshot and never reads the store again, so a run does not depend on what others write meanwhile.
"""

import logging
from collections.abc import Callable, Iterable, Mapping, Sequence
from copy import copy
from functools import partial
from itertools import groupby

from gitm.memory import plan_ranking
from gitm.memory.fitting import ActionFor, fit_to_goal, gets, is_portable, suits
from gitm.memory.plan_ranking import GoalPlans
from gitm.memory.snapshot import CachedReply, Snapshot
from gitm.memory.store import MemoryStore
from gitm.records.errors import InputError
from gitm.records.plans import OBTAIN, TAKE, Goal, Reference

Similar = Callable[[str, Sequence[str]], list[str]]  # those of the names that are like the first, the nearest first


class Memory:
    """The paper's Memory: reference plans by goal, and the Decomposer's cached replies."""

    def __init__(
        self,
        snapshot: Snapshot,
        similar: Similar,
        action_for: ActionFor,
        *,
        learns: bool,
        store: MemoryStore | None = None,
    ) -> None:
        """Start from a snapshot. What is learned also goes to the store, if there is one."""
        self.snapshot, self.learns, self._similar, self._store = snapshot, learns, similar, store
        self._action_for = action_for
        self._own, self._starter = plans_by_goal(snapshot.plans), plans_by_goal(snapshot.starter)
        self._owner: str | None = None
        self._own |= plans_by_goal(plan_ranking.owned_by(snapshot.plans, None))  # before any unassisted ones
        self._replies = {(one.planner, one.context, one.subject): one for one in snapshot.replies}
        self.failure: InputError | None = None  # why the store could not be written, after which it is left alone

    def of_unassisted(self, model: str) -> "Memory":
        """The same memory with only the plans that this model made unassisted, and which marks new ones as such."""
        memory = copy(self)
        memory._owner, memory._starter = model, {}
        memory._own = plans_by_goal(plan_ranking.owned_by(self.snapshot.plans, model))
        return memory

    def plans(self, goal: str) -> GoalPlans:
        return self._own.get(goal, ())

    def reference(self, goal: Goal, *, or_starter: bool) -> Reference | None:
        """The plan to show the planner: the goal's own, a starter plan, or a similar goal's."""
        starter = self._starter if or_starter else {}
        plans = [plan_ranking.reference_plan(self._plans_for(goal, held)) for held in (self._own, starter)]
        plan = next(filter(None, plans), None) or self._borrow(goal, starter | self._own, plan_ranking.reference_plan)
        return plan and fit_to_goal(plan, goal, self._action_for)

    def proven(self, goal: Goal) -> Reference | None:
        """The plan to run without asking the planner. A starter plan counts only once it has worked here."""
        if own := self._plans_for(goal, self._own):
            plan = plan_ranking.proven(own)
        else:
            plan = self._borrow(goal, self._own, _proven_and_portable)
        return plan and fit_to_goal(plan, goal, self._action_for)

    def change(self, goal: str, change: Callable[[GoalPlans], GoalPlans]) -> None:
        change = partial(plan_ranking.among, owner=self._owner, change=change)
        if self.learns and (plans := plan_ranking.owned_by(change(self.plans(goal)), self._owner)):
            self._own[goal] = plans
            self._save(lambda store: store.change(goal, change))

    def cached(self, planner: str, context: str, subject: str) -> CachedReply | None:
        return self._replies.get((planner, context, subject))

    def cache(self, reply: CachedReply) -> None:
        self._replies[reply.planner, reply.context, reply.subject] = reply
        self._save(lambda store: store.cache(reply))

    def _plans_for(self, goal: Goal, held: Mapping[str, GoalPlans]) -> GoalPlans:
        """The goal's plans, less those that use another method than it does: wool is hunted, shorn or crafted."""
        plans, action_for = held.get(goal.target, ()), self._action_for
        if goal.method == OBTAIN:
            return plans
        if goal.method == TAKE:
            return ()
        return tuple(
            plan
            for plan in plans
            if suits(plan, goal, action_for) or not any(gets(a, goal.target, action_for) for a in plan.actions)
        )

    def _save(self, write: Callable[[MemoryStore], None]) -> None:
        """Write to the store. A failure, as on a full disk, gives one warning and does not end the episode."""
        if self._store and not self.failure:
            try:
                write(self._store)
            except InputError as error:
                self.failure = error
                logging.getLogger(__name__).warning("Playing on, but nothing more is saved to memory. %s", error)

    def _borrow(
        self, goal: Goal, held: Mapping[str, GoalPlans], choose: Callable[[GoalPlans], Reference | None]
    ) -> Reference | None:
        plans = {
            name: plan for name in sorted(held) if (plan := choose(held[name])) and suits(plan, goal, self._action_for)
        }
        return next((plans[name] for name in self._similar(goal.target, list(plans))), None)


def _proven_and_portable(plans: GoalPlans) -> Reference | None:
    plan = plan_ranking.proven(plans)
    return plan if plan and is_portable(plan) else None


def plans_by_goal(plans: Iterable[Reference]) -> dict[str, GoalPlans]:
    by_goal = groupby(sorted(plans, key=lambda plan: plan.goal), lambda plan: plan.goal)
    return {goal: tuple(group) for goal, group in by_goal}
