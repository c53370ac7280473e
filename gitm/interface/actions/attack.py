"""Hunting."""

import math
from collections.abc import Callable
from functools import partial

from gitm.game import timing
from gitm.game.palette import Position
from gitm.game.rows import OVERWORLD, MobType
from gitm.interface.actions.explore import search_further_off
from gitm.interface.actions.spec import ActionSpec, Count, Name
from gitm.interface.navigation.routes import Destination
from gitm.interface.navigation.travel import travel
from gitm.interface.perception.targets.mob_target import MobTarget
from gitm.interface.perception.trackers.drop_watch import DropWatch
from gitm.interface.player import ActionError, Player
from gitm.interface.skills.boss.fight import destroy_crystals, kill_boss
from gitm.interface.skills.exploring.crossing import stop_for_a_pickaxe
from gitm.interface.skills.exploring.search import Search
from gitm.interface.skills.fighting import combat, fliers, luring
from gitm.interface.skills.fighting.spawners import StructureHunt
from gitm.interface.skills.items import pick_up, visible_drops
from gitm.interface.skills.stations import collect_stations
from gitm.interface.skills.tool_choice import can_tunnel
from gitm.world.body import Creature
from gitm.world.primitives import Wait
from gitm.world.scheduler import Routine

TIMEOUT, TIMEOUT_PER_BLOCK = 600, 15
RARE = 0.2  # for a drop less likely than this, it looks for the next mob by itself
LONGEST_HUNT = 5000
BESIDE, WORTH_A_RETURN = 4, 40  # blocks from where a mob fell


class AttackAction(ActionSpec):
    """Kill `count` such mobs in sight; or, given an item, collect `count` from them."""

    name = "attack"
    object: Name
    count: Count = 1

    def run(self, player: Player) -> Routine[str]:
        if (row := player.facts.mobs.get(self.object)) and row.kind == "boss":
            return (yield from kill_boss(player, row))
        if row and any(other.healed_by == row.name for other in player.facts.mobs.values()):
            return (yield from destroy_crystals(player, row, self.count))
        mob_target = MobTarget(player, self.object)
        with player.stance.attacking(mob_target.kinds):
            message = yield from self._hunt(player, mob_target)
        if player.protection.is_tidy:
            yield from luring.pack_up(player)
        return message

    def _hunt(self, player: Player, mob_target: MobTarget) -> Routine[str]:
        facts = player.facts
        items = [item for item in facts.members(self.object) if item in facts.items]
        odds = [drop for name in mob_target.kinds for drop in facts.mobs[name].drops]
        drops = {drop.item for drop in odds}
        worth = [item for item in drops if item in items or item in player.supplies.reserved or facts.items[item].food]

        def tally() -> int:
            return player.count(items) if items else player.mobs.kills[self.object]

        rare = items and all(drop.chance < RARE for drop in odds if drop.item in items)
        comes_singly = all(facts.mobs[name].minds_stares for name in mob_target.kinds)
        start, began, search = tally(), player.own_time, Search(player, mob_target, underground=False)
        source = mob_target.source
        is_in_a_structure = source and source.structure and source.dimension == player.dimension != OVERWORLD
        hunt = StructureHunt(player, mob_target) if is_in_a_structure else None
        watch = DropWatch(player, items, mobs=True)
        watch.require_drops()
        needs_pickaxe = player.dimension_type.roof is not None and can_tunnel(facts, player.status.uses)
        while (got := tally() - start) < self.count:
            player.scan()
            if hunt:
                hunt.keep_close(drops)
            if visible_drops(player, items):
                yield from pick_up(player, items)
                continue
            if needs_pickaxe and not (hunt and mob_target.just_seen()):
                stop_for_a_pickaxe(player)
            if items and source and source.night and (at := player.mobs.pop_fallen(mob_target.kinds, player.position)):
                yield from _look_for_drops(player, at, items)
                continue
            if not (mob := mob_target.choose()):
                player.places.forget(mob_target.kinds, player.position)
                if hunt and (hunt.is_found or _may_go_on(player, mob_target, began)):
                    yield from hunt.advance()
                    continue
                if (rare or comes_singly) and _may_go_on(player, mob_target, began):
                    yield from luring.pack_up(player)
                    yield from search.advance()
                    yield from player.do(Wait(1))
                    continue
                if (yield from search_further_off(player, mob_target)):
                    continue
                raise ActionError(f"got {got} of {self.count}: no {' or '.join(mob_target.kinds[:3])} is in sight")
            if (yield from _kill(player, mob_target, mob, watch, wants_drops=bool(items))):
                if hunt:
                    hunt.keep_close(drops)
                yield from pick_up(player, worth if items else drops)
                began = player.own_time if comes_singly else began
            else:
                mob_target.give_up(mob)
        return f"{'got' if items else 'killed'} {got} {self.object}"


def _kill(
    player: Player, mob_target: MobTarget, mob: Creature, watch: DropWatch, *, wants_drops: bool
) -> Routine[bool]:
    """Go after one mob, and return whether it or another of its kind died."""
    yield from collect_stations(player, mob.at)
    timeout = TIMEOUT + round(TIMEOUT_PER_BLOCK * math.dist(mob.at, player.position))
    kills, row = player.mobs.kills[mob.name], player.facts.mobs[mob.name]
    watch.before(row.drops)
    has_died = yield from _way_to_kill(player, row)(player, mob, timeout, partial(mob_target.is_ignored, mob))
    is_counted = player.mobs.kills[mob.name] > kills
    if wants_drops and is_counted and not row.splits:
        yield from watch.after(row.drops, player.mobs.last_hit_at)
    return has_died or is_counted


def _look_for_drops(player: Player, at: Position, items: list[str]) -> Routine[None]:
    """Go back to where a mob fell, since a fight with the rest of its pack may have led out of sight of that."""
    if BESIDE < math.dist(at, player.position) <= WORTH_A_RETURN:
        aim = Destination.around(at, BESIDE // 2, below=1, above=2)
        yield from travel(player, aim, TIMEOUT // 2, lambda: bool(visible_drops(player, items)))


def _way_to_kill(player: Player, row: MobType) -> Callable[[Player, Creature, int, Callable[[], bool]], Routine[bool]]:
    if row.moves == "hover":
        return fliers.kill_hovering
    if row.projectile == "fireball":
        return fliers.kill_ghast
    return luring.kill if luring.is_worth_luring(player, row) else combat.kill


def _may_go_on(player: Player, mob_target: MobTarget, began: int) -> bool:
    daytime = mob_target.source and mob_target.source.night and timing.until_night(player.status.time_of_day)
    return not daytime and player.own_time < began + LONGEST_HUNT
