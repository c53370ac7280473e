"""What the agent would do, without playing: for a goal, or for each task of a file."""

from collections import Counter
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from gitm import paths
from gitm.agent.components import in_batches
from gitm.decomposer.goal_tree import GoalTree
from gitm.decomposer.objectives import goal_tree
from gitm.game.facts import GameFacts
from gitm.game.timing import DAY
from gitm.knowledge.base import KnowledgeBase
from gitm.knowledge.imports import open_imported
from gitm.llm.log import ExchangeLog
from gitm.llm.replies import BadReplyError
from gitm.memory.store import MemoryStore
from gitm.objectives.parser import read_objectives
from gitm.objectives.scoring import at_start
from gitm.planner.dry_run import DryRun, fresh_uses
from gitm.records.errors import BudgetError, InputError, NoAnswerError
from gitm.records.plans import Action, Goal, Objective, Record, Sighting, State
from gitm.records.settings import ModelSettings, Parts
from gitm.records.usage import Usage
from gitm.runtime.recording import new_log_folder
from gitm.runtime.resources import NO_EXTRAS, Extras, Resources, opening_memory
from gitm.runtime.storage.file_names import LOG
from gitm.runtime.world_checks import arena_of
from gitm.tasks import blueprints
from gitm.tasks.files import SUFFIXES
from gitm.tasks.suites import suite_names
from gitm.tasks.task import Task, valid_commands
from gitm.world.commands import Fill, SetTime, Summon

if TYPE_CHECKING:
    import networkx as nx

ROOT = -1
AT_HAND = Sighting(distance=4, count=1)
SPAWN = State()


class Outline(Usage):
    """The goal tree that `gitm plan` gives for a goal."""

    feasible: bool
    status: str
    reason: str | None
    steps: tuple[Goal, ...]  # in the order of work
    parents: tuple[int | None, ...]
    decomposer: str

    @property
    def graph(self) -> "nx.DiGraph[int]":
        """A networkx tree whose root is the request. Every other node has a `goal`, and edges lead to prerequisites."""
        import networkx as nx

        graph: nx.DiGraph[int] = nx.DiGraph()
        graph.add_node(ROOT)
        graph.add_nodes_from((number, {"goal": goal}) for number, goal in enumerate(self.steps))
        graph.add_edges_from((ROOT if parent is None else parent, child) for child, parent in enumerate(self.parents))
        return graph


class TaskOutline(Record):
    """The goals and actions that `gitm plan` exports for a task."""

    format: Literal[1] = 1
    id: str
    text: str
    planner: str
    feasible: bool
    reason: str | None
    goals: tuple[Goal, ...] = ()
    actions: tuple[Action, ...] = ()
    action_counts: dict[str, int] = {}


class Outliner:
    """Decomposes and plans with no world."""

    def __init__(
        self,
        resources: Resources,
        model: ModelSettings | None,
        parts: Parts,
        *,
        peaceful: bool = False,
        extras: Extras = NO_EXTRAS,
    ) -> None:
        store, self._resources = MemoryStore(), resources
        self._facts, self._peaceful, self.log = resources.facts, peaceful, new_log_folder("plan") / LOG
        memory = opening_memory(store, parts)
        self.components = resources.components(model, parts, memory, learns=True, store=store, extras=extras)
        self._knowledge = KnowledgeBase(resources.knowledge, open_imported()) if parts.knowledge else None
        if self.components.model:
            self.components.model.log = ExchangeLog(self.log, {})

    def goal(self, text: str, inventory: dict[str, int], *, gather: bool = True, start: State = SPAWN) -> Outline:
        facts, components = self._facts, self.components
        given = {"inventory": inventory, "uses": fresh_uses(facts, inventory), "peaceful": self._peaceful}
        state = start.model_copy(update=given)
        own = components.custom_decomposer
        try:
            objectives = at_start(facts, components.understand(facts, text), state)
            tree = goal_tree(facts, in_batches(facts, own or components.decomposer), objectives, state, gather=gather)
            status = "success" if tree.feasible else "infeasible"
        except (BudgetError, NoAnswerError) as error:
            tree, status = GoalTree(reason=str(error)), error.status
        return Outline(
            feasible=tree.feasible,
            status=status,
            reason=tree.reason,
            steps=tuple(map(self._cited, tree.steps)),
            parents=tree.parents,
            decomposer=own.name if own else components.planner.name,
            **dict(components.usage),
        )

    def _cited(self, goal: Goal) -> Goal:
        """Add the sources of the goal's text, and the text itself unless a model has summarised it."""
        knowledge = self._knowledge
        if not knowledge or not goal.is_item or goal.object not in self._facts.items:
            return goal
        read = knowledge.on_item(goal.target) if self.components.model else knowledge.on_goal(goal)
        return goal.model_copy(
            update={"citations": read.sources, "info": goal.info if self.components.model else read.text}
        )

    def task(self, task: Task) -> TaskOutline:
        facts, components, reason = self._facts, self.components, task.unsupported
        decomposer = in_batches(facts, components.decomposer)
        objectives = task.objectives_from(facts, task.handed_out(facts))
        if team := task.team:  # as one agent that holds and knows what all do
            reason, arena = reason or (str(team.flaw) if team.flaw else None), arena_of(team)
            decomposer = self._resources.decomposer_for(arena) if arena and arena.stations else components.decomposer
            bill = blueprints.bill(facts, team.blueprint)
            objectives += tuple(Objective(name=item, count=count) for item, count in bill.items())
        dry_run = DryRun(components.planner, opening_state(facts, task, peaceful=self._peaceful))
        goals, actions = dry_run.goals, dry_run.actions
        if not reason:
            try:
                reason = dry_run.pursue(facts, decomposer, objectives)
            except (BudgetError, NoAnswerError, BadReplyError) as error:
                reason = f"The model gave no plan: {error}"
        is_in_words = task.is_free or task.hides_goal
        reason = reason or ("Rules cannot plan a free task; give --model." if is_in_words and not actions else None)
        return TaskOutline(
            id=task.id,
            text=task.instruction,
            planner=components.planner.name,
            feasible=not reason,
            reason=reason,
            goals=tuple(goals),
            actions=tuple(actions),
            action_counts=dict(Counter(action.name for action in actions).most_common()),
        )


def opening_state(facts: GameFacts, task: Task, *, peaceful: bool) -> State:
    """Return the state at a task's start, with what its set-up hands out and puts in sight."""
    commands = valid_commands(facts, task.set_up(0))
    there = [one.mob if isinstance(one, Summon) else one.block for one in commands if isinstance(one, Summon | Fill)]
    there += arena.stations if (arena := arena_of(task.team)) else ()
    held, time = task.handed_out(facts), 0
    for one in (one for one in commands if isinstance(one, SetTime)):
        time = (one.ticks + time * one.added) % DAY
    return State(
        inventory=held,
        time_of_day=time,
        peaceful=peaceful or task.difficulty == "peaceful",
        dimension=task.start_dimension(facts),
        biome=task.biome or "unknown",
        nearby=dict.fromkeys(there, AT_HAND),
        stations=tuple(name for name in facts.stations if name in there),
    )


def names_tasks(facts: GameFacts, text: str) -> bool:
    """Say whether the text names a suite, a file or a folder. Text that reads as a goal never does."""
    if text.strip().lower().endswith(SUFFIXES) or (Path(text).name != text and " " not in text):
        return True
    with suppress(InputError):
        read_objectives(facts, text)
        return False
    with suppress(OSError, ValueError):
        return text.strip().lower() in suite_names() or (bool(text.strip()) and paths.expanded(text).exists())
    return False
