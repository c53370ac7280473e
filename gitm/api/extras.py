"""Checks a user's own planner and actions."""

import inspect
import pickle
import re
import sys
from collections.abc import Sequence
from dataclasses import dataclass

from gitm.interface.actions.custom import CustomAction
from gitm.planner.protocol import Planner
from gitm.records.errors import InputError
from gitm.records.plans import Plan, Query
from gitm.runtime.resources import Extras

# The actions of 0.7.0. A user's action may replace any later one, since their program may have had the name first.
RESERVED = """
    equip explore approach mine attack dig_down go_up craft smelt apply farm fish enchant place build store take eat
    sleep dig use burrow wait say
"""


@dataclass(frozen=True)
class CustomPlanner:
    """Wraps a user's planner, and checks what it returns."""

    own: Planner

    @property
    def name(self) -> str:
        """The planner's name, marked so that no result passes for that of the rules or of a model."""
        return f"custom:{self.own.name}"

    def plan(self, query: Query) -> Plan:
        if not isinstance(plan := self.own.plan(query), Plan):
            raise TypeError(f"The planner {self.own.name} must return a gitm.Plan, not {type(plan).__name__}.")
        return plan


def checked_extras(planner: Planner | None, actions: Sequence[type[CustomAction]]) -> Extras:
    is_planner = isinstance(getattr(planner, "name", None), str) and hasattr(planner, "plan")
    if planner is not None and (not is_planner or inspect.isclass(planner)):
        raise TypeError("A planner is an instance with a `name` and a method `plan(query)`.")
    if not isinstance(actions, Sequence):
        raise TypeError("Give the actions as a list of classes.")
    taken = set(RESERVED.split())
    for action in actions:
        if not (isinstance(action, type) and issubclass(action, CustomAction)):
            raise TypeError(f"{action!r} is no subclass of gitm.CustomAction.")
        if not re.fullmatch(r"[a-z][a-z0-9_]*", name := str(getattr(action, "name", ""))) or name in taken:
            raise TypeError(
                f'Give {action.__name__} a line `name = "..."`, in lower case and unlike any other action\'s.'
            )
        if not inspect.isgeneratorfunction(action.steps):
            raise TypeError(f"Give {action.__name__} a method `steps(self, state)` that yields actions.")
        if "$defs" in action.model_json_schema():
            raise TypeError(f"The fields of {action.__name__} must be strings, numbers, booleans, Literals or lists.")
        taken.add(name)
    return Extras(None if planner is None else CustomPlanner(planner), tuple(actions))


def check_portable(own: Extras) -> None:
    """Check that the planner and actions can be pickled, since a worker that cannot load its job only dies."""
    classes = [*own.actions, *([type(own.planner.own)] if isinstance(own.planner, CustomPlanner) else [])]
    fix = "Define it at the top level of a module, or leave out `workers`."
    try:
        pickle.dumps(own)
    except (pickle.PicklingError, AttributeError, TypeError) as error:
        raise InputError(f"The planner or an action cannot be sent to a worker: {error}. {fix}") from None
    for one in classes:
        if getattr(sys.modules.get(one.__module__), "__file__", "<stdin>") == "<stdin>":
            raise InputError(f"A worker cannot import {one.__name__}, which is in no file. {fix}")
