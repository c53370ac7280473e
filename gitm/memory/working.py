"""Working memory: the plans tried for one goal, and their feedback."""

import math
from collections.abc import Collection
from typing import Self

from pydantic import BaseModel, model_validator

from gitm.records.plans import Action, Feedback, Turn

MOST_QUERIES = 30
MOST_REPEATS = 3
DOUBT_AFTER = 2


class WorkingMemory(BaseModel):
    """What has been tried for one goal, and what it brought."""

    turns: list[Turn] = []
    gained: int = 0
    ticks: int = 0
    has_failed: bool = False  # through a plan's own fault
    fruitless: int = 0  # plans in a row that brought nothing

    @model_validator(mode="after")
    def _is_consistent(self) -> Self:
        if self.fruitless > len(self.turns) or not all(turn.feedback for turn in self.turns):
            raise ValueError("a turn or its feedback is missing")
        return self

    def add(self, turn: Turn, gained: int, ticks: int) -> None:
        self.turns.append(turn)
        self.gained += max(0, gained)
        self.ticks += ticks
        self.fruitless = 0 if gained > 0 or turn.is_detour else self.fruitless + 1

    def hopeless(self) -> str | None:
        """Say why another plan would be no use; None if it might help."""
        if self.fruitless >= MOST_QUERIES:
            return f"{MOST_QUERIES} plans brought nothing. The last: {self.turns[-1].feedback[-1].message}."
        recent = self.turns[-MOST_REPEATS:]
        if self.fruitless >= MOST_REPEATS and all(_same(turn, recent[0]) for turn in recent):
            return f"the same attempt came to nothing {MOST_REPEATS} times: {recent[-1].feedback[-1].message}."
        return None

    def refusals(self) -> list[Feedback]:
        """The world's refusals of the last two plans, if it has refused both and they brought nothing."""
        endings = [turn.feedback[-1] for turn in self.turns[-DOUBT_AFTER:]]
        is_refused = self.fruitless >= DOUBT_AFTER and all(one.action and not one.ok for one in endings)
        return endings if is_refused else []

    def is_from_memory(self) -> bool:
        """Whether every plan so far, if there was any, was a remembered one, and none has failed."""
        return not self.has_failed and all(turn.plan and turn.plan.made_by == "memory" for turn in self.turns)

    def unrun_actions(self) -> tuple[Action, ...]:
        """The actions of the last plan that were not reached."""
        last = self.turns[-1]
        return last.plan.action_list[len(last.feedback) :] if last.plan else ()

    def useful_actions(self, items: Collection[str]) -> tuple[Action, ...]:
        """The actions that worked, or that brought in some of the items before they failed."""
        return tuple(
            one.action for turn in self.turns for one in turn.feedback if one.action and (one.ok or one.brought(items))
        )


def _same(a: Turn, b: Turn) -> bool:
    """Whether two turns ran the same actions, with the same outcome, in the same place."""
    here, there = a.feedback[-1].state, b.feedback[-1].state
    alike = [(one.action, one.message) for one in a.feedback] == [(one.action, one.message) for one in b.feedback]
    return alike and here.inventory == there.inventory and math.dist(here.position, there.position) < 3
