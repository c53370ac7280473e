"""The way that the agent came since it was last outdoors."""

import math

from gitm.game.palette import Position

LONGEST = 6000  # cells; a longer trail is given up
GAP = 24  # blocks; no step or fall is longer, so the body died or was teleported
STRETCH = 12  # cells that are retraced at a time
SHORT_CUT = 3  # blocks


class Trail:
    """Holds the cells stood in since the last one outdoors, without the loops."""

    def __init__(self) -> None:
        self._cells: dict[Position, None] = {}  # in order

    def __len__(self) -> int:
        return len(self._cells)

    @property
    def entrance(self) -> Position | None:
        """The cell outdoors at which it starts. None if the way in is not known."""
        return next(iter(self._cells), None)

    def note(self, at: Position, *, outdoors: bool) -> None:
        if outdoors:
            self._cells = {at: None}
        elif at in self._cells:
            self.cut_back_to(at)
        elif self._cells and len(self._cells) < LONGEST and math.dist(at, next(reversed(self._cells))) <= GAP:
            self._cells[at] = None
        else:
            self.forget()

    def cut_back_to(self, at: Position) -> None:
        """Drop all that came after a cell, if that is on the trail."""
        while at in self._cells and next(reversed(self._cells)) != at:
            self._cells.popitem()

    def forget(self) -> None:
        self._cells = {}

    def way_back(self, feet: Position) -> Position | None:
        """Return a cell some way back, counted from where the trail first passes close by. None at its start."""
        cells = list(self._cells)
        if len(cells) < 2:
            return None
        here = next((index for index, at in enumerate(cells) if math.dist(at, feet) <= SHORT_CUT), len(cells) - 1)
        return cells[max(0, here - STRETCH)]
