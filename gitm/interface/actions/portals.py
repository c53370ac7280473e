"""Making a Nether portal, and travelling to another dimension."""

from gitm.game.dimensions.portals import LIGHTER
from gitm.game.rows import END, OVERWORLD, Dimension
from gitm.interface.actions.spec import ActionSpec, held_item
from gitm.interface.player import ActionError, Player
from gitm.interface.skills.portals.building import build_portal
from gitm.interface.skills.portals.passing import go_through
from gitm.interface.skills.stronghold.frames import open_end_portal
from gitm.world.scheduler import Routine


class BuildPortalAction(ActionSpec):
    """Make and light a Nether portal. Takes flint_and_steel, and 10 obsidian or else a water_bucket near lava."""

    name = "build_portal"

    def run(self, player: Player) -> Routine[str]:
        if player.dimension == END:
            raise ActionError("no portal lights in the End")
        held_item(player, LIGHTER)
        frame = yield from build_portal(player)
        return f"lit a portal at {', '.join(map(str, frame.origin))}"


class EnterAction(ActionSpec):
    """Go through the known portal to that dimension. An End portal is first filled with held ender_eye."""

    name = "enter"
    changes_dimension = True
    dimension: Dimension

    @property
    def longest(self) -> int:
        return 1800

    def run(self, player: Player) -> Routine[str]:
        title = player.facts.dimensions[self.dimension].title
        if player.dimension == self.dimension:
            return f"this is {title} already"
        while player.dimension != self.dimension:  # every portal leads to the Overworld or from it
            far_side = self.dimension if player.dimension == OVERWORLD else player.dimension
            portal = player.facts.passages[far_side].portal
            player.look_around()
            if self.dimension == END and player.dimension == OVERWORLD:
                yield from open_end_portal(player)
            if not (place := player.places.nearest([portal], player.position)):
                raise ActionError(_why_unknown(player, far_side))
            yield from go_through(player, portal, place)
        return f"in {title}"


def _why_unknown(player: Player, far_side: Dimension) -> str:
    if far_side != END:
        return "no Nether portal is known; build_portal makes one"
    if player.dimension == END:
        return "the way out opens only when the ender_dragon is dead"
    return "no End portal is known; explore for a stronghold"
