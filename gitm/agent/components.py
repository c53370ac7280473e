"""Builds an agent's Decomposer and Planner, by rules or with a model, less the parts that an ablation removes."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from gitm.agent.request_interpreter import interpret
from gitm.decomposer.goal_tree import Decomposer
from gitm.decomposer.llm.decomposer import LLMDecomposer
from gitm.decomposer.llm.validated_llm import ValidatedLLM
from gitm.decomposer.rules import RuleDecomposer
from gitm.decomposer.undecomposed import Undecomposed
from gitm.game.facts import GameFacts
from gitm.interface.action_table import ActionTable
from gitm.knowledge.base import KnowledgeBase
from gitm.llm.model import Model
from gitm.memory.memory import Memory
from gitm.memory.plan_ranking import GoalPlans
from gitm.objectives.parser import read_objectives
from gitm.planner.llm import LLMPlanner
from gitm.planner.protocol import Planner
from gitm.planner.summariser import summarise
from gitm.records.plans import Goal, Objective, Plan, Query, Reference, State, Turn
from gitm.records.settings import Parts
from gitm.records.usage import Usage


@dataclass(frozen=True)
class AgentComponents:
    """An agent's Decomposer, Planner, Memory and actions, with the model behind them if there is one."""

    decomposer: Decomposer
    planner: Planner
    memory: Memory
    reuses: bool  # runs a proven plan without asking the planner
    actions: ActionTable
    model: Model | None = None
    summarise: Callable[[GoalPlans], Reference | None] | None = None
    interpret: Callable[[str], tuple[Objective, ...]] | None = None
    runs_errands: bool = True
    imported: str | None = None  # the hash of the imported knowledge that its model reads

    def with_model(
        self, model: Model, facts: GameFacts, knowledge: KnowledgeBase, rules: RuleDecomposer, parts: Parts
    ) -> "AgentComponents":
        """The same agent, with the model as its Decomposer and Planner. The rules check the model's answers."""
        known = knowledge if parts.knowledge else None
        context = " ".join(filter(None, (facts.version, known.digest if known else "unchecked")))
        llm = ValidatedLLM(model, self.memory, context)
        return replace(
            self,
            decomposer=LLMDecomposer(facts, rules, known, llm) if parts.decomposition else Undecomposed(facts, known),
            planner=LLMPlanner(model, facts, self.actions, feedback=parts.feedback),
            model=model,
            summarise=partial(summarise, model, facts),
            interpret=lambda request: interpret(request, facts, rules, known, llm),
            runs_errands=parts.decomposition and parts.knowledge,
            imported=knowledge.digest,
        )

    @property
    def usage(self) -> Usage:
        return self.model.meter.usage if self.model else Usage()

    def planning_counts(self, world_facts: GameFacts) -> dict[str, Any]:
        """The fields of a result that say how much of the work was the model's own."""
        return {}

    def plan(
        self, goal: Goal, state: State, history: Sequence[Turn], *, may_reuse: bool
    ) -> tuple[Plan, Reference | None]:
        """Get a plan from memory or from the planner, and the remembered plan behind it, if there is one."""
        if self.reuses and may_reuse and goal.is_item and (proven := self.memory.proven(goal)):
            return Plan(action_list=proven.actions, made_by="memory"), proven
        reference = self.memory.reference(goal) if self.model and goal.is_item else None
        return self.planner.plan(Query(goal=goal, state=state, history=tuple(history), reference=reference)), reference

    def understand(self, facts: GameFacts, text: str) -> tuple[Objective, ...]:
        """The objectives of a goal in words. A free request is put to the model, if there is one."""
        objectives = read_objectives(facts, text, or_free=self.interpret is not None)
        return objectives if objectives or self.interpret is None else self.interpret(text)
