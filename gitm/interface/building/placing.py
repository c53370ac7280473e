"""A builder's single jobs. Each goes to one place, does all that it can from there, and says if there was any."""

import math
from collections import Counter, deque
from collections.abc import Collection, Iterable

import numpy as np

from gitm.game import block_states, fixtures, timing
from gitm.game.palette import FACES, FELT_SOLID, FIRST_BLOCK, REPLACEABLE, SOLID, Position, shifted
from gitm.game.rows import Block
from gitm.interface.building.blueprint import Blueprint
from gitm.interface.building.scaffolding import Scaffolding, StopCosts
from gitm.interface.building.schematic import Piece
from gitm.interface.navigation.travel import clearing_cost
from gitm.interface.navigation.yard import AT_FEET, BESIDE, SCAFFOLD, UNDERFOOT, can_work
from gitm.interface.player import Player
from gitm.world.primitives import Dig, Outcome, Pillar, Place
from gitm.world.scheduler import INTERRUPTED, Routine

TRIES = 3  # for one cell, in one pass
FEW = 12  # blocks
# What it costs, in ticks, to stand in a place.
TOO_HIGH = 25.0  # above the level that is being placed
TOO_LOW = 0.8 * SCAFFOLD  # for each block below it, since that may have to be climbed again
ON_A_POST = 150.0  # in a room, from which there may be no way on
TRAPPED = 2000.0


def stands(player: Player, at: Position, name: str) -> bool:
    """Whether the cell was seen to hold that block, or the block that the item is placed as."""
    block = player.voxel_map.block(at)
    return player.voxel_map[at] >= FIRST_BLOCK and (
        fixtures.plain(block.name) == name or block == player.facts.placed(name)
    )


def matches(player: Player, at: Position, piece: Piece, *, or_turned: bool = False) -> bool:
    """Whether the cell was seen to hold that piece, facing the right way unless `or_turned`."""
    if player.voxel_map.block(at).name not in piece.blocks:
        return False
    return or_turned or not piece.properties or piece.orientation.items() <= player.sight.properties(at).items()


def rests(player: Player, at: Position) -> bool:
    """Whether there is a block to place one against."""
    return any(player.voxel_map.has(shifted(at, *face), SOLID) for face in FACES)


