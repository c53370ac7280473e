"""The Planner that asks a language model."""

from typing import Any

from gitm.game.facts import GameFacts
from gitm.interface.action_table import ACTIONS, ActionTable, describe_actions
from gitm.llm.exchange import Question, object_schema
from gitm.llm.model import Model, prompt
from gitm.planner.assistance import plan_schema
from gitm.planner.plan_format import PlanReply
from gitm.planner.prompt import query_text
from gitm.records.plans import Plan, Query

SECTIONS = ("action_interface", "query_illustration", "response_format", "interaction_guideline")
SENTENCE = {"type": "string", "maxLength": 80}


class LLMPlanner:
    """The paper's Planner: prompts a model with the actions, the goal, the state and the feedback so far."""

    def __init__(
        self, model: Model, facts: GameFacts, actions: ActionTable = ACTIONS, *, feedback: bool = True
    ) -> None:
        self._model, self._facts, self._feedback = model, facts, feedback
        self._actions, self.name, self._template = actions, model.name, prompt(*SECTIONS)

    def plan(self, query: Query) -> Plan:
        query = query if self._feedback else query.model_copy(update={"history": ()})
        actions = self._actions
        instructions = self._template.replace("{actions}", describe_actions(actions))
        question = Question(
            about=f"plan {query.goal.count} {query.goal.key}",
            messages=(("system", instructions), ("user", query_text(query, self._model.settings.history_tokens))),
            reply_schema=self._schema(query, actions),
        )
        reply = self._model.ask(question, PlanReply)
        return Plan(
            explanation=reply.explanation or "",
            thoughts=reply.thoughts or "",
            action_list=reply.actions,
            made_by="model",
        )

    def _schema(self, query: Query, actions: ActionTable) -> dict[str, Any]:
        failed = query.history and not query.history[-1].feedback[-1].ok
        words = {"explanation": SENTENCE, "thoughts": SENTENCE} if failed else {"thoughts": SENTENCE}
        return object_schema(words | plan_schema(self._facts, actions, query.goal, query.state))
