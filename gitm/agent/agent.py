"""The one loop, which joins the paper's four parts: Decomposer, Planner, Interface and Memory."""

from collections import Counter
from collections.abc import Collection, Mapping
from contextlib import closing, suppress
from functools import partial
from typing import Protocol

from gitm.agent.assignment import Assignment, GoalSource
from gitm.agent.components import AgentComponents, in_batches
from gitm.agent.goal_sources.upkeep import next_errand
from gitm.agent.learning import Learner
from gitm.agent.state import PlanAttempt, Stop
from gitm.decomposer.chests import needs_supplies
from gitm.decomposer.goal_tree import Decomposer, GoalTree
from gitm.decomposer.llm.decomposer import LLMDecomposer
from gitm.decomposer.objectives import goal_tree
from gitm.game.facts import GameFacts
from gitm.game.rows import END
from gitm.llm.replies import BadReplyError
from gitm.objectives.kinds import kind_of
from gitm.objectives.kinds.enter import EnterKind
from gitm.objectives.scoring import are_met, still_to_do
from gitm.records.errors import BudgetError, NoAnswerError
from gitm.records.events import Decomposed, Event, FedBack, GoalMet, Planned
from gitm.records.plans import Action, Feedback, Goal, State, Turn
from gitm.world.body import Status
from gitm.world.primitives import DONE
from gitm.world.scheduler import Routine, think


class AgentInterface(Protocol):
    """What the loop needs of the Interface. Behind MAGMA's protocol, the client takes its place."""

    @property
    def facts(self) -> GameFacts: ...

    @property
    def status(self) -> Status: ...

    def state(self) -> State: ...

    def run(self, action: Action) -> Routine[Feedback]: ...

    def look_in_chests(self) -> Routine[bool]: ...

    def keep(self, needed: Mapping[str, int], *, is_bound_for_the_end: bool = False) -> None: ...

    def emit(self, event: Event) -> None: ...

    def why_no_drops(self, items: Collection[str]) -> str | None: ...


