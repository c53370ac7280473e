"""Striking a perched dragon from beneath, where neither its head, its wings nor its breath reach."""

import math
from collections.abc import Sequence
from itertools import product

from gitm.game.dimensions import end
from gitm.game.hitboxes import PLAYER_HEIGHT, Hitbox
from gitm.game.palette import SOLID, Column, Position, shifted
from gitm.interface.navigation.routes import Destination
from gitm.interface.player import Player
from gitm.interface.skills.boss import arena, clouds, towers
from gitm.interface.skills.fighting import combat
from gitm.world.body import Creature
from gitm.world.mechanics.large_mobs import part_in_reach
from gitm.world.primitives import Attack
from gitm.world.scheduler import Routine

AROUND = range(-10, 11)  # blocks from the exit portal's middle, in which to look for a place
BASIN_WORTH, HEAD_WORTH = 30, 6  # blocks of walking
FIT_TO_STRIKE, COMMITTED = 10, 16  # health, and the blocks from the dragon within which it goes on without
LEVELS = range(-1, 5)  # above the highest safe one, at which a route could meet the head or the breath
WAITING_SPOTS = [spot for spot in arena.SPOTS if 22 <= math.hypot(*spot) <= 28]  # clear of its wings as it lands
PATIENCE, ELSEWHERE = 1200, 12  # ticks that it waits in one place, and blocks to the next


class Perch:
    """Chooses a place under the dragon for as long as that stays as it is, goes there and strikes.

    The basin of the exit portal is best: it is low enough, and the breath falls short of it whichever way it turns.
    """

    def __init__(self, player: Player) -> None:
        self._player = player
        self._chosen_for: tuple[Hitbox, ...] = ()
        self._place: Position | None = None
        self._is_in_time = False
        self._waits_from, self._left = player.status.tick, list[Column]()

    def waiting_spots(self) -> list[Column]:
        """Return where to wait for the dragon to land. It does not while it hunts a player whom a wall hides."""
        player = self._player
        if player.status.tick > self._waits_from + PATIENCE:
            self._waits_from, self._left = player.status.tick, [*self._left[-1:], player.position[::2]]
        return [spot for spot in WAITING_SPOTS if all(math.dist(spot, at) > ELSEWHERE for at in self._left)]

    def is_on(self, dragon: Creature) -> bool:
        """Return whether to go for the dragon now. It sets out only as that lands, with the health for it.

        Any later, the dragon could turn its head while the body is still on the way in.
        """
        player = self._player
        self._waits_from = player.status.tick if dragon.perched else self._waits_from
        if not dragon.perched:
            self._is_in_time = True
        elif math.dist(dragon.at, player.position) > COMMITTED and arena.must_heal(player, FIT_TO_STRIKE):
            self._is_in_time = False
        return dragon.perched and self._is_in_time

    def strike(self, dragon: Creature) -> Routine[None]:
        """Take one leg of the way, or strike one blow."""
        player, seen = self._player, clouds.known_clouds(self._player, self._player.position)
        is_clouded = self._place and any(cloud.engulfs(self._place) for cloud in seen)
        if dragon.hitboxes != self._chosen_for or is_clouded or not self._place:
            self._chosen_for, self._place = dragon.hitboxes, self._choose(dragon, seen)
        if not self._place:
            yield from towers.hide_from_charge(player)
            yield from arena.pause(player)
        elif player.position != self._place:
            self._shun_its_front(dragon)
            aim = Destination.around(self._place, 0, 0, 0)
            yield from arena.head_for(player, aim, lambda: self._has_moved(dragon), hurry=True)
        else:
            yield from combat.equip_weapon(player, dragon)
            if not (yield from player.do(Attack(dragon.id))):
                self._place = None

    def _has_moved(self, dragon: Creature) -> bool:
        return (seen := self._player.visible_mob(dragon.id)) is not None and seen.hitboxes != dragon.hitboxes

    def _choose(self, dragon: Creature, seen: Sequence[Hitbox]) -> Position | None:
        player, highest = self._player, _highest_safe(dragon)
        has, efforts = player.voxel_map.has, dict[Position, float]()
        for feet in product(AROUND, (highest, highest - 1), AROUND):
            if has(feet, SOLID) or has(shifted(feet, 0, 1, 0), SOLID) or not has(shifted(feet, 0, -1, 0), SOLID):
                continue
            if _is_in_breath(dragon, feet) or any(cloud.engulfs(feet, clouds.TO_SPARE) for cloud in seen):
                continue
            if (part := part_in_reach(player.voxel_map.cells, player.palette.flags, feet, dragon.hitboxes)) is not None:
                is_in_basin = math.hypot(*feet[::2]) < end.BASIN_RADIUS
                worth = BASIN_WORTH * is_in_basin + HEAD_WORTH * (part == end.HEAD)
                efforts[feet] = math.dist(feet, player.position) - worth
        return min(efforts, key=efforts.__getitem__, default=None)

    def _shun_its_front(self, dragon: Creature) -> None:
        """Keep routes from its head and from where it will breathe. Its wings do no harm while it sits."""
        player, highest, bites = self._player, _highest_safe(dragon), end.bites(dragon.hitboxes)
        minds_breath = not _is_in_breath(dragon, player.position)
        x, z = (math.floor(at) for at in end.breath_centre(dragon.hitboxes))
        shunned = []
        for dx, dz in product(AROUND, AROUND):
            feet = x + dx, highest + 1, z + dz
            if minds_breath and _is_in_breath(dragon, feet):
                shunned += [shifted(feet, 0, up, 0) for up in LEVELS]
            elif any(box.touches(feet) for box in bites):
                shunned += [shifted(feet, 0, up, 0) for up in LEVELS if up > 0]
        player.obstacles.avoid(shunned, player.status.tick + arena.LEG)


def _is_in_breath(dragon: Creature, feet: Position) -> bool:
    across = math.dist((feet[0] + 0.5, feet[2] + 0.5), end.breath_centre(dragon.hitboxes))
    return across <= end.BREATH_RADIUS + clouds.TO_SPARE


def _highest_safe(dragon: Creature) -> int:
    """Return the highest y of the feet at which the body passes under its head and its wings."""
    harms = *end.bites(dragon.hitboxes), *end.wing_sweeps(dragon.hitboxes)
    return math.floor(min(box.y for box in harms) - PLAYER_HEIGHT)
