"""The help from the facts after a failed plan: a reply schema narrowed to the actions that suit the goal."""

from typing import Any

from gitm.decomposer.acquisition import METHODS
from gitm.game.facts import GameFacts
from gitm.game.rows import SILK_TOUCH
from gitm.interface.action_table import ActionTable, action_schema
from gitm.interface.actions.custom import CustomAction
from gitm.llm.exchange import enum_schema, object_schema
from gitm.planner.plan_format import THOUGHTS, action_list_schema
from gitm.planner.search_policy import SearchPolicy
from gitm.records.plans import OBTAIN, Goal, State

MOST_FIRST = 2  # actions before the last: to go up or down, and to explore


def narrowed_schema(facts: GameFacts, actions: ActionTable, goal: Goal, state: State) -> dict[str, Any] | None:
    """The schema of a plan whose `last_action` gets the goal. None unless the facts confirm the goal's route."""
    if goal.unverified or goal.method == OBTAIN:
        return None
    search = SearchPolicy(facts, goal, state)
    choices = search.choices()
    if goal.method == "gather" and goal.tool and goal.tool != SILK_TOUCH:
        choices["equip"] = {"object": enum_schema(goal.tool)}
    if goal.method == "gather" and search.is_in_sight:
        choices["approach"] = {"object": enum_schema(goal.sought)}
    for name, spec in actions.items():
        if issubclass(spec, CustomAction):
            choices[name] = spec.arguments_schema()["properties"]
    first = [action_schema(name, object_schema(choices[name])) for name in actions if name in choices]
    arguments = {"object": enum_schema(goal.target), "count": {"type": "integer", "const": goal.count}}
    last = action_schema(METHODS[goal.method].action, object_schema(arguments))
    before = action_list_schema(first, min(len(first), MOST_FIRST), int(search.is_needed))
    return object_schema({"thoughts": THOUGHTS, **({"action_list": before} if first else {}), "last_action": last})
