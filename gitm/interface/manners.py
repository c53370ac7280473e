"""How the agent behaves in a world where others live."""

import math
from collections import Counter
from collections.abc import Iterable

from gitm.game.palette import FACES, FELT_SOLID, UNKNOWN, Position, shifted
from gitm.interface.atlas import Atlas
from gitm.interface.steps import Costs

OWN_WORK_NEAR = 6
PROTECTED_FOR = 16  # blocks along x and z, as a server protects its spawn by default
SURE_AT = 2  # refusals of one block; one may be lag


class Manners:
    """A guest breaks no block that looks player-made, unless it placed that block itself."""

    def __init__(self, atlas: Atlas, *, guest: bool) -> None:
        self._atlas, self.guest = atlas, guest
        self._built = atlas.palette.mask(block.name for block in atlas.palette.blocks if "built" in block.traits)
        self._own: set[Position] = set()
        self._untouched: list[int] = []  # what else no route digs through
        self._withheld: Counter[Position] = Counter()

    def invite(self, free: Iterable[str]) -> None:
        """Be a guest from now on, who may help itself to those blocks, and plans no way through unseen ones."""
        self.guest = True
        self._built[self._atlas.palette.mask(free)] = False
        self._untouched = [UNKNOWN, FELT_SOLID]

    def placed(self, at: Position) -> None:
        if self.guest:
            self._own.add(at)

    def withheld(self, at: Position) -> None:
        """The server did not let that block break."""
        self._withheld[at] += 1

    def is_anothers(self, at: Position) -> bool:
        return self.guest and bool(self._built[self._atlas[at]]) and at not in self._own

    def may_take(self, at: Position) -> bool:
        """Not from protected land, nor from a building: a log that touches planks or glass is a wall, not a tree."""
        protected = (one for one, refusals in self._withheld.items() if refusals >= SURE_AT)
        if any(max(abs(x - at[0]), abs(z - at[2])) <= PROTECTED_FOR for x, _, z in protected):
            return False
        return not self.guest or not any(self.is_anothers(shifted(at, *face)) for face in ((0, 0, 0), *FACES))

    def costs(self, costs: Costs, near: Position) -> Costs:
        """For routes, which go by kinds of block: a kind is open to digging only near the agent's own work."""
        if not self.guest:
            return costs
        barred = self._built.copy()
        barred[[self._atlas[at] for at in self._own if math.dist(at, near) <= OWN_WORK_NEAR]] = False
        barred[self._untouched] = True
        costs = costs.copy()
        costs[barred] = math.inf
        return costs
