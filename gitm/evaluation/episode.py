"""One task, one seed: puts an agent into a world and lets the world say how it went."""

import time
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from gitm import __version__
from gitm.agent.agent import Agent, Stop
from gitm.agent.mind import Mind
from gitm.evaluation.kit import Kit
from gitm.game.timing import TICKS_PER_SECOND, Difficulty
from gitm.interface.interface import Interface
from gitm.records.errors import GitmError, is_interrupt
from gitm.records.events import Event, Interpreted, InventoryChanged, Listener, Planned
from gitm.records.plans import Record
from gitm.records.results import Result
from gitm.records.settings import ModelSettings, Parts
from gitm.tasks.task import Task
from gitm.world import scheduler
from gitm.world.body import Body, World


class Settings(Record):
    preset: str = "vanilla"
    time_limit: float
    difficulty: Difficulty = "normal"  # of the embedded world
    biome: str | None = None  # of the spawn
    save: Path | None = None
    server: str | None = None
    username: str = "gitm"
    auth: str = "offline"
    break_built: bool = False
    model: ModelSettings | None = None
    parts: Parts = Parts()


class Tally:
    """What a result takes from the events."""

    def __init__(self, task: Task) -> None:
        self.task = task
        self.milestones: dict[str, float] = {}
        self.plans: Counter[str] = Counter()
        self.origins: Counter[str] = Counter()

    def __call__(self, event: Event) -> None:
        match event:
            case InventoryChanged():
                for item in event.inventory:
                    self.milestones.setdefault(item, event.tick / TICKS_PER_SECOND)
            case Planned():
                self.plans[event.plan.made_by] += 1
                self.origins.update(filter(None, [event.reference_by]))
            case Interpreted():
                self.task = self.task.model_copy(update={"wants": event.wants})


@dataclass
class Episode:
    kit: Kit
    task: Task
    settings: Settings
    seed: int
    mind: Mind
    started: float = field(default_factory=time.perf_counter)
    failure: BaseException | None = None  # what cut the episode short, for the caller to raise once the result is safe

    def play(self, world: World, body: Body, listeners: Sequence[Listener] = ()) -> Result:
        facts, mind, tally = self.kit.facts, self.mind, Tally(self.task)

        def emit(event: Event) -> None:
            tally(event)
            for listener in listeners:
                listener(event)

        guest, held = bool(self.settings.server) and not self.settings.break_built, dict(body.status().inventory)
        interface = Interface(body, facts, self.kit.palette, emit, guest=guest)
        agent = Agent(mind, interface)
        actor = scheduler.Actor(body, agent.pursue(self.task.wants, self.task.id), interface.reflexes.check)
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
        success = tally.task.is_met(facts, end.holdings)
        return Result(
            success=success,
            status="success" if success else stop.status,
            reason="" if success else stop.reason,
            task=self.task.id,
            goal={want.name: want.count for want in tally.task.wants},
            world=world.name,
            seed=self.seed,
            preset=self.settings.preset,
            difficulty=end.difficulty,
            biome=self.settings.biome,
            time_limit=self.settings.time_limit,
            starting_inventory=held,
            planner=mind.planner.name,
            model=self.settings.model,
            parts=self.settings.parts,
            memory=mind.memory.opening.digest(),
            gitm_version=__version__,
            game_version=facts.version,
            game_seconds=end.tick / TICKS_PER_SECOND,
            wall_seconds=round(time.perf_counter() - self.started, 3),
            inventory=dict(end.inventory),
            milestones=tally.milestones,
            plans=tally.plans,
            plan_origins=tally.origins,
            deaths=end.deaths,
            **dict(mind.usage),
        )
