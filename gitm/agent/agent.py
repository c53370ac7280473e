"""The loop that joins the Decomposer, the Planner, the Interface and the Memory."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from gitm.agent.decomposer import Decomposer
from gitm.agent.planner import NoPlanError, Planner
from gitm.game.timing import TICKS_PER_SECOND
from gitm.interface.interface import Interface
from gitm.memory.store import Memory
from gitm.memory.working import WorkingMemory
from gitm.records.events import Decomposed, FedBack, GoalMet, Planned
from gitm.records.plans import Feedback, Goal, Query, Reference, Turn, Want
from gitm.records.results import Status
from gitm.world.scheduler import Routine, think

MOST_DEATHS = 3


@dataclass(frozen=True)
class Stop:
    status: Status
    reason: str


class Agent:
    def __init__(self, decomposer: Decomposer, planner: Planner, interface: Interface, memory: Memory) -> None:
        self._decomposer, self._planner, self._interface, self._memory = decomposer, planner, interface, memory
        self._facts, self._emit = interface.player.facts, interface.player.emit
        self._working: defaultdict[str, WorkingMemory] = defaultdict(WorkingMemory)
        self.stop: Stop | None = None  # why it ended short of the goal

    def pursue(self, wants: Sequence[Want]) -> Routine[None]:
        """Decompose from the state as it is, carry out one plan for the first goal, and start over."""
        interface = self._interface
        while self.stop is None:
            tree = self._decomposer.decompose(wants, interface.state())
            self._emit(Decomposed(interface.status.tick, tree.steps, tree.parents))
            if tree.reason:
                self.stop = Stop("infeasible", tree.reason)
            elif not tree.steps:
                return
            elif hunt := next((goal for goal in tree.steps if goal.method == "hunt"), None):
                self.stop = Stop("infeasible", f"It takes {hunt.object} from a {hunt.source[0]}, and gitm cannot hunt.")
            elif interface.status.deaths >= MOST_DEATHS:
                self.stop = Stop("died", f"The agent died {MOST_DEATHS} times.")
            elif reason := self._working[tree.steps[0].target].hopeless():
                self.stop = Stop("gave_up", f"Gave up on {tree.steps[0].target}: {reason}")
            else:
                wanted = Counter({item: want.count for want in wants for item in self._facts.members(want.name)})
                interface.keep(tree.uses() + wanted)
                yield from self._attempt(tree.steps[0])

    def _attempt(self, goal: Goal) -> Routine[None]:
        interface, working = self._interface, self._working[goal.target]
        items, started = self._facts.members(goal.target), interface.status.tick
        held = interface.player.count(items)
        reference = self._memory.reference(goal.target)
        query = Query(goal=goal, state=interface.state(), history=tuple(working.turns), reference=reference)
        try:
            plan = yield from think(lambda: self._planner.plan(query))
        except NoPlanError as error:
            complaint = Feedback(action=None, ok=False, message=str(error), state=query.state)
            self._emit(FedBack(interface.status.tick, complaint))
            working.add(Turn(plan=None, feedback=(complaint,)), gained=0, ticks=0)
            return
        self._emit(Planned(interface.status.tick, goal, plan, reference.planner if reference else None))
        feedback, gained = [], 0
        for action in plan.action_list:
            feedback.append((yield from interface.run(action)))
            gained = interface.player.count(items) - held
            if not feedback[-1].ok or gained >= goal.count:
                break
        working.add(Turn(plan=plan, feedback=tuple(feedback)), gained, interface.status.tick - started)
        if gained >= goal.count:
            self._emit(GoalMet(interface.status.tick, goal))
            self._remember(goal, self._working.pop(goal.target))

    def _remember(self, goal: Goal, working: WorkingMemory) -> None:
        self._memory.record(
            Reference(
                goal=goal.target,
                count=working.gained,
                actions=working.useful_actions(self._facts.members(goal.target)),
                planner=self._planner.name,
                game_seconds=working.ticks / TICKS_PER_SECOND,
            )
        )
