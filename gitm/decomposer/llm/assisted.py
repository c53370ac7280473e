"""The Decomposer under `--assist`: the model's own tree for as long as the facts agree, and then the facts' tree."""

from collections.abc import Sequence

from gitm.decomposer.expansion import Route
from gitm.decomposer.goal_tree import GoalTree
from gitm.decomposer.llm.adding_up import DeadEndError, Totals
from gitm.decomposer.llm.decomposer import LLMDecomposer
from gitm.decomposer.llm.named_routes import NamedRoutes
from gitm.decomposer.llm.route_reply import RouteReply
from gitm.decomposer.llm.unverified_recipes import UnverifiedRecipes
from gitm.decomposer.llm.validation import fits, is_complete
from gitm.decomposer.rules import RuleDecomposer, made_by
from gitm.game.facts import GameFacts
from gitm.game.names import UnknownNameError
from gitm.knowledge.base import KnowledgeBase
from gitm.llm.tally import Tally
from gitm.objectives.kinds.kind import Prerequisites
from gitm.records.plans import Goal, Objective, State

MOST_UNVERIFIED = 40
WOODS = ("log", "planks")  # one answer serves every member


class CorrectedDecomposer:
    """The rule Decomposer, held to those of the model's routes that are sound. It counts fuel, wear and spare wood."""

    def __init__(
        self, facts: GameFacts, rules: RuleDecomposer, knowledge: KnowledgeBase, routes: NamedRoutes, tally: Tally
    ) -> None:
        self._facts, self._knowledge, self._routes, self._tally = facts, knowledge, routes, tally
        self._rules, self._unverified = rules, UnverifiedRecipes(facts, rules)
        self._answers: dict[str, RouteReply] = {}  # by item
        self._peaceful = self.has_stepped_in = False
        self._asked_unverified: set[str] = set()

    def decompose(self, objectives: Sequence[Objective], state: State, *, gather: bool = True) -> GoalTree:
        """Lay the tree out along the routes named so far, ask about its topmost open step, and lay it out again."""
        self._peaceful, self.has_stepped_in = state.peaceful, True
        self._tally.assist_once("goal tree")
        while True:
            tree = self._unverified.decomposer.decompose(objectives, state, gather=gather, allows=self._allows)
            if tree.missing and gather and self._accept_unverified(tree.missing, frozenset()):
                continue
            steps = (goal for goal in reversed(tree.steps) if goal.object not in self._unverified)
            if not (goal := next((goal for goal in steps if goal.object not in self._answers), None)):
                return tree.relabel(self._label)
            subject = goal.any_of or next((k for k in WOODS if goal.object in self._facts.groups[k]), goal.object)
            self._answers[goal.object] = reply = self._routes.of(subject)
            if not any(fits(self._facts, reply, route) for route in self.sound_routes(subject, state.peaceful)):
                self._tally.assist_once("route", subject)

    def prerequisites(self, objective: Objective, goal: Goal, state: State) -> Prerequisites:
        if goal.is_free:
            return LLMDecomposer(self._facts, self._routes).prerequisites(objective, goal, state)
        self._tally.assist_once("goal tree")
        return self._rules.prerequisites(objective, goal, state)

    def sound_routes(self, name: str, peaceful: bool) -> list[Route]:
        """The routes from bare hands to an item, or to a group's members, that are not far slower than the best."""
        decomposer = self._unverified.decomposer
        return [route for item in self._facts.members(name) for route in decomposer.valid_routes(item, peaceful)]

    def _accept_unverified(self, name: str, ancestors: frozenset[str]) -> bool:
        """Accept the model's route for an item with no known one, and for its prerequisites. True if it is new."""
        facts, asked = self._facts, self._asked_unverified
        if name in asked or name in self._unverified or len(asked) >= MOST_UNVERIFIED:
            return False
        if name not in facts.items and name not in facts.groups:
            return False
        is_described = self._knowledge.beyond_the_facts(facts.members(name)[0]).text
        if not is_described or self._unverified.decomposer.decompose([Objective(name=name)], State()).feasible:
            return False
        asked.add(name)
        if (reply := self._routes.of(name)).method == "none":
            return False
        ancestors |= set(facts.members(name))
        for prerequisite in self._unverified.add(name, reply, ancestors):
            self._accept_unverified(prerequisite, ancestors)
        return True

    def _allows(self, route: Route) -> bool:
        """Whether the model's answers leave the route open. One that is not sound leaves all open."""
        item, facts = made_by(route), self._facts
        if (reply := self._answers.get(item)) is None or fits(facts, reply, route):
            return True
        return not any(fits(facts, reply, sound) for sound in self.sound_routes(item, self._peaceful))

    def _label(self, goal: Goal) -> Goal:
        goal = self._unverified.label(goal) if goal.object in self._unverified else goal
        return goal.model_copy(update={"info": self._routes.text_on(goal.target)})


class AssistedDecomposer:
    """Gives the model's own tree while the facts confirm every answer in it, and from then on the corrected one."""

    def __init__(
        self, facts: GameFacts, routes: NamedRoutes, corrected: CorrectedDecomposer, request: str = ""
    ) -> None:
        self._facts, self._routes, self._corrected, self._request = facts, routes, corrected, request
        self._own = LLMDecomposer(facts, routes, request)

    def decompose(self, objectives: Sequence[Objective], state: State, *, gather: bool = True) -> GoalTree:
        if not self._corrected.has_stepped_in and self._is_confirmed(objectives, state):
            tree = self._own.decompose(objectives, state, gather=gather)
            if tree.feasible:
                return tree.relabel(lambda goal: goal.model_copy(update={"unverified": False}))
        return self._corrected.decompose(objectives, state, gather=gather)

    def _is_confirmed(self, objectives: Sequence[Objective], state: State) -> bool:
        def confirmed(name: str) -> RouteReply:
            if sound := self._corrected.sound_routes(name, state.peaceful):
                reply = self._routes.of(name, self._request)
                if any(is_complete(self._facts, reply, route) for route in sound):
                    return reply
            raise DeadEndError((name,), "The facts do not confirm it.")

        try:
            Totals(self._facts, confirmed, state).tree(objectives)
        except DeadEndError:
            return False
        return True

    def prerequisites(self, objective: Objective, goal: Goal, state: State) -> Prerequisites:
        try:
            return self._own.prerequisites(objective, goal, state)
        except UnknownNameError:
            return self._corrected.prerequisites(objective, goal, state)
