"""A plan as a model reads and writes it."""

from collections.abc import Sequence
from typing import Any

from pydantic import BaseModel, Field

from gitm.interface.action_table import ActionTable, action_schema
from gitm.llm.exchange import compact, object_schema
from gitm.records.plans import Action

MOST_ACTIONS = 50
THOUGHTS = {"type": "string", "maxLength": 1500}  # only so that a small model's endless loop comes to an end


class PlanReply(BaseModel):
    """A plan as a model writes it."""

    explanation: str | None = None
    thoughts: str | None = None
    action_list: list[Action] = Field([], max_length=MOST_ACTIONS)
    last_action: Action | None = None  # where assistance has settled it
    done: bool | None = None

    @property
    def actions(self) -> tuple[Action, ...]:
        return (*self.action_list, *filter(None, [self.last_action]))


def plan_text(actions: Sequence[Action]) -> str:
    return compact([action.model_dump() for action in actions])


def action_list_schema(actions: list[dict[str, Any]], most: int = MOST_ACTIONS, least: int = 0) -> dict[str, Any]:
    return {"type": "array", "items": {"anyOf": actions}, "minItems": least, "maxItems": most}


def open_schema(actions: ActionTable) -> dict[str, Any]:
    """The schema of a plan of any actions. It fixes only the form, and is the same for every goal."""
    every = [action_schema(name, spec.arguments_schema()) for name, spec in actions.items()]
    return object_schema({"thoughts": THOUGHTS, "action_list": action_list_schema(every), "done": {"type": "boolean"}})
