"""The baseline that does nothing."""

from typing import Any

from gitm.llm.exchange import Answer, Question, compact

LONGEST_WAIT = 900  # seconds, the most that the action takes
WAITS = 8  # in a plan, so that the 30 plans that a goal gets fill 60 hours
BUDGET = {"max_calls": 100_000, "max_tokens": None, "max_cost": None}  # not the user's: a teammate's wait is short
EMPTY_WORDS = ("wait", "other", "none")  # in a choice, those that commit to nothing, the best first


class IdleBaseline:
    """Plans only to wait, and gives every other question the emptiest answer that its schema takes."""

    def __init__(self) -> None:
        self._plans = 0

    def answer(self, question: Question) -> Answer:
        if not question.about.startswith("plan "):
            return Answer(text=compact(_emptiest(question.reply_schema)))
        self._plans += 1  # whatever the schema, which assistance narrows to plans that act
        # No plan is like the last, or the goal would be given up as a repeated attempt.
        wait = {"name": "wait", "args": {"seconds": LONGEST_WAIT - self._plans % 2}}
        return Answer(text=compact({"thoughts": "", "action_list": [wait] * WAITS, "done": False}))


def _emptiest(schema: dict[str, Any], name: str = "") -> object:
    """Build the least that a schema takes. `name` is that of its property."""
    if "const" in schema:
        return schema["const"]
    if choices := schema.get("enum") or [_emptiest(option, name) for option in schema.get("anyOf", ())]:
        return next((one for word in EMPTY_WORDS for one in choices if f'"{word}"' in compact(one)), choices[0])
    match schema.get("type"):
        case "object":
            return {key: _emptiest(one, key) for key, one in schema["properties"].items() if key in schema["required"]}
        case "array":
            return [
                _emptiest(one) for one in schema.get("prefixItems") or [schema["items"]] * schema.get("minItems", 0)
            ]
        case "integer" | "number":
            return min(max(0, schema.get("minimum", 0)), schema.get("maximum", float("inf")))
        case "boolean":
            return False
        case "null":
            return None
    return "none" if name == "tool" else ""
