"""Opens a world, and puts a play session into it."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from gitm.knowledge.indexing import Progress
from gitm.llm.log import ExchangeLog
from gitm.memory.store import MemoryStore
from gitm.objectives.inventory import read_inventory
from gitm.records.events import Listener
from gitm.runtime.playing.session import PlaySession
from gitm.runtime.resources import opening_memory
from gitm.runtime.settings import Settings
from gitm.runtime.world_factory import DEFAULT_OWNER, WorldFactory
from gitm.tasks.task import Task


@contextmanager
def open_play(
    settings: Settings,
    seed: int = 0,
    inventory: str = "",
    *,
    tell: Callable[[str], None] = lambda text: None,
    progress: Progress = iter,
    listeners: Sequence[Listener] = (),
    on_reply: Callable[[str], None] = lambda reply: None,
    log: Path | None = None,
) -> Iterator[PlaySession]:
    """Join the world that the settings name. Leaving cancels the open orders, saves what it remembers and logs out.

    `tell` gets notices about the connection, `on_reply` all that the bot says, and `log` the exchanges with a model.
    """
    factory = WorldFactory(settings, tell)
    resources, store = factory.resources(progress), MemoryStore()
    task = Task(id="play", wants=(), inventory=read_inventory(resources.facts, inventory))
    owners = settings.owners or (() if settings.server else (DEFAULT_OWNER,))
    memory = opening_memory(store, settings.parts)
    components = resources.components(
        settings.model, settings.parts, memory, learns=True, store=store, has_owner=bool(owners)
    )
    if components.model and log:
        components.model.log = ExchangeLog(log, {"command": "play"})
    with factory.enter(resources, seed, task, owners=owners) as prepared:
        session = PlaySession(resources, settings, components, prepared, listeners, seed=seed, on_reply=on_reply)
        try:
            yield session
        finally:
            session.leave()
