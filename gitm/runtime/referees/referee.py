"""The scorer of an episode, which asks the world whether the task is done. It also applies the condition."""

import random
from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from functools import cached_property

from gitm import paths
from gitm.agent.assignment import Assignment
from gitm.agent.state import Stop
from gitm.objectives.kinds import kind_of
from gitm.objectives.scoring import are_met, at_start, still_to_do
from gitm.records.events import (
    ActionStarted,
    Decomposed,
    Event,
    FedBack,
    Interpreted,
    InventoryChanged,
    MobsSeen,
    Perturbed,
    Stepped,
)
from gitm.records.plans import Objective, State
from gitm.records.settings import Condition
from gitm.runtime.referees.checklist import CUT_SHORT, Checklist
from gitm.runtime.referees.stages import Stages
from gitm.runtime.session import Session
from gitm.tasks import blueprints
from gitm.tasks.task import Setback, Task
from gitm.world.commands import CommandError, read_command

PERTURBATIONS = ("execution_error", "interruption", "mission_update")
NEAREST = 4
IDLE = {"wait", "say", "stance"}


def summed(counts: Iterable[Mapping[str, int]]) -> dict[str, int]:
    """Add up the counts of several bodies."""
    return dict(sum(map(Counter, counts), Counter[str]()))


class Referee:
    """Holds an episode's goal, and listens to its events."""

    def __init__(self, session: Session, task: Task, ever_held: Collection[str]) -> None:
        self._resources, self._prepared, self._interface = session.resources, session.prepared, session.interface
        self._task, self._ever_held, self._milestones = task, ever_held, task.milestones
        self._opening = summed(body.status().holdings for body in self._prepared.bodies)
        self._start = State(inventory=self._opening, dimension=self._prepared.body.status().dimension)
        self._has_one_life = task.one_life or any(kind_of(objective).is_long for objective in task.wants)
        self.perturbations: list[str] = []
        self._set_goal(task.objectives_from(self._resources.facts, task.inventory if task.team else self._opening))
        self.assignment = Assignment(self.goal, task.instruction, allows_gear=not (task.checks or task.is_ordered))
        if task.checks:
            self._interface.player.workshop.forbid_extras()

    def _set_goal(self, goal: tuple[Objective, ...]) -> None:
        self.goal = self._left = goal
        self.was_met_at_start = self.has_acted = self._holds(goal)

    def __call__(self, event: Event) -> None:
        if isinstance(event, Interpreted):
            self._set_goal(event.wants)

    @cached_property
    def stages(self) -> Stages:
        return Stages(self._resources, self.goal, self._start, self._milestones)

    def stages_done(self) -> int:
        return max(self.stages.done(self._ever_held, body.status()) for body in self._prepared.bodies)

    def _holds(self, objectives: tuple[Objective, ...]) -> bool:
        return any(are_met(self._resources.facts, objectives, body.status()) for body in self._prepared.bodies)

    def is_met(self) -> bool:
        return self._holds(self.goal)

    def is_over(self) -> bool:
        """Whether to end the episode now, in the middle of an action. Builders first take their scaffolds down."""
        return not (self._prepared.team and self._prepared.team.blueprint) and self.is_met()

    def has_died(self) -> bool:
        """Whether the agent has died in a task that allows it one life."""
        return self._has_one_life and bool(self._prepared.body.status().deaths)

    def is_lost(self) -> bool:
        """Whether the task can no longer be passed, whatever the agent does."""
        return self.has_died()

    def owes_side_request(self) -> bool:
        return False

    def explained(self, stop: Stop) -> Stop:
        """The ending to report for a goal that is not met, given why play stopped."""
        return stop

    def points(self) -> int | None:
        """The score of a task that has no pass mark."""
        return None

    def built(self) -> float | None:
        """The share of the team's blueprint that stands, if it has one."""
        team, block_at = self._prepared.team, self._prepared.block_at
        return blueprints.score(team.blueprint, block_at) if team and team.blueprint and block_at else None


class TeamReferee(Referee):
    """A team succeeds when its blueprint stands, when each meets its own objectives, or when one meets the task's."""

    def _holds(self, objectives: tuple[Objective, ...]) -> bool:
        assert self._prepared.team
        if (built := self.built()) is not None:
            return built == 1
        members = zip(self._prepared.team.roles, self._prepared.bodies, strict=True)
        own = [are_met(self._resources.facts, role.wants, body.status()) for role, body in members if role.wants]
        return all(own) if own else super()._holds(objectives)


