"""Water and lava that spread, recede and meet. Terrain's fluids are sources, and lie still until disturbed."""

from gitm.game.palette import FACES, SIDES, Position, shifted
from gitm.world.embedded.levels.grid import BlockGrid

DELAY = {"water": 5, "lava": 30}
LOSS = {"water": 1, "lava": 2}  # of strength, for each block sideways
HOT_DELAY, HOT_LOSS = {"lava": 10}, {"lava": 1}
FULL = 8
AT_AND_AROUND = ((0, 0, 0), *FACES)


class Fluids:
    """Tracks flowing water and lava, and schedules their updates."""

    def __init__(self, level: BlockGrid) -> None:
        self._level = level
        self._delay, self._loss = (DELAY | HOT_DELAY, LOSS | HOT_LOSS) if level.type.is_hot else (DELAY, LOSS)
        self._flowing: dict[Position, int] = {}  # the strength of each fluid block that is no source
        self._due: set[Position] = set()

    def disturb(self, at: Position) -> None:
        """Schedule the fluids at and around a changed block.

        Still lava may stand for a fall that has settled, so a solid block disturbs it only from below.
        """
        if (shape := self._level.block(at).shape) not in DELAY:
            self._flowing.pop(at, None)
        (x, y, z), block = at, self._level.block
        for dx, dy, dz in AT_AND_AROUND:
            fluid = block(position := (x + dx, y + dy, z + dz)).shape
            stays_still = shape == "solid" and fluid == "lava" and dy <= 0 and position not in self._flowing
            if fluid in DELAY and not stays_still:
                self._schedule(position, fluid)

    def pour(self, at: Position, fluid: str) -> None:
        """Make a source. Where it is hot, water boils away."""
        if fluid != "water" or not self._level.type.is_hot:
            self._flowing.pop(at, None)
            self._level.set_block(at, fluid)

    def is_flowing(self, at: Position) -> bool:
        return at in self._flowing

    def properties(self, at: Position) -> dict[str, str]:
        """Return the game's `level` of a fluid that flows, which is plain to see. A source has none."""
        return {"level": str(max(1, FULL - self._flowing[at]))} if at in self._flowing else {}

    def _schedule(self, at: Position, fluid: str) -> None:
        if at not in self._due:
            self._due.add(at)
            self._level.world.after(self._delay[fluid], lambda: self._update(at))
        if fluid == "lava" and self._is_wetted(at):
            self._level.world.after(1, lambda: self._harden(at))

    def _is_wetted(self, at: Position) -> bool:
        return any(self._level.block(shifted(at, *face)).shape == "water" for face in FACES[:5])

    def _harden(self, at: Position) -> None:
        if self._level.block(at).shape == "lava" and self._is_wetted(at):
            self._level.set_block(at, "cobblestone" if at in self._flowing else "obsidian")

    def _update(self, at: Position) -> None:
        self._due.remove(at)
        level = self._level
        if (fluid := level.block(at).shape) not in DELAY:
            return
        if at not in self._flowing or self._is_fed(at, fluid):
            self._spread(at, fluid)
        else:
            level.set_block(at, "air")

    def _is_fed(self, at: Position, fluid: str) -> bool:
        """Set a flowing block's strength from its neighbours, and say whether it has any."""
        level = self._level
        sides = [side for face in SIDES if level.block(side := shifted(at, *face)).shape == fluid]
        sources = sum(side not in self._flowing for side in sides)
        if fluid == "water" and sources >= 2 and self._holds_up(shifted(at, 0, -1, 0), fluid):
            del self._flowing[at]
            self.disturb(at)
            return True
        strength = max((self._flowing.get(side, FULL) for side in sides), default=0) - self._loss[fluid]
        if level.block(shifted(at, 0, 1, 0)).shape == fluid:
            strength = FULL
        if strength > 0 and strength != self._flowing[at]:
            self._flowing[at] = strength
            self.disturb(at)
        return strength > 0

    def _holds_up(self, at: Position, fluid: str) -> bool:
        return self._level.is_solid(at) or (self._level.block(at).shape == fluid and at not in self._flowing)

    def _spread(self, at: Position, fluid: str) -> None:
        level = self._level
        below = shifted(at, 0, -1, 0)
        if fluid == "lava" and level.block(below).shape == "water":
            level.set_block(below, "stone")
        elif self._gives_way(below):
            self._fill(below, fluid, FULL)
        elif level.is_solid(below) or at not in self._flowing:
            strength = self._flowing.get(at, FULL) - self._loss[fluid]
            for face in SIDES:
                if strength > 0 and self._gives_way(side := shifted(at, *face)):
                    self._fill(side, fluid, strength)

    def _gives_way(self, at: Position) -> bool:
        block = self._level.block(at)
        return block.shape == "open" and not (block.swings or block.is_climbable or block.name.endswith("_portal"))

    def _fill(self, at: Position, fluid: str, strength: int) -> None:
        self._flowing[at] = strength
        self._level.set_block(at, fluid)
