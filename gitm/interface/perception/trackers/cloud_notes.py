"""What the agent remembers of the clouds of a dragon's fireballs, which a rise of the ground may hide."""

from collections.abc import Sequence

from gitm.game.dimensions import end
from gitm.game.hitboxes import Hitbox
from gitm.world.body import Creature

GROWTH = (end.CLOUD_RADII[1] - end.CLOUD_RADII[0]) / end.CLOUD_TICKS  # blocks a tick


class CloudNotes:
    """Holds each cloud as it was last seen. Its size tells its age, and so when it will be gone."""

    def __init__(self) -> None:
        self._last_seen: dict[int, tuple[Hitbox, int]] = {}  # each with the tick

    def note_seen(self, clouds: Sequence[Creature], tick: int) -> None:
        """Note those that grow. A perched dragon's breath does not, and is soon gone."""
        boxes = ((cloud.id, box) for cloud in clouds for box in cloud.hitboxes)
        self._last_seen |= {cloud: (box, tick) for cloud, box in boxes if box.radius != end.BREATH_RADIUS}
        self._last_seen = {
            cloud: last for cloud, last in self._last_seen.items() if _grown(*last, tick).radius <= end.CLOUD_RADII[1]
        }

    def hidden(self, tick: int) -> list[Hitbox]:
        """Return the clouds that the last look, at this tick, did not show, at the size that they have by now."""
        return [_grown(box, then, tick) for box, then in self._last_seen.values() if then < tick]


def _grown(box: Hitbox, then: int, now: int) -> Hitbox:
    return box._replace(radius=box.radius + GROWTH * (now - then))
