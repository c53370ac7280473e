"""The baseline: a plan for each kind of goal, filled in from the game's facts. It uses no model and no memory."""

from pydantic import JsonValue

from gitm.game.facts import GameFacts
from gitm.records.plans import ACTION_FOR, Action, Goal, Plan, Query, State

TO_STONE = 8  # blocks of soil, at most


class RulePlanner:
    name = "rules"

    def __init__(self, facts: GameFacts) -> None:
        self._facts = facts

    def plan(self, query: Query) -> Plan:
        goal = query.goal
        args: dict[str, JsonValue] = {"object": goal.target, "count": goal.count}
        if goal.method in ("craft", "smelt"):
            args["materials"] = list(goal.material)
        if goal.fuel:
            args["fuel"] = list(goal.fuel)
        last = Action(name=ACTION_FOR[goal.method], args=args)
        return Plan(action_list=(*self._search(goal, query.state), last), made_by="rules")

    def _search(self, goal: Goal, state: State) -> list[Action]:
        if not goal.source or any(name in state.nearby for name in goal.source):
            return []
        source, y = self._facts.easiest_source(goal.source), state.position[1]
        if not source or not source.underground:
            up = [Action(name="go_up")] if state.underground else []
            return [*up, Action(name="explore", args={"object": goal.sought, "strategy": "surface"})]
        level = y - TO_STONE if source.y is None else source.y
        in_band = source.band is not None and state.underground and y <= source.band[1]
        down = Action(name="dig_down", args={"ylevel": level, "object": goal.sought})
        explore = Action(name="explore", args={"object": goal.sought, "strategy": "underground"})
        return [explore] if y <= level or in_band or source.biomes else [down, explore]
