"""The shape of a Nether portal, for the world that lights one and the agent that builds one."""

from collections.abc import Callable
from typing import NamedTuple

from gitm.game.palette import Position, shifted
from gitm.game.rows import Block

NETHER_PORTAL, END_PORTAL = PORTALS = "nether_portal", "end_portal"
LIGHTER = "flint_and_steel"
DELAYS = {NETHER_PORTAL: 80, END_PORTAL: 0}  # ticks that a player stands in one before it travels
COOLDOWN = 10  # ticks that a player who has arrived must spend outside before it can travel again
AXES = ((1, 0, 0), (0, 0, 1))
LARGEST = 21  # cells each way, inside the frame


class Frame(NamedTuple):
    """An upright rectangle of cells with obsidian around it. By default it is the smallest that can be lit."""

    origin: Position  # a bottom corner of the inside
    along: Position = AXES[0]  # the step from there to the other one
    width: int = 2
    height: int = 3

    def cell(self, along: int, up: int, out: int = 0) -> Position:
        """Return a cell by its steps from the origin. `out` is at right angles to the frame."""
        dx, _, dz = self.along
        return shifted(self.origin, dx * along - dz * out, up, dz * along + dx * out)

    @property
    def inside(self) -> list[Position]:
        return [self.cell(along, up) for up in range(self.height) for along in range(self.width)]

    @property
    def edges(self) -> list[Position]:
        """The cells that must be obsidian, from the bottom up."""
        bottom, top = ([self.cell(along, up) for along in range(self.width)] for up in (-1, self.height))
        return [*bottom, *(self.cell(along, up) for up in range(self.height) for along in (-1, self.width)), *top]

    @property
    def corners(self) -> list[Position]:
        return [self.cell(along, up) for up in (-1, self.height) for along in (-1, self.width)]


def is_empty(block: Block) -> bool:
    """Return whether a portal can fill a cell with this block."""
    return block.name in ("air", "cave_air", "fire", "soul_fire", NETHER_PORTAL)


def frame_around(block: Callable[[Position], Block], at: Position) -> Frame | None:
    """Return the whole and empty frame that a cell lies in, if there is one."""

    def run(start: Position, dx: int, dy: int, dz: int) -> int:
        cells = (shifted(start, dx * steps, dy * steps, dz * steps) for steps in range(LARGEST + 1))
        return next((steps for steps, cell in enumerate(cells) if not is_empty(block(cell))), 0)

    if not (depth := run(at, 0, -1, 0)):
        return None
    bottom = shifted(at, 0, 1 - depth, 0)
    for dx, _, dz in AXES:
        back = run(bottom, -dx, 0, -dz) - 1
        origin = shifted(bottom, -dx * back, 0, -dz * back)
        frame = Frame(origin, (dx, 0, dz), run(origin, dx, 0, dz), run(origin, 0, 1, 0))
        if (
            frame.width >= 2
            and frame.height >= 3
            and at in frame.inside
            and all(block(cell).name == "obsidian" for cell in frame.edges)
            and all(is_empty(block(cell)) for cell in frame.inside)
        ):
            return frame
    return None
