"""How the reflexes answer a monster."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Literal

StanceMode = Literal["auto", "fight", "hide"]
Suspendable = Literal["eat", "surface for air", "leave a cloud", "leave gravel"]  # what an action may hold off


class Stance:
    """Holds the planner's choice between fighting and hiding, and the mobs that a planned attack is after."""

    def __init__(self, *, fighting_reflex: bool) -> None:
        self.fighting_reflex = fighting_reflex  # without it, no reflex strikes, even when cornered
        self.mode: StanceMode = "auto"
        self.targets: tuple[str, ...] = ()
        self.suspended: frozenset[Suspendable] = frozenset()

    @property
    def avoids_fights(self) -> bool:
        return self.mode == "hide" or not self.fighting_reflex

    def choose(self, mode: StanceMode) -> None:
        """Take a stance. Without the fighting reflex, `fight` is the same as `auto`."""
        self.mode = "auto" if mode == "fight" and not self.fighting_reflex else mode

    @contextmanager
    def suspending(self, reflex: Suspendable) -> Iterator[None]:
        """Hold a reflex off while an action sees to that matter itself."""
        before, self.suspended = self.suspended, self.suspended | {reflex}
        try:
            yield
        finally:
            self.suspended = before

    @contextmanager
    def attacking(self, kinds: tuple[str, ...]) -> Iterator[None]:
        """Mark these mobs as the targets of a planned attack, so that the reflexes do not run from them."""
        self.targets = kinds
        try:
            yield
        finally:
            self.targets = ()
