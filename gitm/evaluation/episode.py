"""One task, one seed: puts an agent into a world and lets the world say how it went."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from gitm import __version__
from gitm.agent.agent import Agent, Stop
from gitm.agent.decomposer import Decomposer
from gitm.agent.model_planner import ModelPlanner
from gitm.agent.planner import Planner
from gitm.agent.rule_planner import RulePlanner
from gitm.game.facts import GameFacts
from gitm.game.palette import Palette
from gitm.game.timing import TICKS_PER_SECOND
from gitm.interface.interface import Interface
from gitm.llm.chat import Chat
from gitm.memory.store import Memory
from gitm.records.errors import GitmError, is_interrupt
from gitm.records.events import Event, InventoryChanged, Listener
from gitm.records.plans import Goal, Record
from gitm.records.results import Result
from gitm.tasks.task import Task
from gitm.world import scheduler
from gitm.world.body import Body, World


class Settings(Record):
    preset: str = "vanilla"
    time_limit: float
    save: Path | None = None
    server: str | None = None
    username: str = "gitm"
    auth: str = "offline"
    break_built: bool = False
    model: str | None = None
    base_url: str | None = None


@dataclass(frozen=True)
class Kit:
    """What every episode shares and none changes."""

    facts: GameFacts
    palette: Palette
    decomposer: Decomposer

    @classmethod
    def of(cls, facts: GameFacts, info: Callable[[Goal], str]) -> "Kit":
        return cls(facts, Palette(facts), Decomposer(facts, info))


def make_planner(kit: Kit, settings: Settings) -> Planner:
    return ModelPlanner(Chat(settings.model, settings.base_url)) if settings.model else RulePlanner(kit.facts)


@dataclass
class Episode:
    kit: Kit
    task: Task
    settings: Settings
    seed: int
    planner: Planner
    memory: Memory
    started: float = field(default_factory=time.perf_counter)
    failure: BaseException | None = None  # what cut the episode short, for the caller to raise once the result is safe

    def play(self, world: World, body: Body, listeners: Sequence[Listener] = ()) -> Result:
        facts, memory = self.kit.facts, self.memory.snapshot().digest()
        milestones: dict[str, float] = {}

        def emit(event: Event) -> None:
            if isinstance(event, InventoryChanged):
                for item in event.inventory:
                    milestones.setdefault(item, event.tick / TICKS_PER_SECOND)
            for listener in listeners:
                listener(event)

        guest, held = bool(self.settings.server) and not self.settings.break_built, dict(body.status().inventory)
        interface = Interface(body, facts, self.kit.palette, emit, guest=guest)
        agent = Agent(self.kit.decomposer, self.planner, interface, self.memory)
        actor = scheduler.Actor(body, agent.pursue(self.task.wants), interface.reflexes.check)
        try:
            scheduler.run(world, [actor], round(self.settings.time_limit * TICKS_PER_SECOND))
            stop = agent.stop or Stop(
                "timeout", f"The time limit of {self.settings.time_limit:g} game seconds ran out."
            )
        except GitmError as error:
            self.failure, stop = error, Stop("error", str(error))
        except (KeyboardInterrupt, SystemError) as error:
            if not is_interrupt(error):
                raise
            self.failure, stop = KeyboardInterrupt(), Stop("interrupted", "Interrupted.")
        end = body.status()
        success = self.task.is_met(facts, end.inventory)
        return Result(
            success=success,
            status="success" if success else stop.status,
            reason="" if success else stop.reason,
            task=self.task.id,
            goal={want.name: want.count for want in self.task.wants},
            world=world.name,
            seed=self.seed,
            preset=self.settings.preset,
            time_limit=self.settings.time_limit,
            starting_inventory=held,
            planner=self.planner.name,
            memory=memory,
            gitm_version=__version__,
            game_version=facts.version,
            game_seconds=end.tick / TICKS_PER_SECOND,
            wall_seconds=round(time.perf_counter() - self.started, 3),
            inventory=dict(end.inventory),
            milestones=milestones,
            model_calls=self.planner.model_calls,
            deaths=end.deaths,
        )
