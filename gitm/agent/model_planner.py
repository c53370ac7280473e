"""The LLM planner: four fixed prompt sections, this goal's earlier queries and replies, and then the query."""

import json
import re
from collections.abc import Sequence

from pydantic import BaseModel, Field, ValidationError

from gitm import paths
from gitm.agent.planner import NoPlanError
from gitm.game.names import counts
from gitm.interface import table
from gitm.llm.chat import Chat, CutOffError, Message
from gitm.records.plans import Action, Feedback, Plan, Query

SECTIONS = ("action_interface", "query_illustration", "response_format", "interaction_guideline")
TURNS_SHOWN = 3
MOST_ACTIONS = 12
LONGEST_REPLY = 100_000
NEARBY_SHOWN = 8


class Reply(BaseModel):
    explanation: str | None = None
    thoughts: str | None = None
    action_list: list[Action] = Field(min_length=1, max_length=MOST_ACTIONS)


class ModelPlanner:
    def __init__(self, chat: Chat) -> None:
        self._chat = chat
        self.name = f"model:{chat.model}"
        self.model_calls = 0
        sections = (paths.shipped("prompts", f"{section}.md").read_text("utf-8").strip() for section in SECTIONS)
        self._instructions = "\n\n".join(sections).replace("{actions}", table.describe_actions())
        self._schema = {
            "title": "plan",
            "type": "object",
            "properties": {
                "explanation": {"type": "string"},
                "thoughts": {"type": "string"},
                "action_list": {
                    "type": "array",
                    "items": table.action_schema(),
                    "minItems": 1,
                    "maxItems": MOST_ACTIONS,
                },
            },
            "required": ["explanation", "thoughts", "action_list"],
            "additionalProperties": False,
        }

    def plan(self, query: Query) -> Plan:
        messages: list[Message] = [("system", self._instructions)]
        feedback: Sequence[Feedback] = ()
        for turn in query.history[-TURNS_SHOWN:]:
            if turn.plan:
                asked = f"Goal: more {query.goal.target}\nFeedback: {_feedback(feedback)}"
                messages += [("user", asked), ("assistant", turn.plan.model_dump_json(exclude={"made_by"}))]
            feedback = turn.feedback
        self.model_calls += 1
        try:
            return read_plan(self._chat.ask([*messages, ("user", _question(query, feedback))], self._schema))
        except CutOffError:
            raise NoPlanError("your reply was cut off; write less") from None


def read_plan(text: str) -> Plan:
    """The plan in a reply. What a model writes while thinking aloud is never taken for it."""
    if len(text) > LONGEST_REPLY:
        raise NoPlanError("your reply was too long")
    answer = text.rpartition("</think>")[2].partition("<think>")[0]
    fenced = re.findall(r"```(?:json)?\s*(\{.*?)```", answer, re.DOTALL)
    answer = fenced[-1] if fenced else answer
    try:
        reply = Reply.model_validate_json(answer[answer.find("{") : answer.rfind("}") + 1])
    except ValidationError as error:
        fault = error.errors()[0]
        place = ".".join(map(str, fault["loc"])) or "reply"
        raise NoPlanError(f"your reply was not a plan in the response format ({place}: {fault['msg']})") from None
    return Plan(
        explanation=reply.explanation or "",
        thoughts=reply.thoughts or "",
        action_list=tuple(reply.action_list),
        made_by="model",
    )


def _question(query: Query, feedback: Sequence[Feedback]) -> str:
    goal, state = query.goal, query.state
    nearby = sorted(state.nearby, key=lambda block: (block not in goal.source, state.nearby[block].distance))
    lines = {
        "Goal": f"{goal.count} more {goal.target}",
        "Materials": counts(goal.material),
        "Fuel": counts(goal.fuel),
        "Tool": goal.tool,
        "Info": goal.info,
        "Inventory": counts(state.inventory) or "empty",
        "Place": f"{state.biome}, y={state.position[1]}, {'underground' if state.underground else 'on the surface'}",
        "In sight": ", ".join([*state.stations, *nearby[:NEARBY_SHOWN]]) or "nothing of use",
        "Feedback": _feedback(feedback),
        "Reference plan": query.reference and json.dumps([action.model_dump() for action in query.reference.actions]),
    }
    return "\n".join(f"{label}: {text}" for label, text in lines.items() if text)


def _feedback(feedback: Sequence[Feedback]) -> str:
    def line(one: Feedback) -> str:
        change = ", ".join(f"{count:+} {item}" for item, count in one.change.items())
        return f"{one.action or 'The plan'} {'worked' if one.ok else 'failed'}: {one.message}." + (
            change and f" ({change})"
        )

    return " ".join(map(line, feedback)) or "none yet"
