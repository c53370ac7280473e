"""The doors, gates and trapdoors that the agent has to put back as it found them."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager

from gitm.game.palette import Position

TRIES = 3  # to put one back


class ToggledDoors:
    """Holds each door that the agent opened or shut, until it is as it was again. A door goes by its lower half."""

    def __init__(self) -> None:
        self.was_open: dict[Position, bool] = {}
        self._failures = Counter[Position]()
        self._routes = 0

    @property
    def is_travelling(self) -> bool:
        """Whether a route is being followed, which sees to the doors within reach itself."""
        return self._routes > 0

    @contextmanager
    def travelling(self) -> Iterator[None]:
        self._routes += 1
        try:
            yield
        finally:
            self._routes -= 1

    def note(self, at: Position, *, was_open: bool) -> None:
        """Record how a door is about to be left. How it was first found is what counts."""
        self.was_open.setdefault(at, was_open)

    def note_failure(self, at: Position) -> None:
        self._failures[at] += 1
        if self._failures[at] >= TRIES:
            self.forget(at)

    def forget(self, at: Position) -> None:
        self.was_open.pop(at, None)
        self._failures.pop(at, None)
