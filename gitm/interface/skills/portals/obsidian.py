"""Obsidian to take along. It is cast in a trough, since what forms on a pool has lava under it."""

from gitm.interface.navigation.travel import dig
from gitm.interface.player import Player
from gitm.interface.skills.items import pick_up
from gitm.interface.skills.portals.casting import Casting
from gitm.interface.skills.portals.layouts import TROUGH, choose_site, stands
from gitm.interface.skills.portals.site import OBSIDIAN, PortalSite
from gitm.world.scheduler import Routine


def quarry_obsidian(player: Player, count: int) -> Routine[bool]:
    """Cast and mine so many blocks, beside the pool that the body is at. Return False if there is no site for it."""
    if not (frame := choose_site(player, TROUGH, ())):
        return False
    site = PortalSite(player, frame, TROUGH)
    casting = Casting(player, site)
    yield from casting.saving_the_water(_quarry(player, site, casting, player.obtained([OBSIDIAN]) + count))
    return True


def _quarry(player: Player, site: PortalSite, casting: Casting, wanted: int) -> Routine[None]:
    at, stand = site.frame.cell(1, -1, -1), stands(site.frame)[1]
    while (got := player.obtained([OBSIDIAN])) < wanted:
        yield from casting.cast(at, stand)
        if (yield from site.stand(stand)):
            yield from player.hold(player.harvest_tool(player.facts.blocks[OBSIDIAN]))
            yield from dig(player, at)
        yield from pick_up(player, [OBSIDIAN])
        if player.obtained([OBSIDIAN]) == got:
            site.note_setback("the obsidian could not be mined")
    yield from casting.take_water()
