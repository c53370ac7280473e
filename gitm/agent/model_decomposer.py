"""The LLM Decomposer: the model names each item's route, and the counts along those routes are computed."""

import json
from collections.abc import Sequence
from typing import Any

from gitm.agent import ways
from gitm.agent.beliefs import Beliefs
from gitm.agent.consultant import Consultant
from gitm.agent.decomposer import Decomposer, made_by
from gitm.agent.expansion import Route
from gitm.agent.goal_tree import GoalTree
from gitm.agent.ways import Named, Reply, Way
from gitm.game import digging
from gitm.game.facts import GameFacts
from gitm.knowledge.library import Library
from gitm.llm.exchange import Question
from gitm.llm.model import prompt
from gitm.records.plans import Goal, State, Want

MOST_UNVERIFIED = 40
KINDS = ("log", "planks")  # one answer serves every member


def question(subject: str, text: str | None, schema: dict[str, Any]) -> Question:
    """Retrieved text is quoted as a JSON string, which nothing in it can close."""
    quoted = f"Text: {json.dumps(text, ensure_ascii=False)}\n" if text else ""
    messages = (("system", prompt("decomposer")), ("user", f"{quoted}Item: {subject}"))
    return Question.model_validate({"about": f"decompose {subject}", "messages": messages, "reply_schema": schema})


class Examiner:
    """What the facts have to say on an answer."""

    def __init__(self, facts: GameFacts, decomposer: Decomposer) -> None:
        self._facts, self._decomposer = facts, decomposer
        needed = (digging.tools_giving(facts.blocks[b], item) for item, bs in facts.dropped_by.items() for b in bs)
        self.schema = ways.open_schema(sorted({tools[0] for tools in needed if tools}))

    def subject(self, goal: Goal) -> str:
        return goal.any_of or next((k for k in KINDS if goal.object in self._facts.groups[k]), goal.object)

    def sound_ways(self, goal: Goal, peaceful: bool = False) -> list[Way]:
        """Those from bare hands, and the one that what is held opens."""
        items = dict.fromkeys([goal.object, *self._facts.members(self.subject(goal))])
        sound = [
            Way.of(self._facts, route) for item in items for route in self._decomposer.sound_routes(item, peaceful)
        ]
        same = any(way.fits(self._facts, _named(goal)) for way in sound)
        return sound + ([Way.of_step(goal)] if goal.method in ("craft", "smelt") and not same else [])


class ModelDecomposer:
    def __init__(
        self, facts: GameFacts, decomposer: Decomposer, knowledge: Library | None, consultant: Consultant
    ) -> None:
        """Without knowledge nothing is retrieved or checked, and every answer stands unverified."""
        self._facts, self._knowledge, self._consultant = facts, knowledge, consultant
        self._examiner = Examiner(facts, decomposer)
        self._beliefs = Beliefs(facts, decomposer if knowledge else None)
        self._checked: dict[str, Reply] = {}  # by item
        self._peaceful = False
        self._asked_unverified: set[str] = set()

    def decompose(self, wants: Sequence[Want], state: State, *, gather: bool = True) -> GoalTree:
        """Lay the tree out along the routes named so far, ask about its topmost open step, and lay it out again."""
        self._peaceful = state.peaceful
        if not self._knowledge:
            for want in wants:
                self._believe(want.name, frozenset())
        while True:
            tree = self._beliefs.decomposer.decompose(wants, state, gather=gather, allows=self._allows)
            if tree.missing and gather and self._believe(tree.missing, frozenset()):
                continue
            steps = (goal for goal in reversed(tree.steps) if goal.object not in self._beliefs)
            if not (goal := next((goal for goal in steps if goal.object not in self._checked), None)):
                return tree.relabel(self._label)
            self._checked[goal.object] = self._ask(goal)

    def _ask(self, goal: Goal) -> Reply:
        assert self._knowledge
        facts, subject = self._facts, self._examiner.subject(goal)
        sound = self._examiner.sound_ways(goal, self._peaceful)
        asked = question(subject, self._knowledge.on_goal(goal).text, self._examiner.schema)
        return self._consultant.settle(
            subject, asked, Reply, lambda reply: ways.check(facts, reply, sound), ways.narrow_schema(facts, sound)
        )

    def _believe(self, name: str, trail: frozenset[str]) -> bool:
        """Take the model's word for a thing with no known route, and for its prerequisites. Whether that was new."""
        facts, knowledge, asked = self._facts, self._knowledge, self._asked_unverified
        if name in asked or name in self._beliefs or len(asked) >= MOST_UNVERIFIED:
            return False
        if name not in facts.items and name not in facts.groups:
            return False
        text = knowledge.beyond_the_facts(facts.members(name)[0]).text if knowledge else None
        if knowledge and (not text or self._beliefs.decomposer.decompose([Want(name=name)], State()).feasible):
            return False
        asked.add(name)
        schema = ways.open_schema(None, any_route=bool(knowledge))
        reply = self._consultant.settle(name, question(name, text, schema), Reply, check=None)
        if reply.route.method == "none":
            return False
        trail |= set(facts.members(name))
        for prerequisite in self._beliefs.add(name, reply, trail):
            self._believe(prerequisite, trail)
        return True

    def _allows(self, route: Route) -> bool:
        """An answer for another kind of wood, or for stock that is gone, leaves the route open."""
        item, facts = made_by(route), self._facts
        if (reply := self._checked.get(item)) is None or Way.of(facts, route).fits(facts, reply.route):
            return True
        return not any(
            Way.of(facts, r).fits(facts, reply.route)
            for r in self._beliefs.decomposer.sound_routes(item, self._peaceful)
        )

    def _label(self, goal: Goal) -> Goal:
        reply = self._checked.get(goal.object)
        return goal.model_copy(update={"info": reply.short_info}) if reply else self._beliefs.label(goal)


def _named(goal: Goal) -> Named:
    return Named(
        method="smelt" if goal.method == "smelt" else "craft", materials=list(goal.material)[:9], tool=goal.tool
    )