class SoloReferee(Referee):
    """Scores one agent, and perturbs it after a seeded number of stages, so midway at any agent's pace.

    A task's own setbacks come under every condition, and its checks must hold beside its goal.
    """

    def __init__(
        self, session: Session, task: Task, ever_held: Mapping[str, float], condition: Condition, seed: int
    ) -> None:
        super().__init__(session, task, ever_held)
        self._text, self._side, self._seed = task.instruction, tuple[Objective, ...](), f"{task.id} {seed}"
        self._due: dict[str, int] = {}  # each perturbation that is still to come, and after how many stages
        self._setbacks = list(task.setbacks)  # that are still to come
        self._checklist = Checklist(session, task, ever_held)
        self._in_turn = [one for one in self.goal if task.is_ordered and not self._holds((one,))]  # not yet reached
        self._out_of_turn: str | None = None  # what was met before what
        kinds = map(kind_of, self.goal)
        self._ends_at_once = self._has_one_life or any(kind.is_fight or kind.needs_owner for kind in kinds)
        self._table = paths.shipped_table("benchmarks", "conditions.toml")
        for name in (name for name in PERTURBATIONS if condition in (name, "combined")):
            last = len(self.stages) - 1
            self._due[name] = self._draw(f"moment of {name}").randint(min(1, last), last)

    def is_met(self) -> bool:
        """Say whether the goal is met, which it never is for an agent that has only waited or talked."""
        is_open = self.has_acted and not self._side and not self.is_lost()
        return is_open and self._holds(self._left) and self._checklist.fault() is None

    def is_lost(self) -> bool:
        return self.has_died() or self._checklist.is_lost or self._out_of_turn is not None

    def explained(self, stop: Stop) -> Stop:
        if self._out_of_turn and stop.status not in CUT_SHORT:
            return Stop("gave_up", f"Failed the order: {self._out_of_turn}.")
        return self._checklist.explained(stop) if self._checklist.is_lost or self._holds(self._left) else stop

    def owes_side_request(self) -> bool:
        return bool(self._side)

    def is_over(self) -> bool:
        """End a lost task, a fight or a delivery as soon as it is decided, which it may be while a reflex runs."""
        return self.is_lost() or (self._ends_at_once and not self._due and self.is_met())

    def __call__(self, event: Event) -> None:
        self._checklist.update()
        if isinstance(event, (Stepped, MobsSeen)):  # most are, and they call for nothing more
            return
        super().__call__(event)
        if self._in_turn and isinstance(event, InventoryChanged | FedBack):
            self._check_order()
        if isinstance(event, InventoryChanged):
            while self._setbacks and (self._holds(self._setbacks[0].once_held) or self._holds(self.goal)):
                self._set_back(self._setbacks.pop(0))
        if isinstance(event, Decomposed | FedBack):
            self._left = still_to_do(self._resources.facts, self._left, self._prepared.body.status())
        if isinstance(event, ActionStarted):
            name = event.action.name.strip().lower()
            self.has_acted = self.has_acted or (name in self._interface.actions and name not in IDLE)
            if self._has_come("execution_error"):
                self._spoil()
        elif isinstance(event, FedBack):
            if self._side and self._holds(self._side):
                self._side = ()
            if self._has_come("mission_update"):
                self._replace_goal()
            if self._has_come("interruption"):
                self._interrupt()
            self.assignment.objectives = self._side or self._left
            self.assignment.text = f"Before you go on, {self._side[0]}." if self._side else self._text

    def _check_order(self) -> None:
        """Cross off the objectives that are reached in their turn. To pass through a later position is no fault."""
        while self._in_turn and self._holds((self._in_turn[0],)):
            self._in_turn.pop(0)
        later = (one for one in self._in_turn[1:] if not any(kind_of(leaf).is_momentary for leaf in one.leaves))
        if not self._out_of_turn and (early := next((one for one in later if self._holds((one,))), None)):
            self._out_of_turn = f'"{early}" was met before "{self._in_turn[0]}"'

    def _has_come(self, name: str) -> bool:
        if name not in self._due or (self.stages_done() < self._due[name] and not self._holds(self.goal)):
            return False
        del self._due[name]
        return True

    def _draw(self, what: str) -> random.Random:
        return random.Random(f"{what} {self._seed}")

    def _report(self, what: str) -> None:
        self.perturbations.append(what)
        self._interface.player.emit(Perturbed(self._interface.status.tick, what))

    def _spoil(self) -> None:
        """Take the held tool away, or make the next action fail."""
        held, take_away = self._prepared.body.status().held, self._prepared.take_away
        if take_away and held and self._resources.facts.items[held].tool and self._draw("error").random() < 0.5:
            take_away(held)
            self._interface.player.observe("look")
            self._report(f"lost the {held}")
        else:
            self._interface.fumbles = True
            self._report("an action failed without effect")

    def _set_back(self, setback: Setback) -> None:
        prepared, facts = self._prepared, self._resources.facts
        assert prepared.take_away and prepared.carry_out
        held = dict(prepared.body.status().inventory)
        for item in (item for name in setback.loses for item in facts.members(name)):
            for _ in range(held.get(item, 0)):
                prepared.take_away(item)
        failed = ""
        for text in setback.commands:
            try:
                prepared.carry_out(read_command(facts, text))
            except CommandError as error:
                failed += f"; the command {text[:120]!r} failed: {error}"
        if setback.new_goal:
            self._switch_to(at_start(facts, setback.new_goal, prepared.body.status()))
        self._report(setback.what + failed)

    def _more(self, name: str, count: int) -> Objective:
        return Objective(name=name, count=self._interface.player.count(self._resources.facts.members(name)) + count)

    def _not_in_goal(self, names: Collection[str]) -> list[str]:
        return [name for name in names if all(name != objective.name for objective in self.goal)]

    def _interrupt(self) -> None:
        requests: Mapping[str, int] = self._table["side_requests"]
        name = self._draw("side").choice(self._not_in_goal(requests))
        self._side = (self._more(name, requests[name]),)
        self._report(f"a side request: {self._side[0]}")

    def _replace_goal(self) -> None:
        def unlikeness(name: str) -> int:
            return abs(Stages(self._resources, [Objective(name=name)], self._start).length - self.stages.length)

        others = self._not_in_goal(self._table["updates"])
        self._switch_to((self._more(self._draw("update").choice(sorted(others, key=unlikeness)[:NEAREST]), 1),))
        self._report(f"the goal was replaced: {self.goal[0]}")

    def _switch_to(self, goal: tuple[Objective, ...]) -> None:
        self.goal = self._left = goal
        self._text = f"Forget the task so far. Now {', and '.join(map(str, goal))}."
        self._milestones, self._in_turn = (), []
        vars(self).pop("stages", None)
        self._due = dict.fromkeys(self._due, 0)  # their moments were stages of the old goal
