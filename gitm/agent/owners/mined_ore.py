"""Keeps what the agent remembers of ore true after it has mined some."""

from gitm.game.palette import UNKNOWN, Position
from gitm.interface.player import Player

VEIN_RADIUS = 8  # blocks


def forget_mined_ore(player: Player) -> None:
    """Forget each remembered ore that is seen to be gone, and remember in its place what is left of the vein."""
    seen, places = player.voxel_map, player.places

    def is_seen(at: Position) -> bool:
        return seen.holds((at[0] >> 4, at[2] >> 4)) and seen[at] != UNKNOWN

    for name, at in list(places.sightings()):
        if name.endswith("_ore") and is_seen(at) and seen.block(at).name != name:
            places.forget([name], at, within=0)
            if rest := next(filter(is_seen, seen.find(player.palette.mask([name]), at, VEIN_RADIUS)), None):
                places.note(name, rest)
