"""Our agent behind MAGMA's protocol, a turn at a time. All that it remembers travels in the input's memory."""

import json
from collections.abc import Collection, Mapping
from typing import Annotated

from pydantic import BaseModel, Field, ValidationError

from gitm.agent.agent import Agent
from gitm.agent.assignment import Assignment
from gitm.agent.components import AgentComponents
from gitm.agent.remote.messages import ROBOT, Call, Decision, Input, Object
from gitm.agent.state import AgentState
from gitm.decomposer.batches import BatchingDecomposer
from gitm.game.facts import GameFacts
from gitm.objectives.inventory import MOST
from gitm.objectives.scoring import at_start, check_objectives
from gitm.planner.dry_run import DryRun
from gitm.records.errors import BudgetError, InputError, NoAnswerError, first_fault
from gitm.records.events import Event
from gitm.records.plans import Action, Feedback, Objective, State, Times
from gitm.world.body import Status
from gitm.world.commands import BORDER
from gitm.world.scheduler import Routine, Think

TICKS_A_TURN = 300  # the protocol has no clock


class Notes(BaseModel):
    """The memory that one turn leaves for the next."""

    wants: Annotated[list[Objective], Field(max_length=36)] = []
    turn: Times = 0
    state: AgentState = AgentState()
    queue: list[Action] = []  # for a client that sends no state


class Attributes(BaseModel):
    """What gitm reads of an input's attributes."""

    state: State | None = None
    goal: Annotated[list[Objective], Field(max_length=36)] = []
    known_robots: list[Annotated[str, Field(min_length=1)]] = []


class ActionDueError(Exception):
    """Ends a turn: the agent has chosen an action, which the client must run."""

    def __init__(self, action: Action) -> None:
        self.action = action


class ClientInterface:
    """Stands in for the Interface for one turn, with the client's state and its news of the last action."""

    def __init__(self, facts: GameFacts, state: State, notes: Notes, failure: str | None) -> None:
        self.facts, self._state, self._failure, self._has_news = facts, state, failure, notes.state.attempt is not None
        self.status = Status(
            notes.turn * TICKS_A_TURN, state.position, state.health, air=0, deaths=0, inventory=state.inventory,
            uses=state.uses, free_slots=0, held=None, deeds=state.deeds, dimension=state.dimension,
        )  # fmt: skip

    def state(self) -> State:
        return self._state

    def run(self, action: Action) -> Routine[Feedback]:
        if not self._has_news:
            raise ActionDueError(action)
        yield from ()
        self._has_news = False
        now = self._state
        state = State(inventory=now.inventory, position=now.position, dimension=now.dimension)  # to keep memory small
        return Feedback(action=action, ok=self._failure is None, message=self._failure or "done", state=state)

    def look_in_chests(self) -> Routine[bool]:
        yield from ()
        return False

    def keep(self, needed: Mapping[str, int], *, is_bound_for_the_end: bool = False) -> None:
        pass

    def emit(self, event: Event) -> None:
        pass

    def why_no_drops(self, items: Collection[str]) -> None:
        pass


class Responder:
    """Answers one input with the agent's next action, or with a sentence on why there is none."""

    def __init__(self, facts: GameFacts, components: AgentComponents) -> None:
        self._facts, self._components = facts, components
        self._decomposer = BatchingDecomposer(facts, components.decomposer)

    def respond(self, one: Input) -> tuple[Decision, Object]:
        """The decision, and the new memory. Raises GitmError or BadReplyError."""
        try:
            return self._respond(one)
        except ValidationError as error:
            raise InputError(f"The memory or the attributes cannot be used: {first_fault(error, 'the body')}") from None

    def _respond(self, one: Input) -> tuple[Decision, Object]:
        given = Attributes.model_validate(one.attributes)
        self._check(given.state)
        if one.instruction.type == "user":
            notes = Notes(wants=given.goal or list(self._components.understand(self._facts, one.instruction.content)))
        else:
            notes = Notes.model_validate(one.memory.get("gitm", {}))
        if not notes.wants:
            raise InputError("There is no goal yet. Send a `user` instruction first, and the memory that came back.")
        check_objectives(self._facts, notes.wants)
        held = given.state.inventory if given.state else {}
        notes.wants = list(at_start(self._facts, notes.wants, State(inventory=held)))
        failure = _failure(one.instruction.content) if one.instruction.type == "env" else None
        answer = self._take_turn(notes, given.state, failure) if given.state else self._plan_blind(notes, failure)
        notes.turn += 1
        if isinstance(answer, str):
            decision = Decision(say=answer)
        else:
            robot = next(iter(given.known_robots), ROBOT)
            decision = Decision(tool_calls=[Call(name=answer.name, arguments=answer.args, target_robot_name=robot)])
        return decision, one.memory | {"gitm": notes.model_dump(mode="json", exclude_defaults=True)}

    def _check(self, state: State | None) -> None:
        if state is None:
            return
        if max(map(abs, state.position)) > 2 * BORDER:
            raise InputError("The state's position is outside the world.")
        for item, count in (*state.inventory.items(), *state.uses.items()):
            if item not in self._facts.items or not 0 <= count <= 1000 * MOST:
                raise InputError(f"The state cannot hold {count} {item[:80]}.")

    def _plan_blind(self, notes: Notes, failure: str | None) -> Action | str:
        """With no state to go by, it writes all the actions from bare hands, and hands them out while they work."""
        if failure is not None:
            return f"I cannot go on without the state in the attributes, since an action failed: {failure}"
        if not (notes.turn or notes.queue):
            dry_run = DryRun(self._components.planner, State())
            if reason := dry_run.pursue(self._facts, self._decomposer, notes.wants):
                return reason
            notes.queue = dry_run.actions
        return notes.queue.pop(0) if notes.queue else "Done."

    def _take_turn(self, notes: Notes, state: State, failure: str | None) -> Action | str:
        """Run the agent's loop from where the last turn left it, as far as its next action."""
        assignment = Assignment(tuple(notes.wants), state=notes.state)
        agent = Agent(self._components, ClientInterface(self._facts, state, notes, failure))
        try:
            for request in agent.pursue(assignment):
                assert isinstance(request, Think)
                request.work()
        except ActionDueError as due:
            return due.action
        if (stop := assignment.stop) and stop.status in (BudgetError.status, NoAnswerError.status):
            raise (BudgetError if stop.status == BudgetError.status else NoAnswerError)(stop.reason)
        return stop.reason if stop and stop.status != "unscored" else "Done."


def _failure(content: str) -> str | None:
    """The error that the environment reports of the last action, if any."""
    try:
        news = json.loads(content)
    except (ValueError, RecursionError):
        return None
    return str(news["error"])[:500] if isinstance(news, dict) and news.get("error") is not None else None
