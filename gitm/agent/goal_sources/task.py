"""The goal source of an episode: its one task."""

from functools import partial

from gitm.agent.assignment import Assignment, GoalSource, Script
from gitm.agent.components import AgentComponents
from gitm.agent.state import Stop
from gitm.interface.interface import Interface
from gitm.records.errors import BudgetError, NoAnswerError
from gitm.records.events import Interpreted
from gitm.world.scheduler import think


class TaskSource(GoalSource):
    """Gives one assignment. If that is a free request, the model first says what it calls for."""

    def __init__(self, assignment: Assignment, components: AgentComponents, interface: Interface) -> None:
        self._assignment, self._interpret, self._interface = assignment, components.interpret, interface

    def assignments(self) -> Script[None]:
        assignment = self._assignment
        if not assignment.objectives and self._interpret:
            try:
                assignment.objectives = yield from think(
                    partial(self._interpret, assignment.text, self._interface.state())
                )
            except (BudgetError, NoAnswerError) as error:
                self.stop = Stop(error.status, str(error))
                return
            self._interface.emit(Interpreted(self._interface.status.tick, assignment.objectives))
        yield assignment
        self.stop = assignment.stop
