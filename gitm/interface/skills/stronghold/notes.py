"""How far the search for a stronghold has got, so that the next action goes on from there."""

from gitm.game.palette import Column, Position
from gitm.interface.skills.stronghold.bearings import Bearing, StrongholdEstimate, estimate
from gitm.interface.skills.stronghold.maze import Maze


class StrongholdNotes:
    """Holds the throws, the maze, and what was seen of the portal."""

    def __init__(self) -> None:
        self.is_sought = False  # by the goals
        self._bearings: list[Bearing] = []
        self._ruled_out: list[Column] = []
        self.estimate: StrongholdEstimate | None = None
        self.shore: Column | None = None  # where the way down starts, if water lies over the first stairs
        self.is_at_sea = False  # so that no mob of the land is met there
        self.maze = Maze()
        self.looted: list[Position] = []
        self.empty_frames: int | None = None

    def note_sought(self, is_sought: bool) -> None:
        self.is_sought = is_sought

    def note_throw(self, bearing: Bearing) -> None:
        self._bearings.append(bearing)
        self.estimate = estimate(self._bearings, self._ruled_out)

    def start_over(self) -> None:
        """Note that nothing was found where the eyes seemed to point. The next one is thrown on the spot."""
        if self.estimate and not self.maze.floors:
            self._ruled_out.append(self.estimate.corner)
            self.estimate = self.shore = None
        self.maze = Maze()

    def note_at_sea(self) -> None:
        self.is_at_sea = True

    def note_shore(self, shore: Column) -> None:
        self.shore = shore

    def note_looted(self, chest: Position) -> None:
        self.looted.append(chest)

    def note_empty_frames(self, count: int) -> None:
        self.empty_frames = count
