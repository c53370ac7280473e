"""Going to a place by its coordinates."""

from gitm.interface.actions.spec import ActionSpec, Coordinates
from gitm.interface.navigation.travel import never
from gitm.interface.player import Player
from gitm.interface.skills.journeys import go_to
from gitm.world.scheduler import Routine


class GoToAction(ActionSpec):
    """Walk or dig to `at`: [x, y, z]."""

    name = "go_to"
    at: Coordinates

    def run(self, player: Player) -> Routine[str]:
        yield from go_to(player, self.at, never)
        return f"at {', '.join(map(str, player.position))}"
