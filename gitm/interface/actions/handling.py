"""Holding and placing."""

from gitm.interface.actions.spec import ActionSpec, Name, held_item
from gitm.interface.player import ActionError, Player
from gitm.interface.skills.items import place_nearby
from gitm.world import primitives
from gitm.world.scheduler import Routine


class EquipAction(ActionSpec):
    """Hold an item, or wear armour. Other actions pick their own tools."""

    name = "equip"
    object: Name

    def run(self, player: Player) -> Routine[str]:
        item = held_item(player, self.object)
        worn = player.facts.items[item].armour
        primitive = primitives.Wear(item, is_counted=True) if worn else primitives.Equip(item, is_counted=True)
        if not (outcome := (yield from player.do_retrying(primitive))):
            raise ActionError(outcome.reason)
        return f"{'wearing' if worn else 'holding'} the {item}"


class PlaceAction(ActionSpec):
    """Put a held block down."""

    name = "place"
    object: Name

    def run(self, player: Player) -> Routine[str]:
        item = held_item(player, self.object)
        if not player.facts.placed(item):
            raise ActionError(f"{item} is not a block")
        yield from place_nearby(player, item)
        return f"placed the {item}"
