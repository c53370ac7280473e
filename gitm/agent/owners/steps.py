"""Carries out the steps of an order that take game time, each as assignments for the agent."""

import math
from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial

from gitm.agent.assignment import Assignment, Script, run_action
from gitm.agent.components import AgentComponents
from gitm.agent.owners.order import Order, OrderStatus
from gitm.agent.owners.wording import coordinates, in_plain_words, listed
from gitm.game.palette import Position
from gitm.game.timing import TICKS_PER_SECOND
from gitm.interface.interface import Interface
from gitm.objectives.kinds import kind_of
from gitm.objectives.kinds.kind import count_held
from gitm.objectives.orders import EVERYTHING, HOME, Step
from gitm.objectives.parser import read_objectives
from gitm.objectives.scoring import at_start
from gitm.records.events import Interpreted
from gitm.records.plans import Action, Objective
from gitm.world.primitives import Wait
from gitm.world.scheduler import think

BY_RULES = ("go_to", "come", "follow", "guard", "take", "sleep")  # kinds that no model is asked to plan
STRAYED = 4  # blocks from where it was told to stay
RETRY_TICKS = 30 * TICKS_PER_SECOND
_WORDING = {
    "give": "give me {}",
    "store": "put {} in the chest",
    "come": "come here",
    "follow": "follow me",
    "guard": "guard me",
}


class StepError(Exception):
    """A step cannot be finished. The message is the reply."""

    def __init__(self, reply: str, status: OrderStatus = "failed") -> None:
        super().__init__(reply)
        self.status = status


class StepRunner:
    """Turns steps into assignments, and remembers what the last order got, which is what "it" means."""

    def __init__(
        self,
        interface: Interface,
        components: AgentComponents,
        rules: AgentComponents,
        time_limit: Callable[[Sequence[Objective]], float],
    ) -> None:
        self._interface, self._player, self._time_limit = interface, interface.player, time_limit
        self._components, self._rules = components, rules
        self._last_got: dict[str, int] = {}
        self._under_way: tuple[Step, Assignment, Counter[str]] | None = None  # with what was held before
        self.deadline: int | None = None  # of the step under way

    def forget_step(self) -> None:
        """Drop the step under way. One that is only broken off goes on where it was, with the same counts."""
        self._under_way = self.deadline = None

    def run(self, order: Order, step: Step) -> Script[str]:
        """Carry out a step that ends by itself, and return the reply. Raises StepError or InputError."""
        player = self._player
        if order.action:
            order.feedback = yield from run_action(order.action)
            if not order.feedback.ok:
                raise StepError(order.feedback.message)
            return order.feedback.message
        if step.verb == "go":
            if (at := player.base.home if step.what == HOME else player.base.places.get(step.what)) is None:
                raise StepError(f"I know no place called {step.what}.", "refused")
            self._set_deadline(())
            yield from self.go(at)
            return f"I am at {step.what}."
        if not self._under_way or self._under_way[0] is not step:
            assignment = yield from self._assignment(order, step)
            self._under_way = step, assignment, Counter(player.status.inventory)
        _, assignment, before = self._under_way
        yield assignment
        return self._outcome(order, assignment, before)

    def go(self, at: Position) -> Script[None]:
        """Walk there; if that fails, first get the blocks or the pickaxe that the way takes."""
        if not (yield from run_action(Action(name="go_to", args={"at": [*at]}))).ok:
            there = read_objectives(self._player.facts, f"go to {coordinates(at)}")
            yield (assignment := Assignment(there, keeps=self._last_got, components=self._rules))
            if assignment.stop:
                raise StepError(in_plain_words(assignment.stop.reason))

    def last(self, order: Order, step: Step, until: Callable[[], bool]) -> Script[None]:
        """Follow, guard or stay until that holds."""
        self.deadline = None
        if step.verb == "stay":
            yield from self._stay(until)
            return
        objectives = at_start(self._player.facts, self._objectives(order, step), self._player.status)
        yield (assignment := Assignment(objectives, keeps=self._last_got, components=self._rules, until=until))
        if assignment.stop:
            raise StepError(in_plain_words(assignment.stop.reason))

    def _stay(self, until: Callable[[], bool]) -> Script[None]:
        player = self._player
        post, next_try = player.position, 0
        while not until():
            if math.dist(post, player.position) > STRAYED and player.status.tick >= next_try:  # it fled, or died
                yield from run_action(Action(name="go_to", args={"at": [*post]}))
                next_try = player.status.tick + RETRY_TICKS
            yield from player.do(Wait(TICKS_PER_SECOND))

    def _assignment(self, order: Order, step: Step) -> Script[Assignment]:
        player, components = self._player, self._components
        if step.verb == "free" and components.interpret:
            objectives = yield from think(partial(components.interpret, step.what, self._interface.state()))
            player.emit(Interpreted(player.status.tick, objectives))
        else:
            objectives = self._objectives(order, step)
        if step.verb != "free" and (step.verb != "goal" or all(one.deed in BY_RULES for one in objectives)):
            components = self._rules
        self._set_deadline(objectives)
        counted = at_start(player.facts, _as_more(objectives), player.status)
        return Assignment(counted, keeps=self._last_got, components=components, deadline=self.deadline)

    def _objectives(self, order: Order, step: Step) -> tuple[Objective, ...]:
        facts, wording = self._player.facts, _WORDING.get(step.verb, "{}")
        if step.verb in ("give", "store") and step.what != EVERYTHING:
            held = self._player.status.inventory
            things = +Counter({name: min(n, count_held(facts, name, held)) for name, n in self._last_got.items()})
            if not things:
                raise StepError("I do not hold what I got last, so name the thing.", "refused")
            texts = [wording.format(f"{count} {name}") for name, count in things.items()]
        else:
            texts = [wording.format(step.what)]
        return tuple(one for text in texts for one in read_objectives(facts, text))

    def _set_deadline(self, objectives: Sequence[Objective]) -> None:
        self.deadline = self._player.status.tick + round(self._time_limit(objectives) * TICKS_PER_SECOND)

    def _outcome(self, order: Order, assignment: Assignment, before: Counter[str]) -> str:
        facts, held, stop = self._player.facts, self._player.status.inventory, assignment.stop
        if stop and stop.status == "budget":
            self.spend_budget()
            raise StepError(f"{stop.reason} From now on I plan by my rules.")
        if stop and stop.status != "unscored":
            is_refused = stop.status == "infeasible" and before == Counter(held)
            raise StepError(in_plain_words(stop.reason), "refused" if is_refused else "failed")
        names = [one.name for one in assignment.objectives if kind_of(one).ends_in_items or one.deed == "take"]
        gained = Counter({name: count_held(facts, name, held) - count_held(facts, name, before) for name in names})
        if not names and any(one.deed in ("mine", "kill", "enchant") or one.options for one in assignment.objectives):
            gained = Counter({name: n - before[name] for name, n in held.items() if not facts.items[name].durability})
        self._last_got = dict(+gained) or self._last_got
        if stop:
            order.is_unscored = True
            return "I think that is done, but I cannot check it."
        return f"Done. I got {listed(+gained)}." if +gained else "Done."

    def spend_budget(self) -> None:
        """Plan by rules from now on, since the model may not be asked again."""
        self._components = self._rules


def _as_more(objectives: Sequence[Objective]) -> list[Objective]:
    """To an owner, "12 logs" is 12 more than are held."""

    def more(one: Objective) -> Objective:
        options = tuple(tuple(_as_more(option)) for option in one.options)
        return one.model_copy(update={"deed": one.deed or "gain", "options": options})

    return [more(one) for one in objectives]
