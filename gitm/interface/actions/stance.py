"""Choosing to fight or to hide."""

from gitm.interface.actions.spec import ActionSpec
from gitm.interface.player import Player
from gitm.interface.stance import StanceMode
from gitm.world.scheduler import Routine


class StanceAction(ActionSpec):
    """Set how reflexes meet monsters from now on: `auto`, `fight` (never dig in) or `hide` (run or wall in)."""

    name = "stance"
    mode: StanceMode

    def run(self, player: Player) -> Routine[str]:
        yield from ()  # it takes no game time
        player.stance.choose(self.mode)
        note = "" if player.stance.fighting_reflex else "; the fighting reflex is off, so only attack strikes"
        return f"the stance is {player.stance.mode}{note}"
