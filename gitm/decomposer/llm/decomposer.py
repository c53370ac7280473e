"""The paper's Decomposer: a model names each item's prerequisites and amounts, and only the world corrects it."""

import json
from collections import Counter
from collections.abc import Sequence
from functools import partial
from typing import cast

from gitm.decomposer.dimensions.kits import to_top_up
from gitm.decomposer.goal_tree import GoalTree
from gitm.decomposer.llm.adding_up import DeadEndError, Totals, at_hand
from gitm.decomposer.llm.named_routes import NamedRoutes
from gitm.decomposer.llm.route_reply import RouteReply
from gitm.game import names
from gitm.game.dimensions.end_portal import STRONGHOLD
from gitm.game.facts import GameFacts
from gitm.game.rows import OVERWORLD, Dimension
from gitm.objectives.kinds import kind_of
from gitm.objectives.kinds.enter import EnterKind, eyes_to_hold, is_open
from gitm.objectives.kinds.kind import Prerequisites
from gitm.objectives.kinds.mobs import MobKind
from gitm.records.plans import Feedback, Goal, Objective, State

TRIES_AFTER_DEAD_END = 1  # for one item, before the item that needs it is asked again instead


class LLMDecomposer:
    """Asks for routes from the top of the tree down, and adds their amounts up."""

    def __init__(self, facts: GameFacts, routes: NamedRoutes, request: str = "") -> None:
        """`request` is the wording of a free task, which may rule some routes out."""
        self._facts, self._routes, self._request = facts, routes, request

    def decompose(self, objectives: Sequence[Objective], state: State, *, gather: bool = True) -> GoalTree:
        dead_ends: Counter[str] = Counter()
        while True:
            try:
                tree = Totals(self._facts, partial(self._routes.of, request=self._request), state).tree(objectives)
            except DeadEndError as error:
                open_ = (name for name in reversed(error.path) if dead_ends[name] < TRIES_AFTER_DEAD_END)
                if not (name := next(open_, None)):
                    return GoalTree(reason=f"The model named no route to {error.path[0]}. It was last told: {error}")
                dead_ends[name] += 1
                self._routes.ask_again(name, self._request, f"{error} Mend it.")
                continue
            if not gather and (raw := next((goal for goal in tree.steps if not goal.material), None)):
                return GoalTree(reason=f"{raw.target} is not held, and the model's route to it is to gather.")
            return tree.relabel(self._with_text)

    def prerequisites(self, objective: Objective, goal: Goal, state: State) -> Prerequisites:
        """What the objective itself names is needed by definition. The model says what else it takes."""
        kind, goal = kind_of(objective), goal.model_copy(update={"info": "", "unverified": True})
        if goal.is_free:
            return Prerequisites([], goal.model_copy(update={"info": self._routes.text_on(goal.object)}))
        if kind.name == EnterKind.name and is_open(self._facts, cast(Dimension, goal.object), state):
            return Prerequisites([], goal)
        if not kind.takes_knowledge:
            return kind.prerequisites(self._facts, objective, goal, state)
        route, resolve = self._routes.of(goal.key, self._request), partial(names.resolve, self._facts)
        needs = [Objective(name=resolve(one.item), count=one.count * goal.count) for one in route.used_up]
        if route.tool_name and (tool := resolve(route.tool_name)) not in state.stations:
            needs.append(Objective(name=tool))
        if kind.name == EnterKind.name or goal.object == STRONGHOLD:
            needs = eyes_to_hold(self._facts, needs, state)
        elif isinstance(kind, MobKind) and route.dimension not in (None, OVERWORLD):
            needs = self._to_take_along(route, state)
        elsewhere = route.dimension if route.dimension != state.dimension and kind.name != EnterKind.name else None
        return Prerequisites(
            needs, goal.model_copy(update={"info": self._routes.text_on(goal.key), "dimension": elsewhere})
        )

    def _to_take_along(self, route: RouteReply, state: State) -> list[Objective]:
        """Treat what the model names for a journey as a kit: it is packed in the Overworld, and used up on the way."""
        if state.dimension != OVERWORLD:
            return []
        facts, named = self._facts, {one.item: one.count for one in route.materials}
        named.setdefault(route.tool_name or "", 1)
        items = ((names.exactly(facts, text, {*facts.items, *facts.groups}), count) for text, count in named.items())
        kit = to_top_up(facts, [(item, count) for item, count in items if item], state)
        return [need for need in kit if need.count]

    def reconsider(self, goal: Goal, failed: Goal, refusals: Sequence[Feedback]) -> None:
        """Ask for a goal's route again, with what the world said when it or one of its prerequisites failed.

        A refusal for which the named tool had worn out or was lost casts no doubt on the route.
        """
        if failed.tool and any(failed.tool not in at_hand(self._facts, one.state) for one in refusals):
            return
        if goal.is_item or kind_of(goal).takes_knowledge:
            said = json.dumps(f"{refusals[-1].action} failed: {refusals[-1].message}", ensure_ascii=False)
            why = f"The player got no {failed.target}. " * (failed != goal) + f"The world said: {said}"
            self._routes.ask_again(goal.key, self._request, f"{why}\nMend it, if it was wrong.")

    def _with_text(self, goal: Goal) -> Goal:
        return goal.model_copy(update={"info": self._routes.text_on(goal.target)})
