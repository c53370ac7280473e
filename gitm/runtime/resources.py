"""What every episode shares and none changes."""

import threading
from dataclasses import dataclass, field, replace

from gitm.agent.components import AgentComponents
from gitm.decomposer.acquisition import ACTION_FOR
from gitm.decomposer.rules import RuleDecomposer
from gitm.game.facts import GameFacts
from gitm.game.palette import Palette
from gitm.interface.action_table import ACTIONS, ActionTable
from gitm.interface.actions.custom import CustomAction
from gitm.knowledge.base import KnowledgeBase
from gitm.knowledge.facts import GAME_VERSION, load_facts
from gitm.knowledge.imports import open_imported
from gitm.knowledge.indexing import Progress
from gitm.knowledge.shipped import ShippedKnowledge
from gitm.llm.baselines import IDLE, baseline_for
from gitm.llm.exchange import AnswerSource
from gitm.llm.model import Model
from gitm.memory.memory import Memory
from gitm.memory.snapshot import Snapshot
from gitm.memory.store import MemoryStore
from gitm.planner.protocol import Planner
from gitm.planner.rules import RulePlanner
from gitm.records.settings import ModelSettings, Parts
from gitm.tasks.arena import Arena


@dataclass(frozen=True)
class Extras:
    """A user's own planner and actions. Memory takes no plan of theirs, since it outlives them."""

    planner: Planner | None = None
    actions: tuple[type[CustomAction], ...] = ()

    @property
    def table(self) -> ActionTable:
        """The usual actions, and the user's own."""
        return {**ACTIONS, **{action.name: action for action in self.actions}}


NO_EXTRAS = Extras()


@dataclass(frozen=True)
class Resources:
    """The game facts of one version, with what is built from them once."""

    facts: GameFacts
    palette: Palette
    knowledge: ShippedKnowledge
    decomposer: RuleDecomposer
    _arena_decomposers: dict[type[RuleDecomposer], RuleDecomposer] = field(default_factory=dict, init=False)

    def decomposer_for(self, arena: Arena | None) -> RuleDecomposer:
        """The rule decomposer that knows what can be had in an arena, or in the Overworld."""
        if arena is None or arena.decomposer is RuleDecomposer:
            return self.decomposer
        if arena.decomposer not in self._arena_decomposers:
            self._arena_decomposers[arena.decomposer] = arena.decomposer(self.facts, self.knowledge.info)
        return self._arena_decomposers[arena.decomposer]

    def components(
        self,
        settings: ModelSettings | None,
        parts: Parts,
        snapshot: Snapshot,
        *,
        learns: bool = False,
        store: MemoryStore | None = None,
        source: AnswerSource | None = None,
        extras: Extras = NO_EXTRAS,
    ) -> AgentComponents:
        """Assemble the agent. Without decomposition or knowledge good plans fail, so it learns nothing."""
        if settings and settings.model == IDLE:  # a remembered plan would act for it
            learns, parts = False, parts.model_copy(update={"reuse": False})
        learns = learns and parts.memory and parts.decomposition and parts.knowledge and extras == NO_EXTRAS
        memory = Memory(snapshot, self.knowledge.similar, ACTION_FOR, learns=learns, store=store if learns else None)
        components = AgentComponents(self.decomposer, RulePlanner(self.facts), memory, parts.reuse, extras.table)
        if settings:
            model = Model(settings, source or baseline_for(settings, self.facts))
            knowledge = KnowledgeBase(self.knowledge, open_imported() if parts.knowledge else None)
            components = components.with_model(model, self.facts, knowledge, self.decomposer, parts)
        return replace(components, planner=extras.planner, reuses=False) if extras.planner else components


_loaded: dict[str, Resources] = {}
_loading = threading.Lock()


def load_resources(version: str = GAME_VERSION, progress: Progress = iter) -> Resources:
    """Load the game facts and the knowledge base, cached for this process."""
    with _loading:
        if version not in _loaded:
            facts = load_facts(version)
            knowledge = ShippedKnowledge(facts, progress)
            _loaded[version] = Resources(facts, Palette(facts), knowledge, RuleDecomposer(facts, knowledge.info))
    return _loaded[version]


def opening_memory(store: MemoryStore, parts: Parts) -> Snapshot:
    """Return the snapshot of memory that an episode starts from."""
    return store.snapshot(starter=parts.starter) if parts.memory else Snapshot()
