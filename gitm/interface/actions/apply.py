"""Using a held item on a block or a mob: buckets, shears, a hoe, bone meal."""

import math

from gitm.game.palette import SIDES, SOLID, Position, shifted
from gitm.game.rows import ItemUse
from gitm.interface.actions.explore import search_further_off
from gitm.interface.actions.mine import MineAction
from gitm.interface.actions.spec import ActionSpec, Count, Name, held_item
from gitm.interface.navigation.headings import stride
from gitm.interface.navigation.protected_land import leave_protected_land
from gitm.interface.navigation.travel import can_touch, clear, never
from gitm.interface.perception.targets.block_target import BlockTarget
from gitm.interface.perception.targets.mob_target import MobTarget
from gitm.interface.player import ActionError, Player
from gitm.interface.skills.fighting import combat
from gitm.interface.skills.items import make_room, pick_up
from gitm.interface.skills.portals.casting import is_a_pool
from gitm.interface.skills.portals.obsidian import quarry_obsidian
from gitm.interface.skills.portals.site import OBSIDIAN
from gitm.interface.skills.stations import collect_stations, work_at
from gitm.world.mechanics.legality import POURED
from gitm.world.primitives import Use, UseOnMob, Wait
from gitm.world.scheduler import Routine

TIMEOUT = 1200
SPREADS, DRAINS = 50, 60  # ticks for poured water
MAX_MISSES = 12


class ApplyAction(ActionSpec):
    """Use a held `tool` on a block or mob in sight; or name what that gives (milk_bucket)."""

    name = "apply"
    object: Name
    tool: Name | None = None
    count: Count = 1

    def run(self, player: Player) -> Routine[str]:
        usage, items = self._usage(player)
        start, done, misses = player.obtained(items), 0, 0
        while (got := player.obtained(items) - start if items else done) < self.count:
            if misses > MAX_MISSES:
                raise ActionError(f"got {got} of {self.count}: it keeps coming to nothing")
            if usage.becomes in items and BlockTarget(player, usage.becomes).nearest():
                yield from MineAction.model_construct(object=usage.becomes, count=1).run(player)
                continue
            tool = held_item(player, usage.tool)
            if usage.fills:
                yield from make_room(player, usage.fills)
            on_mob = usage.on[0] in player.facts.mobs
            wanted = self.count - got if usage.becomes in items else 0
            worked = yield from _on_mob(player, usage, tool) if on_mob else _on_block(player, usage, tool, wanted)
            if worked is None:
                raise ActionError(f"got {got} of {self.count}: no {usage.on[0]} is in sight")
            yield from pick_up(player, [*items, *(drop.item for drop in usage.drops)])
            done += worked
            misses = 0 if player.obtained(items) - start > got or (worked and not items) else misses + 1
        return f"got {got} {self.object}" if items else f"used the {usage.tool} on {done} {self.object}"

    def _usage(self, player: Player) -> tuple[ItemUse, tuple[str, ...]]:
        """Return the matching use of an item, with the items to count if the object is what it makes."""
        facts, named = player.facts, player.facts.members(self.object)
        tools = facts.members(self.tool) if self.tool else tuple(player.status.inventory)
        fitting = [usage for usage in facts.usages if not set(tools).isdisjoint(facts.members(usage.tool))]
        for usage in fitting:
            if self.object in usage.on:
                return usage.model_copy(update={"on": (self.object,)}), ()
        is_a_product = any(self.object in usage.products for usage in fitting)
        if (self.tool == "bone_meal" or self.tool in POURED) and not is_a_product:
            young = [crop.young for crop in facts.crops if self.object in (crop.block, crop.seed)]
            if blocks := tuple(young or (name for name in named if name in facts.blocks)):
                return ItemUse(tool=self.tool, on=blocks, pours=self.tool in POURED), ()
        for usage in (*fitting, *facts.usages):
            if items := tuple(item for item in usage.products if item in named):
                return usage, items
        raise ActionError(f"{self.tool or 'what is held'} does nothing to {self.object}")


def _on_mob(player: Player, usage: ItemUse, tool: str) -> Routine[bool | None]:
    """Use the tool on a mob. Return whether it worked, or None if there is nothing to try it on."""
    mob_target = MobTarget(player, usage.on[0], usage.on)
    player.scan()
    if not (mob := mob_target.choose()):
        return False if (yield from search_further_off(player, mob_target)) else None
    yield from collect_stations(player, mob.at)
    if not (yield from combat.chase(player, mob, TIMEOUT)):
        mob_target.give_up(mob)
        return False
    return bool((yield from player.do(UseOnMob(tool, mob.id))))


def _on_block(player: Player, usage: ItemUse, tool: str, wanted: int) -> Routine[bool | None]:
    """Do as `_on_mob` does, to a block. So many blocks of what it becomes are `wanted` in the inventory."""
    block_target = BlockTarget(player, usage.on[0], usage.on)
    if usage.becomes and usage.pours and not block_target.nearest() and player.count([full := f"{usage.on[0]}_bucket"]):
        return (yield from _fill_a_hole(player, full))
    if not (at := block_target.nearest()):
        return False if (yield from search_further_off(player, block_target)) else None
    if not (yield from block_target.reach(at)):
        return False
    can_mine = wanted and usage.becomes == OBSIDIAN and player.harvest_tool(player.facts.blocks[OBSIDIAN])
    if can_mine and is_a_pool(player, at) and (yield from quarry_obsidian(player, wanted)):
        return True
    worked = yield from _pour(player, tool, at, usage) if usage.pours else player.do(Use(tool, at))
    if not worked:
        player.voxel_map.unreachable.add(at)
    return bool(worked)


def _fill_a_hole(player: Player, bucket: str) -> Routine[bool]:
    """Empty the bucket into a hole from which the liquid cannot run out."""
    yield from leave_protected_land(player)
    spots = (shifted(player.position, 2 * dx, -1, 2 * dz) for dx, _, dz in SIDES)
    for at in spots:
        walled = all(player.voxel_map.has(shifted(at, *face), SOLID) for face in ((0, -1, 0), *SIDES))
        if walled and (yield from clear(player, shifted(at, 0, 1, 0))) and (yield from clear(player, at)):
            return bool((yield from player.do(Use(bucket, at))))
    return (yield from stride(player, never))


def _pour(player: Player, bucket: str, target: Position, usage: ItemUse) -> Routine[bool]:
    """Empty the bucket onto the target or beside it, and take the water back once it has done its work."""
    voxel_map = player.voxel_map
    around = [shifted(target, dx, 1, dz) for dx in range(-2, 3) for dz in range(-2, 3)]
    around = [at for at in around if voxel_map.is_vacant(at) and at != player.position]
    spots = [at for at in around if can_touch(player, at) and voxel_map.borders(at, SOLID)]
    if not spots or not (yield from player.do(Use(bucket, at := min(spots, key=lambda at: math.dist(at, target))))):
        return False
    if usage.becomes:
        yield from player.do(Wait(SPREADS))
        yield from work_at(player, at, Use("bucket", at))
        yield from player.do(Wait(DRAINS))
        voxel_map.unreachable = {at for at in voxel_map.unreachable if math.dist(at, target) > 8}
    return True
