"""What every planner is."""

from typing import Protocol

from gitm.records.plans import Plan, Query


class NoPlanError(Exception):
    """A reply held no usable plan. The message goes back to the planner as feedback."""


class Planner(Protocol):
    @property
    def name(self) -> str:
        """`rules`, or `model:` and the model's name."""

    @property
    def model_calls(self) -> int: ...

    def plan(self, query: Query) -> Plan: ...
