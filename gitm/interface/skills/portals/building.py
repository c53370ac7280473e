"""Making a Nether portal: choosing its site, filling its frame, and lighting it."""

import math

from gitm.game.dimensions.portals import NETHER_PORTAL, Frame
from gitm.interface.navigation.headings import stride
from gitm.interface.navigation.protected_land import leave_protected_land
from gitm.interface.navigation.travel import never
from gitm.interface.player import ActionError, Player
from gitm.interface.skills.portals.casting import BUCKETS, WATER_BUCKET, Casting, go_to_pool
from gitm.interface.skills.portals.layouts import DOORWAY, MOULD, choose_site, stands
from gitm.interface.skills.portals.passing import light, remember
from gitm.interface.skills.portals.site import CLOSE, OBSIDIAN, BadSiteError, PortalSite
from gitm.interface.skills.stations import collect_stations
from gitm.world.scheduler import Routine

EDGES = 10
MAX_SITES = 6
WORTH_RETURNING = 160  # blocks, to a frame that was begun
LACKING = f"it takes {EDGES} obsidian, or else a water_bucket to cast them at a pool of lava"


def build_portal(player: Player) -> Routine[Frame]:
    """Finish the portal that was begun, or else make one nearby. A site that proves bad is left for another."""
    given_up: list[Frame] = []
    reason = "there is no safe place for it here"
    for _ in range(MAX_SITES):
        frame = player.workshop.portal_frame
        if not frame or math.dist(frame.origin, player.position) > WORTH_RETURNING:
            frame = yield from _new_site(player, given_up)
        player.workshop.note_portal(frame)
        if not frame:
            yield from stride(player, never)
            continue
        held = player.count([OBSIDIAN])
        try:
            casting, site = Casting(player, PortalSite(player, frame, MOULD)), PortalSite(player, frame, DOORWAY)
            with site.working():
                yield from casting.saving_the_water(_build(player, site, casting))
        except BadSiteError as error:
            if player.count([OBSIDIAN]) < held:  # too little may be left for another frame, so it keeps to this one
                raise
            given_up.append(frame)
            reason = str(error)
        player.workshop.note_portal(None)
        if frame not in given_up:
            remember(player, frame.origin)
            return frame
    raise ActionError(reason)


def _new_site(player: Player, given_up: list[Frame]) -> Routine[Frame | None]:
    if casts := player.count([OBSIDIAN]) < EDGES:
        _require_water(player, player.count([WATER_BUCKET]))
    yield from collect_stations(player)
    yield from go_to_pool(player) if casts else leave_protected_land(player)
    player.look_around()
    return choose_site(player, MOULD if casts else DOORWAY, given_up)


def _require_water(player: Player, has_water: object) -> None:
    if player.dimension_type.is_hot:
        raise ActionError(f"it takes {EDGES} obsidian, since water boils away here")
    if not has_water:
        raise ActionError(LACKING)


def _build(player: Player, site: PortalSite, casting: Casting) -> Routine[None]:
    """Fill the frame with held obsidian, or cast it if that is too little, and light it."""
    if math.dist(site.frame.origin, player.position) > CLOSE:  # the map may not hold it
        yield from site.stand(stands(site.frame)[0])
    if player.count([OBSIDIAN]) < len(site.missing()):
        _require_water(player, player.count([WATER_BUCKET]) or (casting.is_running and player.count(BUCKETS)))
        yield from casting.cast_frame()
    yield from casting.take_water()
    while player.voxel_map.block(site.frame.origin).name != NETHER_PORTAL:
        yield from site.shape()
        if missing := site.missing():
            if not player.count([OBSIDIAN]):
                raise ActionError(f"the frame lacks {len(missing)} obsidian")
            if not (yield from site.place(OBSIDIAN, missing[0])):
                site.note_setback("the obsidian could not be placed")
        elif not ((yield from site.reach(site.frame.origin)) and (yield from light(player, site.frame.origin))):
            site.note_setback("the frame did not light")
