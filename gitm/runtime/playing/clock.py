"""Lets a session listen to its owners while a model thinks in the embedded world."""

from collections.abc import Callable
from threading import Thread

from gitm.world.body import World

LISTEN_SECONDS = 0.05


class ThinkingBrokenOffError(Exception):
    """The work that a model was thinking about has been cancelled."""


class ListeningClock:
    """A world whose time stands still for thinking, as before, but whose thinking can be broken off."""

    def __init__(self, world: World, must_break_off: Callable[[], bool]) -> None:
        self._world, self._must_break_off = world, must_break_off
        self.name, self.advance = world.name, world.advance

    @property
    def tick(self) -> int:
        return self._world.tick

    def think(self, work: Callable[[], None]) -> None:
        thread = Thread(target=work, daemon=True)
        thread.start()
        thread.join(LISTEN_SECONDS)
        while thread.is_alive():
            if self._must_break_off():
                raise ThinkingBrokenOffError
            thread.join(LISTEN_SECONDS)