class Agent:
    """Takes an objective, decomposes it, plans for the first goal, acts, and learns; and again until it is met."""

    def __init__(self, components: AgentComponents, interface: AgentInterface) -> None:
        self._components, self._interface = components, interface
        self._learner = Learner(components, interface.facts)
        self._looked_in_chests_for: Assignment | None = None

    def run(self, source: GoalSource) -> Routine[None]:
        """Pursue each assignment of a goal source, until it has no more."""
        with closing(source.assignments()) as script, suppress(StopIteration):
            request = next(script)
            while True:
                if isinstance(request, Assignment):
                    agent = Agent(request.components, self._interface) if request.components else self
                    yield from _supervised(agent.pursue(request), request)
                    request = script.send(DONE)
                else:
                    request = script.send((yield request))

    def pursue(self, assignment: Assignment) -> Routine[None]:
        """Work until the assignment is done, or its `stop` says why not."""
        if assignment.action:
            assignment.feedback = yield from self._interface.run(assignment.action)
            return
        state = assignment.state
        try:
            while not assignment.stop:
                if attempt := state.attempt:
                    yield from self._act(assignment, attempt)
                    yield from self._learn(assignment, attempt)
                elif tree := (yield from self._decompose(assignment)):
                    state.attempt = yield from self._plan(assignment, tree)
                else:
                    return
        except (BudgetError, NoAnswerError) as error:
            assignment.stop = Stop(error.status, str(error))

    def _decompose(self, assignment: Assignment) -> Routine[GoalTree | None]:
        """The Decomposer: a tree that is made anew from the state; None if there is no goal to plan for."""
        interface, state, facts = self._interface, assignment.state, self._interface.facts
        state.note_status(interface.status)
        if assignment.objectives == state.carried_out:
            assignment.stop = Stop("unscored", "The planner says that it is done. The world cannot check the outcome.")
            return None
        assignment.objectives = still_to_do(facts, assignment.objectives, interface.status)
        decomposer = in_batches(facts, self._decomposer(assignment))
        objectives = state.under_way(assignment.objectives)
        tree = yield from think(partial(goal_tree, facts, decomposer, objectives, interface.state()))
        if needs_supplies(tree) and (yield from self._look_in_chests(assignment)):
            tree = yield from think(partial(goal_tree, facts, decomposer, objectives, interface.state()))
        kept = tree.uses() + Counter(assignment.kept(facts))
        is_bound_for_the_end = any((goal.deed, goal.object) == (EnterKind.name, END) for goal in tree.steps)
        errand = yield from next_errand(
            facts, self._components, assignment, tree, interface.state, interface.status.tick
        )
        state.is_on_errand = errand is not None
        if errand:
            tree, kept = errand, kept + errand.uses() + Counter(root.goal.object for root in errand.roots)
        interface.emit(Decomposed(interface.status.tick, tree.steps, tree.parents))
        self._learner.review_fruitless_plan(state, tree.steps)
        if not tree.steps:
            assignment.stop = Stop("infeasible", tree.reason) if tree.reason else None
            return None
        assignment.stop = state.reason_to_stop(tree.steps[0], interface.status.tick)
        if assignment.stop and not (yield from self._move_off(assignment, tree.steps[0])):
            return None
        interface.keep(kept, is_bound_for_the_end=is_bound_for_the_end)
        return tree

    def _move_off(self, assignment: Assignment, goal: Goal) -> Routine[bool]:
        """Rather than give a long task up, have the rules try its goal from another place. Return whether they will."""
        components, now, stop = self._components, self._interface.status, assignment.stop
        may_go_on = components.runs_errands and assignment.allows_errands and not components.model
        if not (may_go_on and stop and stop.status == "gave_up"):
            return False
        if walk := assignment.state.start_afresh(goal, now.position, now.tick, assignment.deadline):
            assignment.stop = None
            yield from self._interface.run(walk)
        return walk is not None

    def _look_in_chests(self, assignment: Assignment) -> Routine[bool]:
        """Once for an assignment, see what an owner may have put into the chests."""
        if assignment is self._looked_in_chests_for:
            return False
        self._looked_in_chests_for = assignment
        return (yield from self._interface.look_in_chests())

    def _plan(self, assignment: Assignment, tree: GoalTree) -> Routine[PlanAttempt | None]:
        """The Planner: a plan for the first goal. None if it has none, or its reply was unusable."""
        interface, state, goal = self._interface, assignment.state, tree.steps[0]
        working, started, before = state.working(goal), interface.status.tick, self._count(goal)
        if state.is_on_errand or assignment.decomposer:
            self._components.count_assist("errand" if state.is_on_errand else "team goal")
        query = assignment.query(tree.steps, interface.state(), started)
        try:
            plan, reference = yield from think(
                partial(self._components.plan, query, may_reuse=working.is_from_memory())
            )
        except BadReplyError as error:
            complaint = Feedback(action=None, ok=False, message=str(error), state=interface.state())
            interface.emit(FedBack(interface.status.tick, complaint))
            working.add(Turn(plan=None, feedback=(complaint,)), gained=0, ticks=0)
            state.has_failed = True
            return None
        if not plan.action_list:
            if plan.made_by == "model":  # it has nothing to add to a free task
                state.carried_out = assignment.objectives
            else:
                assignment.stop = Stop("gave_up", plan.explanation or f"The planner has no plan for {goal.key}.")
            return None
        interface.emit(Planned(interface.status.tick, goal, plan, reference.planner if reference else None))
        serves = None if (parent := tree.parents[0]) is None else tree.steps[parent]
        return PlanAttempt.model_construct(
            goal=goal, serves=serves, plan=plan, reference=reference, started=started, count_before=before
        )

    def _act(self, assignment: Assignment, attempt: PlanAttempt) -> Routine[None]:
        """The Interface: run the plan until an action fails or the objectives change.

        A model's plan runs on past its goal, as long as anything is left to do. Any other ends with its goal.
        """
        interface, objectives, kind = self._interface, assignment.objectives, kind_of(attempt.goal)
        for action in attempt.actions_left:
            attempt.note(feedback := (yield from interface.run(action)), self._count(attempt.goal))
            if attempt.plan.made_by == "model":
                is_over = not assignment.finishes_plans and are_met(interface.facts, objectives, interface.status)
            else:
                is_over = attempt.met_after is not None
            if not feedback.ok or is_over or assignment.objectives != objectives:
                break
        assignment.state.attempt = None
        if attempt.feedback[-1].ok and not kind.shows_progress:
            attempt.take_on_trust(took_time=interface.status.tick > attempt.started)
            if attempt.met_after and kind.ends_with_plan:
                assignment.state.carried_out = objectives

    def _learn(self, assignment: Assignment, attempt: PlanAttempt) -> Routine[None]:
        """The Memory: add the attempt to working memory, and a success to long-term memory."""
        interface, state, goal = self._interface, assignment.state, attempt.goal
        working, turn = state.working(goal), Turn(plan=attempt.plan, feedback=(*attempt.feedback[: attempt.met_after],))
        working.add(turn, attempt.gained, interface.status.tick - attempt.started)
        state.cut_short = next((one for one in attempt.feedback[len(turn.feedback) :] if not one.ok), None)
        if attempt.met_after:
            interface.emit(GoalMet(interface.status.tick, goal))
            del state.memories[goal.key]
            yield from self._learner.success(goal, working, attempt.reference)
        elif working.fruitless:
            state.has_failed, state.fruitless = True, (goal, attempt.plan) if goal.is_item else None
            members = interface.facts.members(goal.target)
            if goal.is_item and not state.is_on_errand and (reason := interface.why_no_drops(members)):
                assignment.stop = Stop("gave_up", f"Gave up on {goal.key}: {reason}.")
            elif self._components.hears_feedback:
                yield from self._reconsider(assignment, attempt)

    def _reconsider(self, assignment: Assignment, attempt: PlanAttempt) -> Routine[None]:
        """While the world keeps refusing, ask the model in turn about the goal's route and about the one above it."""
        working, decomposer = assignment.state.working(attempt.goal), self._decomposer(assignment)
        if isinstance(decomposer, LLMDecomposer) and (refusals := working.refusals()):
            doubted = attempt.serves if attempt.serves and working.fruitless % 2 else attempt.goal
            yield from think(partial(decomposer.reconsider, doubted, attempt.goal, refusals))

    def _decomposer(self, assignment: Assignment) -> Decomposer:
        own = self._components.decomposer_for(assignment.objectives, has_failed=assignment.state.has_failed)
        return assignment.decomposer or own

    def _count(self, goal: Goal) -> int:
        return kind_of(goal).progress(self._interface.facts, goal.target, self._interface.status)


def _supervised(work: Routine[None], assignment: Assignment) -> Routine[None]:
    """Do the work a primitive at a time, and drop it when the assignment is cancelled or no longer needed."""
    with closing(work), suppress(StopIteration):
        request = next(work)
        while True:
            request = work.send((yield request))
            if assignment.between_steps:
                yield from assignment.between_steps()
            if assignment.is_cancelled or (assignment.until and assignment.until()):
                return
