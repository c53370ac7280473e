"""Plays the episodes that a results folder lacks, in this process or in several."""

import io
import logging
import multiprocessing
import os
import secrets
import signal
import threading
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor, as_completed
from concurrent.futures.process import BrokenProcessPool
from functools import cache

from gitm.evaluation.episode import Episode, Kit, Settings, make_planner
from gitm.evaluation.folder import ResultsFolder
from gitm.evaluation.trace import TraceWriter
from gitm.evaluation.venue import Venue
from gitm.knowledge.base import KnowledgeBase
from gitm.knowledge.facts import load_facts
from gitm.memory.store import Snapshot
from gitm.records.errors import InfrastructureError
from gitm.records.events import Event
from gitm.records.results import Result
from gitm.tasks.task import Task

SERVER_RETRIES = 2
_log = logging.getLogger(__name__)

Job = tuple[Task, int]
Played = tuple[Result, bytes | None]  # with the trace, if it failed


def evaluate(jobs: Sequence[Job], settings: Settings, folder: ResultsFolder, workers: int) -> Iterator[Result]:
    """Every job's result: first those already in the folder, then the rest as they finish."""
    missing = []
    for task, seed in jobs:
        if result := folder.finished(task.id, seed):
            yield result
        else:
            missing.append((task, seed))
    if min(workers, len(missing)) > 1:
        played = _in_parallel(missing, settings, folder.memory, workers)
    else:
        played = (_play(task, seed, settings, folder.memory) for task, seed in missing)
    for result, trace in played:
        folder.keep(result, trace)
        yield result


def _in_parallel(jobs: Sequence[Job], settings: Settings, memory: Snapshot, workers: int) -> Iterator[Played]:
    others = set(multiprocessing.active_children())
    pool = ProcessPoolExecutor(workers, multiprocessing.get_context("spawn"), initializer=_follow_parent)
    try:
        for future in as_completed(pool.submit(_play, task, seed, settings, memory) for task, seed in jobs):
            yield future.result()
    except BrokenProcessPool:
        raise InfrastructureError("A worker process died. Run the same command again to go on.") from None
    finally:
        for worker in set(multiprocessing.active_children()) - others:
            worker.terminate()
        pool.shutdown(cancel_futures=True)


def _follow_parent() -> None:
    """Leave Ctrl-C to the parent, and do not outlive it."""

    def watch() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()


@cache
def _kit(version: str) -> Kit:
    facts = load_facts(version)
    return Kit.of(facts, KnowledgeBase(facts).info)


def _play(task: Task, seed: int, settings: Settings, memory: Snapshot) -> Played:
    """On a server, an episode that Node or the connection cut short is played again."""
    for _ in range(SERVER_RETRIES if settings.server else 0):
        try:
            return _attempt(task, seed, settings, memory)
        except InfrastructureError as error:
            _log.warning("Playing %s with seed %d again: %r", task.id, seed, str(error))
    return _attempt(task, seed, settings, memory)


def _attempt(task: Task, seed: int, settings: Settings, memory: Snapshot) -> Played:
    venue = Venue(settings)
    kit = _kit(venue.game_version)
    episode = Episode(kit, task, settings, seed, make_planner(kit, settings), memory)
    events: list[Event] = []
    # A server keeps a player's things, so each episode joins as a new one.
    with venue.enter(kit, seed, task.inventory, f"{settings.username[:9]}_{secrets.token_hex(3)}") as (world, body):
        result = episode.play(world, body, [events.append])
    if episode.failure:
        raise episode.failure
    if result.success:
        return result, None
    write = TraceWriter(trace := io.BytesIO(), episode, world.name)
    for event in events:
        write(event)
    return result, trace.getvalue()