class Placer:
    """Clears and fills the cells of a blueprint, and takes the scaffolds down again."""

    def __init__(self, player: Player, blueprint: Blueprint, scaffolding: Scaffolding) -> None:
        self._player, self._voxel_map = player, player.voxel_map
        self._blueprint, self._scaffolding = blueprint, scaffolding
        self.share = dict(blueprint.pieces)  # those that this builder is to place
        self.placed = Counter[str]()
        self.level = blueprint.low[1]
        self.ceiling = math.inf  # the greatest height from which it can get down again
        self.may_dig = False  # through the land, to get at a cell
        self._second_parts = blueprint.grid(blueprint.second_parts)  # a body there is in a bed's way
        self._failures = Counter[Position]()
        self._refusals: dict[Position, str] = {}
        self.laid: set[Position] = set()  # the pieces that it has placed, now or earlier
        self._found: set[Position] = set()  # those of earlier work, which it places anew if they face wrongly

    def resume(self, placed: Iterable[Position]) -> None:
        """Take these pieces to stand, until they are seen not to."""
        self._found = set(placed) & self._blueprint.pieces.keys()
        self.laid |= self._found

    def begin(self, level: int) -> None:
        """Start a pass over a level, in which every cell may be tried anew."""
        self.level, scaffolding = level, self._scaffolding
        scaffolding.traps, scaffolding.free = self._blueprint.traps(level), self._blueprint.free(level)
        scaffolding.owed = {at: self.share[at] for at in self.unfinished(self.share)}
        self._failures.clear()

    def is_done(self, at: Position) -> bool:
        """Whether the cell is as planned. A block that is only felt counts if it placed it, or it is another's job."""
        wanted, number = self._blueprint.blocks.get(at, "air"), self._voxel_map[at]
        if number >= FIRST_BLOCK and (piece := self._blueprint.details.get(at)):
            return matches(self._player, at, piece, or_turned=at in self.laid and at not in self._found)
        if number >= FIRST_BLOCK:
            return stands(self._player, at, wanted)
        if wanted == "air":
            return number != FELT_SOLID
        is_anothers = at not in self.share and at not in self._scaffolding.standing
        return at in self.laid or (is_anothers and number == FELT_SOLID and at[1] > self._blueprint.ground)

    def unfinished(self, cells: Iterable[Position]) -> list[Position]:
        return [at for at in cells if not self.is_done(at)]

    def why_unfinished(self, at: Position) -> str:
        """The likely reason, as a clause that follows the cell's position."""
        if at in self._blueprint.pieces and not self._is_ready(at):
            return "which has nothing to rest on"
        if at in self._refusals:
            return f"where {self._refusals[at]}"
        too_high = at[1] > self._blueprint.low[1] + timing.REACH and not self._scaffolding.stock()
        return "out of reach" + "; bring spare dirt or cobblestone to stand on" * too_high

    def clear(self, cells: Collection[Position]) -> Routine[bool]:
        """Dig what does not belong in those cells."""
        return (yield from self._dig(self._untried(filter(self._is_blocked, cells)), np.zeros(1)))

    def place(self, cells: Collection[Position], *, props: bool) -> Routine[bool]:
        """Place pieces, the lowest first. With `props`, one that has nothing to be placed against gets a scaffold."""
        todo = [at for at in self._untried(self.unfinished(cells)) if self._player.count([self._blueprint.pieces[at]])]
        for level in sorted({at[1] for at in todo}):
            layer = [at for at in todo if at[1] == level]
            if (yield from self.clear(layer)):
                return True
            ready = {at: self._stance(at) for at in self._untried(layer) if self._is_ready(at)}
            if ready and (yield from self._scaffolding.go(self._stop_costs(level), ready, digs=self.may_dig)):
                yield from self._place_around(self._untried(layer), ready)
                return True
            self._failures.update(dict.fromkeys(ready, TRIES))
        return props and (yield from self._prop(self._untried(todo)))

    def dismantle_from_walls(self) -> Routine[None]:
        """Take down the scaffolds indoors while standing on the building, the farthest first."""
        blueprint, scaffolding = self._blueprint, self._scaffolding
        if indoors := [at for at in scaffolding.remaining() if not blueprint.is_outside(at)]:
            on_walls = blueprint.grid(shifted(at, 0, 1, 0) for at in blueprint.pieces if self.is_done(at))
            yield from scaffolding.go(costs := np.where(on_walls & ~scaffolding.traps, 0, TRAPPED), {})
            feet, indoors = self._player.position, [at for at in scaffolding.standing if not blueprint.is_outside(at)]
            for at in sorted(indoors, key=lambda at: math.dist(at, feet), reverse=True):
                if (yield from scaffolding.go(costs, {at: BESIDE}, climbs=False)) and self._voxel_map.has(at, SOLID):
                    yield from self._break(at)

    def dismantle(self, *, outdoors: bool) -> Routine[bool]:
        """Take down a scaffold that leads to no other. It goes back the way it came, so as not to be stranded."""
        blueprint, standing, feet = self._blueprint, self._scaffolding.remaining(), self._player.position
        bases, underfoot = set(standing.values()), shifted(feet, 0, -1, 0)
        due = [at for at in self._untried(standing) if at not in bases and (outdoors or not blueprint.is_outside(at))]
        if not due:
            return False
        at = min(due, key=lambda at: (at == underfoot, math.dist(at, feet)))
        if underfoot in due and not (at[1] >= underfoot[1] and self._can_work(at, BESIDE)):
            at = underfoot
        x, y, z = standing[at]
        costs = 10.0 * (abs(blueprint.x - x) + abs(blueprint.z - z) + np.maximum(0, y + 1 - blueprint.y))
        if not (yield from self._dig([at], costs)):
            self._failures[at] = TRIES
        return True

    def _untried(self, cells: Iterable[Position]) -> list[Position]:
        return [at for at in cells if self._failures[at] < TRIES]

    def _can_work(self, at: Position, stance: int) -> bool:
        return can_work(self._voxel_map.cells, self._player.palette.flags, *self._player.position, *at, stance)

    def _is_blocked(self, at: Position) -> bool:
        """Whether the cell holds something that has to be dug first."""
        is_filled = at in self._blueprint.pieces or at in self._blueprint.second_parts
        gives_way = is_filled and self._voxel_map.has(at, REPLACEABLE)
        return self._voxel_map[at] >= FELT_SOLID and not gives_way and not self.is_done(at)

    def _stop_costs(self, level: int) -> StopCosts:
        """Where to stand for a level. With much left to place, it climbs at once instead of working from below."""
        y, scaffolding, feet = self._blueprint.y, self._scaffolding, self._player.position
        climb = 2 * TOO_LOW if len(scaffolding.owed) > FEW else TOO_LOW
        costs: StopCosts = TOO_HIGH * (y > level) + climb * np.maximum(0, level - y) + TRAPPED * (y > self.ceiling)
        costs = costs + TRAPPED * scaffolding.traps + ON_A_POST * self._blueprint.post_tops
        costs = costs + TRAPPED * self._second_parts
        cannot_return = scaffolding.stock().total() < feet[1] - self._blueprint.ground - 2
        if self.ceiling == math.inf and cannot_return and sum(at[1] > self.level for at in scaffolding.owed) > FEW:
            costs = np.where(y < min(self.level, feet[1]) - 1, math.inf, costs)
        return costs

    def _final_block(self, at: Position) -> Block:
        """The block that will be there in the end."""
        facts, name = self._player.facts, self._blueprint.blocks.get(at, "air")
        if at in self._blueprint.blocks or at in self._scaffolding.standing:
            return facts.placed(name) or facts.blocks[name]
        return self._voxel_map.block(at)

    def _lasting_block(self, at: Position) -> Block:
        """What a torch or a door may count on: a block that is there now, and is no scaffold."""
        return self._final_block(at) if self._voxel_map.has(at, SOLID) else self._player.facts.blocks["air"]

    def _is_ready(self, at: Position) -> bool:
        """Whether the piece can be placed now, and will stay."""
        block = self._final_block(at)
        if "falls" in block.traits:
            return self._lasting_block(shifted(at, 0, -1, 0)).shape == "solid"
        if fixtures.is_door(block.name) and shifted(at, 0, 1, 0) in self._blueprint.pieces:
            return False
        properties = self._blueprint.properties.get(at, {})
        name = block_states.placed_name(self._player.facts, block.name, properties)
        return rests(self._player, at) and fixtures.is_held(self._lasting_block, name, at, properties)

    def _stance(self, at: Position) -> int:
        block = self._final_block(at)
        if at in self._blueprint.properties:  # a block that is jumped onto cannot be turned
            return BESIDE
        return AT_FEET if block.shape == "open" or (fixtures.is_full(block) and at[1] < self.ceiling) else BESIDE

    def _place_around(self, layer: list[Position], ready: Collection[Position]) -> Routine[None]:
        """Place all that is in reach, the farthest first, since nearer blocks would hide it."""
        player, feet = self._player, self._player.position
        near = [at for at in layer if math.dist(at, feet) < timing.REACH + 3]
        near.sort(key=lambda at: math.dist(at, feet), reverse=True)
        if not any(self._can_work(at, self._stance(at)) for at in ready):
            self._failures[min(ready, key=lambda at: math.dist(at, feet))] += 1
        while at := next((at for at in near if self._can_work(at, self._stance(at)) and self._is_ready(at)), None):
            near.remove(at)
            if not self.is_done(at) and player.count([item := self._blueprint.pieces[at]]):
                jumps = at == player.position and self._final_block(at).shape == "solid"
                place = Pillar(item) if jumps else Place(item, at, self._blueprint.properties.get(at, {}))
                if self._note(at, (yield from player.do(place))):
                    self.placed[item] += 1
                    self.laid.add(at)
                    self._found.discard(at)
                    player.obstacles.protect([at])
                    self._scaffolding.owed.pop(at, None)

    def _dig(self, cells: Collection[Position], costs: StopCosts) -> Routine[bool]:
        """Go to one of the cells, and dig those in reach from the top down."""
        targets = dict.fromkeys(cells, UNDERFOOT)
        if not cells or not (yield from self._scaffolding.go(costs, targets, digs=self.may_dig)):
            self._failures.update(dict.fromkeys(cells, TRIES))
            return False
        feet = self._player.position
        order = sorted(cells, key=lambda at: (at == shifted(feet, 0, -1, 0), -at[1], math.dist(at, feet)))
        if not (near := [at for at in order if self._can_work(at, UNDERFOOT)]):
            self._failures[order[0]] += 1
        for at in near:
            if self._is_blocked(at) and self._can_work(at, UNDERFOOT):
                yield from self._break(at)
        return True

    def _break(self, at: Position) -> Routine[None]:
        player, block = self._player, self._voxel_map.block(at)
        if at not in self._scaffolding.standing and clearing_cost(player, at) == math.inf:
            self._note(at, Outcome(False, f"the {block.name} cannot be dug, or not safely"))
            return
        yield from player.hold(player.harvest_tool(block))
        if self._note(at, (yield from player.do(Dig(at)))):
            self._scaffolding.standing.pop(at, None)
            player.obstacles.release([at])
            if at in self._blueprint.details:
                self.laid.discard(at)

    def _note(self, at: Position, outcome: Outcome) -> bool:
        """Count a try at a cell, unless a reflex broke in. Returns whether it succeeded."""
        self._failures[at] += outcome != INTERRUPTED
        if not outcome:
            self._refusals[at] = outcome.reason
        return bool(outcome)

    def _prop(self, cells: Collection[Position]) -> Routine[bool]:
        """Put up the next scaffold of the shortest chain from something solid to one of the cells."""
        player, blueprint, scaffolding = self._player, self._blueprint, self._scaffolding
        loose = [at for at in cells if not rests(player, at) and not fixtures.holders(blueprint.blocks[at])]
        served = {at: at for at in loose if at[1] == min(at[1] for at in loose)}
        queue = deque(served)
        while queue and not rests(player, queue[0]):
            at = queue.popleft()
            for beside in (shifted(at, *face) for face in FACES[::-1]):
                if beside not in served and blueprint.in_yard(beside) and scaffolding.free[blueprint.index(beside)]:
                    served[beside] = served[at]
                    queue.append(beside)
        if not (queue and scaffolding.stock()):
            return False
        at = queue[0]
        base = next(beside for face in FACES[::-1] if self._voxel_map.has(beside := shifted(at, *face), SOLID))
        is_there = yield from scaffolding.go(self._stop_costs(at[1]), {at: AT_FEET})
        if not (is_there and (yield from scaffolding.put_up(at, base))):
            self._failures[served[at]] += 1
        return True
