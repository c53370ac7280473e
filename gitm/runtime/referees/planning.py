"""The referees of tasks that name no goal to the agent: those with hidden checks, and open-ended play."""

from collections.abc import Mapping

from gitm.agent.state import Stop
from gitm.records.events import Event
from gitm.records.wording import plural
from gitm.runtime.referees.checklist import CUT_SHORT, Checklist
from gitm.runtime.referees.referee import Referee
from gitm.runtime.session import Session
from gitm.tasks.task import Task


class ChecksReferee(Referee):
    """Scores the world as the agent leaves it, by the task's checks. Only a check that is lost ends it early."""

    def __init__(self, session: Session, task: Task, first_held: Mapping[str, float]) -> None:
        self._checklist = Checklist(session, task, first_held)
        super().__init__(session, task, first_held)

    def __call__(self, event: Event) -> None:
        """What the model takes the words to mean changes nothing here."""
        self._checklist.update()

    def is_met(self) -> bool:
        return not self.has_died() and self._checklist.fault() is None

    def is_lost(self) -> bool:
        return self._checklist.is_lost or self.has_died()

    def is_over(self) -> bool:
        return self.is_lost()

    def explained(self, stop: Stop) -> Stop:
        return self._checklist.explained(stop)


class OpenEndedReferee(Referee):
    """Has no pass mark. It gives a point for each kind of item that was ever held, except those of the start."""

    def __call__(self, event: Event) -> None:
        """The model's own goals are not scored."""

    def points(self) -> int:
        items = self._resources.facts.items
        return sum(item not in self._opening and not items[item].token for item in self._ever_held)

    def explained(self, stop: Stop) -> Stop:
        if stop.status in CUT_SHORT:
            return stop
        return Stop("unscored", f"Obtained {plural(self.points(), 'distinct item')}. {stop.reason}")
