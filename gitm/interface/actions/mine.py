"""Going to blocks that were seen, and taking them."""

import math

from gitm.game import digging
from gitm.game.palette import FALLS, SIDES, SOLID, WATER, Position, shifted
from gitm.game.rows import SILK_TOUCH, Block
from gitm.interface.actions.explore import search_further_off
from gitm.interface.actions.spec import ActionSpec, Count, Name, NameOrCave
from gitm.interface.navigation.routes import Destination
from gitm.interface.navigation.shafts import change_height, require_pickaxe
from gitm.interface.navigation.travel import TALLEST_COLUMN, dig, is_at, never, travel
from gitm.interface.perception.targets.block_target import BlockTarget
from gitm.interface.perception.targets.cave_target import CAVE, CaveTarget
from gitm.interface.perception.targets.mob_target import MobTarget
from gitm.interface.perception.trackers.drop_watch import DropWatch
from gitm.interface.player import ActionError, Player
from gitm.interface.skills.exploring.crossing import FEW_BLOCKS
from gitm.interface.skills.exploring.journeys import go_back
from gitm.interface.skills.exploring.quarrying import stock_up
from gitm.interface.skills.exploring.search import BiomeTarget
from gitm.interface.skills.fighting import combat
from gitm.interface.skills.items import pick_up, place_nearby, visible_drops, would_be_lost
from gitm.interface.skills.tidying import tidy_up
from gitm.interface.wording import NOT_COLLECTED, tool_lacking
from gitm.world.primitives import Equip
from gitm.world.scheduler import Routine

BESIDE = 8  # blocks, beyond which the next block is far off
PIT = 2  # blocks deep
NEXT_TREE = 3  # blocks across, beyond which the next block is no part of the same trunk or vein
LOOK_TIMEOUT, CHASE = 100, 1200  # ticks
MAX_DIGS_OF_ONE_CELL = 3  # a block that keeps coming back is protected, unless it is gravel from above


class ApproachAction(ActionSpec):
    """Only walks, collects nothing. Go to a block, mob or biome that was seen."""

    name = "approach"
    object: NameOrCave

    def run(self, player: Player) -> Routine[str]:
        unseen = f"no {self.object} that can be reached is in sight"
        if self.object == CAVE or self.object in player.facts.biomes:
            place = CaveTarget(player) if self.object == CAVE else BiomeTarget(player, self.object)
            yield from go_back(player, place)
            if arrived := place.sighting():
                return arrived
            raise ActionError(f"no way to a {self.object} is remembered")
        if self.object in player.facts.mobs:
            mob_target = MobTarget(player, self.object)
            yield from go_back(player, mob_target)
            mob = mob_target.choose()
            if mob and combat.can_hit(player, mob):  # it is found only by a step
                yield from travel(player, Destination.around(mob.at, 0, below=1, above=1), LOOK_TIMEOUT)
            if not (mob and (yield from combat.chase(player, mob, CHASE))):
                raise ActionError(unseen)
            return f"within reach of the {self.object}"
        is_furniture = player.places.furniture.issuperset(player.facts.blocks_for(self.object))
        block_target = BlockTarget(player, self.object, visits=is_furniture)
        yield from go_back(player, block_target)
        while at := block_target.nearest():
            if (yield from block_target.reach(at)):
                return f"within reach of {player.voxel_map.block(at).name}{NOT_COLLECTED}"
        raise ActionError(unseen)


