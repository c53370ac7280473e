"""Lighting a dark place where the agent stays, so that no monster spawns there when it steps away."""

import math

from gitm.game import timing
from gitm.game.palette import LIQUID, RING, SOLID, Position, shifted
from gitm.interface.navigation.route_planner import is_by_a_building
from gitm.interface.navigation.travel import can_touch
from gitm.interface.player import Player
from gitm.interface.supplies import spare
from gitm.world.body import Status

TORCH = "torch"
STAY_TICKS, STAY_WITHIN = 300, 6  # ticks, and blocks
LIT = 8  # blocks around a light, in which it needs no other
STAYING = ("smelt", "mine", "craft", "fish", "farm", "enchant", "wait")  # actions
OPEN_CELLS = 10  # of the sixteen around the body; with fewer it is in a tunnel, which it soon leaves


class Lighting:
    """Notes how long the body has been in one place, and finds the spot for a torch."""

    def __init__(self, player: Player) -> None:
        self._player = player
        self._lights = player.palette.mask(block.name for block in player.palette.blocks if block.light >= LIT)
        self._place, self._since = player.position, player.status.tick

    def spot(self, now: Status) -> Position | None:
        """Return where to place a spare torch, once for each stay in the dark. A guest leaves none under the sky."""
        player, voxel_map, feet = self._player, self._player.voxel_map, now.position
        if TORCH not in now.inventory or math.dist(feet, self._place) > STAY_WITHIN:
            self._place, self._since = feet, now.tick
        if (
            now.tick < self._since + STAY_TICKS
            or player.action.name not in STAYING
            or not player.workshop.allows_extras
        ):
            return None
        self._since = now.tick
        is_dark = not player.is_under_the_sky or (now.time_of_day in timing.SUNLESS and not player.protection.is_tidy)
        if not is_dark or now.difficulty == "peaceful" or not spare(now.inventory, player.supplies.reserved, [TORCH]):
            return None
        around = [shifted(feet, dx, up, dz) for dx, dz in RING for up in (0, 1)]
        is_roomy = sum(not voxel_map.has(at, SOLID) for at in around) >= OPEN_CELLS
        if not is_roomy or player.land.is_near(feet, 1) or player.places.work_area or is_by_a_building(player, feet):
            return None
        if voxel_map.find(self._lights, feet, LIT):
            return None
        spots = (at for at in around if voxel_map.is_vacant(at) and not voxel_map.borders(at, LIQUID))
        return next((at for at in spots if voxel_map.has(shifted(at, 0, -1, 0), SOLID) and can_touch(player, at)), None)
