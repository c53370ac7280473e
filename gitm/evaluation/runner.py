"""Plays the episodes that a results folder lacks."""

import logging
import secrets
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from gitm.evaluation.episode import Episode, Settings
from gitm.evaluation.folder import ResultsFolder, episode_file
from gitm.evaluation.kit import load_kit
from gitm.evaluation.recording import LOG, record, replayed
from gitm.evaluation.trace import Spool
from gitm.evaluation.venue import Venue
from gitm.evaluation.workers import workers
from gitm.llm.budget import Meter
from gitm.memory.snapshot import Snapshot
from gitm.memory.store import Store
from gitm.records.errors import InfrastructureError, ModelError
from gitm.records.results import Result
from gitm.tasks.task import Task

SERVER_RETRIES = 2
_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Job:
    """One episode, in a form that can go to another process."""

    task: Task
    seed: int
    settings: Settings
    memory: Snapshot
    log: Path
    store: Store | None = None  # given one, the episode learns
    replay: Path | None = None
    trace: Path | None = None  # where that of a failure goes

    def __call__(self) -> Result:
        """On a server, an episode that Node or the connection cut short is played again."""
        meter = Meter(self.settings.model) if self.settings.model else None
        for number in range(1, 1 + SERVER_RETRIES * bool(self.settings.server)):
            try:
                return self._attempt(meter)
            except ModelError:
                raise
            except InfrastructureError as error:
                _log.warning("Playing %s with seed %d again: %r", self.task.id, self.seed, str(error))
                if self.log.exists():
                    self.log.replace(self.log.with_suffix(f".{number}.jsonl"))
        return self._attempt(meter)

    def _attempt(self, meter: Meter | None) -> Result:
        """The tries share one budget, and the result has the totals of all."""
        settings, venue = self.settings, Venue(self.settings)
        kit = load_kit(venue.game_version)
        if self.replay:
            episode = replayed(kit, self.replay, settings.save)
        else:
            mind = kit.mind(settings.model, settings.parts, self.memory, learns=bool(self.store), store=self.store)
            if mind.model and meter:
                mind.model.meter = meter
            episode = Episode(kit, self.task, settings, self.seed, mind)
        record(episode, self.log)
        # A server keeps a player's things, so each episode joins as a new one.
        username = f"{settings.username[:9]}_{secrets.token_hex(3)}"
        with venue.enter(kit, self.seed, self.task.inventory, username) as (world, body), closing(Spool()) as spool:
            result = episode.play(world, body, [spool] if self.trace else [])
            if self.trace and not (result.success or episode.failure):
                spool.write_trace(self.trace, episode, world.name)
        if episode.failure:
            raise episode.failure
        return result


def evaluate(
    episodes: Sequence[tuple[Task, int]],
    settings: Settings,
    folder: ResultsFolder,
    processes: int,
    replay: Path | None = None,
) -> Iterator[Result]:
    """Every episode's result: first those already in the folder, then the rest as they finish."""
    missing = []
    for task, seed in episodes:
        if result := folder.finished(task.id, seed):
            yield result
        else:
            log = episode_file(folder.path, task.id, seed, LOG)
            trace = episode_file(folder.path, task.id, seed, "trace.jsonl")
            old_log = replay and episode_file(replay, task.id, seed, LOG)
            missing.append(Job(task, seed, settings, folder.memory, log, replay=old_log, trace=trace))
    with workers(min(processes, len(missing))) as pool:
        for result in pool.do(missing):
            folder.keep(result)
            yield result