class MineAction(ActionSpec):
    """Break blocks in sight and collect `count` more of the item. Name the item (coal) or its block."""

    name = "mine"
    is_mining = True
    object: Name
    count: Count = 1

    def run(self, player: Player) -> Routine[str]:
        block_target = BlockTarget(player, self.object)
        if not block_target.items:
            raise ActionError(f"{self.object} drops nothing")
        start, watch = player.count(block_target.items), DropWatch(player, block_target.items, mobs=False)
        watch.require_drops()
        sifted = digging.sifted(player.facts, block_target.kinds, block_target.items)
        may_dig_in = not (player.protection.is_tidy or player.dimension_type.has_chasms or player.places.work_area)
        digs: list[Position] = []
        hollows: list[Position] = []
        reached: Position | None = None
        due = 0  # what it will have got once the drops are fetched; on a server, those that lie together look like one
        while (got := player.count(block_target.items) - start) < self.count:
            at = reached or block_target.nearest()
            at_hand, reached = at is not None and _is_at_hand(player, at), None
            is_far = at is None or math.dist(at, player.position) > BESIDE
            lying = len(visible_drops(player, block_target.items))
            if lying and (max(got + lying, due) >= self.count or not at_hand):
                yield from pick_up(player, block_target.items)
                due = player.count(block_target.items) - start
            elif is_far and (held := [name for name in sifted if player.count([name])]) and _can_sift(player):
                try:
                    reached = yield from place_nearby(player, held[0])
                except ActionError:  # with no room for it, more is fetched
                    sifted = []
                digs.clear()
            elif at is None and may_dig_in and player.count(sifted):  # a pit has firm ground
                may_dig_in = False
                yield from change_height(player, player.position[1] - PIT, never, needs_pickaxe=False)
            elif is_far and sifted and visible_drops(player, sifted):
                yield from pick_up(player, sifted)
            elif is_far and hollows:
                # The rest of a trunk or a vein often shows only from where the last block was.
                hollow = Destination.around(hollows.pop(), 0, below=4, above=0)
                yield from travel(player, hollow, LOOK_TIMEOUT, block_target.just_seen)
                hollows.clear()
            elif at is None:
                yield from tidy_up(player, block_target.items)
                lacking = self._tool_lacking(player, block_target)
                if lacking or not (yield from search_further_off(player, block_target)):
                    unseen = f"got {got} of {self.count}: no {'more ' if got else ''}{self.object} is in sight"
                    raise ActionError(f"{unseen}; {lacking}" if lacking else unseen)
            elif not at_hand:
                if math.dist(at[::2], player.position[::2]) > NEXT_TREE:
                    yield from tidy_up(player, block_target.items)
                self._grip(player, block_target, player.voxel_map.block(at))
                if block_target.source and block_target.source.underground and block_target.source.search:
                    require_pickaxe(player)
                reached = at if (yield from block_target.reach(at)) else None
            elif would_be_lost(player, at):
                reached = at if (yield from _get_beneath(player, block_target, at)) else None
            else:
                if (grip := self._grip(player, block_target, player.voxel_map.block(at))).enchantment:
                    yield from player.do(grip)
                else:
                    yield from player.hold(grip.item)
                hollows.append(at)
                due += yield from _dig_one(player, at, grip, block_target.items, watch, digs)
        yield from tidy_up(player, block_target.items)
        return f"got {got} {self.object}"

    def _tool_lacking(self, player: Player, block_target: BlockTarget) -> str | None:
        """Return what is lacking, if no held tool would do for any such block."""
        refusals = []
        for name in block_target.kinds:
            try:
                self._grip(player, block_target, player.facts.blocks[name])
                return None
            except ActionError as refusal:
                refusals.append(refusal)
        return str(refusals[0])

    def _grip(self, player: Player, block_target: BlockTarget, block: Block) -> Equip:
        if block.hardness is None:
            raise ActionError(f"{block.name} cannot be broken")
        tools = block_target.tools(block)
        if tools == (SILK_TOUCH,):
            for item, enchantments in player.status.enchanted:
                if SILK_TOUCH in enchantments and player.facts.items[item].tool:
                    return Equip(item, SILK_TOUCH)
            raise ActionError(f"{block.name} takes a tool with silk_touch, and none is held")
        tool = player.tool_choice.for_harvest(block, player.status.uses, tools)
        if tools and tool is None:
            raise ActionError(tool_lacking(player.facts, block.name, tools[0], player.status.inventory))
        return Equip(tool)


def _get_beneath(player: Player, block_target: BlockTarget, at: Position) -> Routine[bool]:
    """Go to where a block's drop would fall at the feet, or else give the block up. Return whether it got there."""
    if player.scaffold_count() < FEW_BLOCKS // 4:
        yield from stock_up(player, FEW_BLOCKS // 2)
    if (yield from travel(player, Destination.around(at, 0, below=2, above=-2), CHASE)) and block_target.is_at(at):
        return True
    player.voxel_map.unreachable.add(at)
    return False


def _dig_one(
    player: Player, at: Position, grip: Equip, items: tuple[str, ...], watch: DropWatch, digs: list[Position]
) -> Routine[int]:
    """Dig a block, and return how many of the items it is sure to drop.

    The cell is added to `digs`, and given up once it is there too often.
    """
    reflex_ticks, tool = player.action.reflex_ticks, player.facts.items.get(grip.item or "")
    falls = player.voxel_map.has(at, FALLS)
    watch.before(drops := digging.drops(player.voxel_map.block(at), tool, silk=bool(grip.enchantment)))
    if dug := (yield from dig(player, at)):
        player.groundwork.note_quarry(at)
        yield from watch.after(drops, at)
    if player.action.reflex_ticks == reflex_ticks:
        digs.append(at)
    if digs.count(at) >= (TALLEST_COLUMN if dug and falls else MAX_DIGS_OF_ONE_CELL):
        player.voxel_map.unreachable.add(at)
    return sum(drop.least for drop in drops if drop.chance == 1 and drop.item in items) if dug else 0


def _can_sift(player: Player) -> bool:
    """Return whether the ground around is firm, or the body is afloat, and so goes ashore to place a block."""
    if player.sight.outdoors and player.voxel_map.has(player.position, WATER):
        return True
    return all(player.voxel_map.has(shifted(player.position, dx, -1, dz), SOLID) for dx, _, dz in SIDES)


def _is_at_hand(player: Player, at: Position) -> bool:
    return is_at(player, Destination.touching(at)) and not player.protection.needs_a_look(at)
