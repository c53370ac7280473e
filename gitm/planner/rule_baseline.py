"""The stand-in for a model that answers as the rules would. Its exchanges are demonstrations to train a model on."""

from collections.abc import Sequence
from functools import partial

from gitm.decomposer.acquisition import METHODS
from gitm.decomposer.acquisition.method import Acquisition
from gitm.decomposer.dimensions.kits import kit_for
from gitm.decomposer.expansion import Route
from gitm.decomposer.llm.route_reply import MOST_MATERIALS, MOST_OF_ONE, Material, RouteReply
from gitm.decomposer.llm.validation import verb_of
from gitm.decomposer.rules import RuleDecomposer
from gitm.game import digging
from gitm.game.facts import GameFacts
from gitm.game.rows import Ingredient, Recipe
from gitm.llm.exchange import Answer, Question, compact
from gitm.objectives.kinds import kind_of
from gitm.objectives.kinds.kind import count_held
from gitm.planner.rules import RulePlanner
from gitm.records.plans import OBTAIN, Action, Goal, Objective, Query, State

FUEL = Material(item="planks")  # the one that the knowledge base suggests
LEFT_TO_THE_INTERFACE = ("materials", "fuel")  # a model's goal does not tell them apart


class RuleBaseline:
    """Answers the Decomposer's questions with the rules' quickest route, and the Planner's with the rule plan."""

    def __init__(self, facts: GameFacts, decomposer: RuleDecomposer) -> None:
        self._facts, self._decomposer, self._planner = facts, decomposer, RulePlanner(facts)

    def answer(self, question: Question) -> Answer:
        kind, _, subject = question.about.partition(" ")
        if question.query:
            return self._plan(question.query)
        if kind == "decompose":
            reply = self._prerequisites(subject) if " " in subject else self._route_reply(subject)
            materials = [{"count": one.count, "item": one.item} for one in reply.materials]
            return Answer(text=compact(reply.model_dump() | {"materials": materials, "tool": reply.tool or "none"}))
        return Answer(refusal="The rules only decompose and plan.")

    def _route(self, name: str) -> Route | None:
        """The quickest route from bare hands to an item, or to the item that stands for a group."""
        items = (self._facts.typical(name), *self._facts.members(name))
        return next((route for item in items for route in self._decomposer.valid_routes(item, False)), None)

    def _route_reply(self, name: str) -> RouteReply:
        facts, route = self._facts, self._route(name)
        if route is None:
            return RouteReply(method="none")
        if isinstance(route, Recipe):
            materials = [Material(item=self._name_of(part, name), count=part.count) for part in route.ingredients]
            fuel = [FUEL] if route.station == "furnace" else []
            return RouteReply(method=verb_of(route), makes=route.count, materials=materials + fuel, tool=route.station)
        harvests = digging.tools_giving(facts.blocks[route.block], route.item)[:1] if route.block else ()
        kept = list(dict.fromkeys([*harvests, *(kind[0] for kind in route.keeps)]))
        materials = [Material(item=kind[0], count=min(count, MOST_OF_ONE)) for kind, count in route.takes]
        materials += [Material(item=item) for item in kept[1:]]  # a reply has room for one tool
        materials += [Material(item=route.dimension)] if route.dimension else []
        return RouteReply(method=verb_of(route), materials=materials, tool=kept[0] if kept else None)

    def _name_of(self, part: Ingredient, product: str) -> str:
        """An ingredient's name. Planks of any kind, unlike oak planks, come from a log of any kind."""
        families = self._facts.families if product in self._facts.groups else ()
        whole = (family for family in families if self._facts.typical(family) in part.options)
        return next(whole, part.name.partition(" or ")[0])

    def _prerequisites(self, subject: str) -> RouteReply:
        """What it takes to do something, such as "mine iron_ore"."""
        deed, _, name = subject.partition(" ")
        objective, goal = Objective(name=name, deed=deed), Goal(object=name, count=1, method=OBTAIN, deed=deed)
        needs, located, *_ = self._decomposer.prerequisites(objective, goal, State())
        place = [Material(item=located.dimension)] if located and located.dimension else []
        needs = [*needs, *kit_for(self._facts, located.source[:1] if located and place else (), State())]
        tool = next((need.name for need in needs if self._facts.items[self._facts.typical(need.name)].durability), None)
        materials = [
            Material(item=need.name, count=min(need.count, MOST_OF_ONE)) for need in needs if need.name != tool
        ]
        return RouteReply(method="other", materials=[*place, *materials][:MOST_MATERIALS], tool=tool)

    def _plan(self, query: Query) -> Answer:
        goal = self._as_the_rules_know(query.goal, query.state)
        if goal and goal.is_item and goal.object in self._facts.groups["log"]:
            goal = goal.model_copy(update={"count": max(goal.count, self._logs_for(query))})
        plan = goal and self._planner.plan(query.model_copy(update={"goal": goal}))
        if not (plan and plan.action_list):
            return Answer(refusal="The rules have no plan for that.")
        actions = [
            {"name": one.name, "args": {k: v for k, v in one.args.items() if k not in LEFT_TO_THE_INTERFACE}}
            for one in plan.action_list
        ]
        return Answer(text=compact({"thoughts": _thoughts(plan.action_list), "action_list": actions, "done": True}))

    def _logs_for(self, query: Query) -> int:
        """How many logs the rules would gather for the last goal. Unlike a model's tree, theirs has wood to spare."""
        if not (query.later and (last := query.later[-1]).is_item):
            return 0
        count = count_held(self._facts, last.target, query.state.inventory) + last.count
        steps = self._decomposer.decompose([Objective(name=last.target, count=count)], query.state).steps
        return sum(step.count for step in steps if step.target == query.goal.target)

    def _as_the_rules_know(self, goal: Goal, state: State) -> Goal | None:
        """The goal with its method and with the blocks or mobs to look for, which a model's goal tree lacks."""
        if not goal.is_item:
            kind = kind_of(goal)
            if not kind.takes_knowledge:
                return goal
            objective = Objective(name=goal.object, count=goal.count, deed=goal.deed)
            return kind.prerequisites(self._facts, objective, goal, state).goal
        route = self._route(goal.target)
        if not isinstance(route, Acquisition):
            return goal if route else None
        sources = partial(METHODS[route.method].sources, self._facts, route, tools=state.uses)
        source = sources(goal.target)
        if state.nearby.keys().isdisjoint(source):  # of a group, the search is for the member with the best route
            source = sources(route.item)
        return goal.model_copy(update={"method": route.method, "source": source})


def _thoughts(actions: Sequence[Action]) -> str:
    """One sentence on the plan, in the manner of the prompt's examples."""
    first, last = actions[0], actions[-1].name
    if first.name == "dig_down":
        return f"Dig down, find it, then {last} it."
    if first.name == "go_up":
        return "It is found higher up."
    if first.name == "explore":
        return f"Find it, then {last} it."
    return "I hold the materials." if last in ("craft", "smelt") else "It is at hand."
