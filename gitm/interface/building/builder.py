"""The builder: clears a site, raises a blueprint level by level, and takes its scaffolds down."""

import math
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager

import numpy as np

from gitm.game import timing
from gitm.game.palette import Position
from gitm.interface.building.blueprint import Blueprint
from gitm.interface.building.placing import ON_A_POST, TOO_LOW, TRAPPED, Placer
from gitm.interface.building.scaffolding import Scaffolding
from gitm.interface.player import Player
from gitm.interface.skills.items import pick_up
from gitm.world.primitives import Wait
from gitm.world.scheduler import Routine

MOST_PASSES = 5  # over the finished building
MOST_JOBS = 200  # in a row, beyond three for each cell
WORTH_A_HOLE = 2  # blocks still to place; with no more, a builder that is walled in waits
IN_THE_WAY = 40.0  # ticks
ALL = 64 * timing.SLOTS


@contextmanager
def reserving(player: Player, items: Iterable[str]) -> Iterator[None]:
    """Keep ordinary routes from building with those items, and everything else from tossing them."""
    needed = player.supplies.reserved
    player.supplies.reserve({**needed, **dict.fromkeys(items, ALL)})
    try:
        yield
    finally:
        player.supplies.reserve(needed)


class Builder:
    """Builds a blueprint, whole or by stages: stage 0 clears the site, the last tidies, and the rest are levels."""

    def __init__(self, player: Player, blueprint: Mapping[Position, str] | Blueprint) -> None:
        """Given only the blocks, it takes the ground to be what the body stands on."""
        if not isinstance(blueprint, Blueprint):
            blueprint = Blueprint(player.facts, blueprint, player.position[1] - 1)
        self._player, self.blueprint = player, blueprint
        self.scaffolding = Scaffolding(player, self.blueprint)
        self.placer = Placer(player, self.blueprint, self.scaffolding)
        self.last_stage = len(self.blueprint.levels) + 1
        self._stage: int | None = None  # the one before

    def build(self) -> Routine[None]:
        """Do every stage. It climbs only where it can get down again, and digs through land that is in the way."""
        blueprint, placer, scaffolding = self.blueprint, self.placer, self.scaffolding
        placer.ceiling, placer.may_dig, scaffolding.may_borrow = blueprint.ground + 1 + timing.SAFE_FALL, True, False
        yield from self.do_stage(0)
        for stage, level in enumerate(blueprint.levels, 1):
            if sum(at[1] >= level for at in self.placeable(blueprint.pieces)) > 1 and level >= placer.ceiling:
                placer.begin(level)
                if not scaffolding.has_way_down(level):
                    yield from scaffolding.raise_column(level)
                placer.ceiling = level + 1 if scaffolding.has_way_down(level) else placer.ceiling
            yield from self.do_stage(stage)
        yield from self.do_stage(self.last_stage)
        height = np.maximum(0, blueprint.y - blueprint.ground - 1)
        yield from scaffolding.go(TRAPPED * scaffolding.traps + TOO_LOW * height, {}, climbs=False)

    def do_counted_stage(self, stage: int) -> Routine[Counter[str]]:
        """Do one stage as an action of its own, and return the blocks placed."""
        before = Counter(self.placer.placed)
        yield from self._player.do(Wait(1))  # so that a stage with nothing to do counts as run
        yield from self.do_stage(stage)
        return self.placer.placed - before

    def do_stage(self, stage: int) -> Routine[None]:
        """Do its share of one stage. The second time running, it also fills the cells of others from spare blocks."""
        player, pieces = self._player, self.blueprint.pieces
        is_thorough, self._stage = stage == self._stage or self.placer.share == pieces, stage
        self.scaffolding.kept = Counter(player.supplies.reserved)
        player.obstacles.protect(filter(self.placer.is_done, pieces))
        with reserving(player, [*player.facts.scaffolds, *pieces.values()]):  # or a route would leave scaffolds behind
            if not (yield from self.scaffolding.enter_yard()):
                return
            if stage == 0:
                yield from self._repeat(lambda: self.placer.clear(self.blueprint.blocks))
            elif stage < self.last_stage:
                yield from self._build_level(self.blueprint.levels[stage - 1], is_thorough=is_thorough)
            else:
                yield from self._tidy()

    def placeable(self, cells: Collection[Position]) -> list[Position]:
        """The unfinished pieces among those whose item is held."""
        held = self._player.status.inventory
        return self.placer.unfinished(at for at in cells if self.blueprint.pieces[at] in held)

    def stand_clear(self, *, urgent: bool) -> Routine[None]:
        """Leave the cells that are still to be filled. With work ahead, stay up on the building and near that work."""
        blueprint, level, feet = self.blueprint, self.placer.level, self._player.position
        pending = blueprint.grid(self.placer.unfinished(at for at in blueprint.pieces if level - 1 <= at[1] <= level))
        later = (at for at in self.placer.share if at[1] > level)
        ahead = min(later, key=lambda at: (at[1], math.dist(at, feet)), default=None)
        costs = (pending | np.roll(pending, -1, axis=1)) * (TRAPPED if urgent or not ahead else IN_THE_WAY)
        costs = costs + TRAPPED * blueprint.traps(level + 1) + ON_A_POST * blueprint.post_tops
        if ahead:
            costs += TOO_LOW * np.maximum(0, level + 1 - blueprint.y)
            costs += 5 * np.maximum(0, np.hypot(blueprint.x - ahead[0], blueprint.z - ahead[2]) - 3)
        yield from self.scaffolding.go(costs, {}, climbs=False)

    def _build_level(self, level: int, *, is_thorough: bool) -> Routine[None]:
        """Place its share up to that level. When thorough, it props blocks up and places its spare ones."""
        pieces, placer, scaffolding = self.blueprint.pieces, self.placer, self.scaffolding
        placer.begin(level)
        digs = placer.may_dig or len(self.placeable(placer.share)) > WORTH_A_HOLE
        yield from scaffolding.go(np.where(scaffolding.traps, math.inf, 0), {}, digs=digs)
        cells = [at for at in placer.share if at[1] <= level]
        spare = Counter(self._player.status.inventory) - Counter(scaffolding.owed.values())
        for at in placer.unfinished(at for at in pieces if is_thorough and at[1] <= level and at not in placer.share):
            if spare[pieces[at]] > 0:
                spare[pieces[at]] -= 1
                cells.append(at)
        yield from self._repeat(lambda: placer.place(cells, props=is_thorough))
        yield from placer.dismantle_from_walls()
        yield from self._repeat(lambda: placer.dismantle(outdoors=False))

    def _tidy(self) -> Routine[None]:
        """Take the scaffolds down, and place what was missed or was borrowed for them, while that makes progress."""
        placer, top = self.placer, self.blueprint.high[1] + 1
        for _ in range(MOST_PASSES):
            placer.begin(top)
            yield from self._repeat(lambda: placer.dismantle(outdoors=True))
            before = placer.placed.total()
            yield from pick_up(self._player, set(self.scaffolding.owed.values()))
            if self.placeable(self.blueprint.pieces):
                yield from self._build_level(top, is_thorough=True)
            if placer.placed.total() == before and not self.scaffolding.remaining():
                break
        yield from self._repeat(lambda: placer.dismantle(outdoors=True))

    def _repeat(self, job: Callable[[], Routine[bool]]) -> Routine[None]:
        """Do a job again and again, until it finds nothing to do."""
        for _ in range(MOST_JOBS + 3 * len(self.blueprint.blocks)):
            if not (yield from job()):
                break
