"""What owners have told the agent about the world that it lives in."""

from dataclasses import dataclass, field

from gitm.game.palette import Position

PROTECTED_RADIUS = 24  # blocks along x and z, around home and each named place


@dataclass
class HomeBase:
    """The owners, home, named places, and the chests that the agent may use. In an episode, most of it stays empty."""

    owners: tuple[str, ...] = ()
    home: Position | None = None
    places: dict[str, Position] = field(default_factory=dict)  # by the name that an owner gave
    chests: dict[Position, dict[str, int]] = field(default_factory=dict)  # given or its own; contents as last seen
    mine: Position | None = None  # the entrance of its shaft

    def protects(self, at: Position) -> bool:
        """Return whether a position is near home or a named place, at any height."""
        centres = filter(None, (self.home, *self.places.values()))
        return any(max(abs(x - at[0]), abs(z - at[2])) <= PROTECTED_RADIUS for x, _, z in centres)
