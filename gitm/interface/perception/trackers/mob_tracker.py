"""What the agent remembers of single mobs."""

import math
from collections import Counter, deque
from collections.abc import Container

from gitm.game.palette import Position
from gitm.interface.perception.trackers.cloud_notes import CloudNotes
from gitm.interface.perception.trackers.crystal_notes import CrystalNotes
from gitm.world.body import Creature

SCAN_INTERVAL = 10  # ticks between two looks for mobs and at the biome
IGNORE_TICKS, MAX_ESCAPES = 2400, 5
CALM_REMEMBERED = 200  # ticks
GRUDGE = 620  # ticks
KILLS_REMEMBERED = 16
BLOCKS_REMEMBERED = 8
SHUNNED_FOR, SHUNNED_WITHIN = 600, 16  # ticks, and blocks


class MobTracker:
    """Holds the mobs in sight, the agent's hits and kills, and the mobs that it has given up on."""

    def __init__(self) -> None:
        self.in_sight: list[Creature] = []
        self.next_scan = 0  # a tick
        self.hits = 0
        self.last_hit_at: Position = (0, 0, 0)  # where the mob stood
        self.kills: Counter[str] = Counter()
        self._fallen: deque[Creature] = deque(maxlen=KILLS_REMEMBERED)
        self.ready_at = 0  # the tick from which the weapon in hand strikes at full strength
        self._arrow_due: dict[int, range] = {}  # by archer, the ticks in which to beware of what it has drawn
        self._calm_at: dict[int, int] = {}  # by blaze, the tick at which it was last seen not to flare
        self.trusts_shield = True
        self.shield_up = range(0)  # the ticks for which it was last held up without a break
        self._blocks: deque[int] = deque(maxlen=BLOCKS_REMEMBERED)  # the ticks at which it took a hit
        self.arrows: Counter[int] = Counter()  # shot at each mob
        self.roof_at: Position | None = None  # where to stand under the last roof that it built against a tall mob
        self.roof_blocks: list[Position] = []
        self.clouds = CloudNotes()
        self.crystals = CrystalNotes()
        self._grudges: dict[int, int] = {}  # by mob that it has provoked, the tick until which that stays angry
        self._barred_at: Position | None = None
        self._shunned: tuple[Position, int] = ((0, 0, 0), -1)  # where it last ran from, and until which tick
        self._escapes: Counter[int] = Counter()
        self._ignored_until: dict[int, int] = {}

    def note_scan(self, mobs: list[Creature], tick: int) -> None:
        self.in_sight, self.next_scan = mobs, tick + SCAN_INTERVAL

    def note_hit(self, mob: Creature, *, killed: bool) -> None:
        self.hits, self.last_hit_at = self.hits + 1, mob.at
        if killed and not self.has_killed(mob):  # a reflex may have struck it down during this blow
            self.kills[mob.name] += 1
            self._grudges.pop(mob.id, None)
            self._fallen.append(mob)
            self._blocks.clear()  # they tell nothing of the mobs that are left

    def has_killed(self, mob: Creature) -> bool:
        return any(mob.id == fallen.id for fallen in self._fallen)

    def pop_fallen(self, kinds: Container[str], near: Position) -> Position | None:
        """Return, once, the nearest place where it has killed such a mob."""
        fallen = (mob for mob in self._fallen if mob.name in kinds)
        if mob := min(fallen, key=lambda mob: math.dist(mob.at, near), default=None):
            self._fallen.remove(mob)
        return mob.at if mob else None

    def note_grudge(self, mob: Creature, tick: int) -> None:
        self._grudges = {other: end for other, end in self._grudges.items() if end > tick} | {mob.id: tick + GRUDGE}

    def grudges(self, tick: int) -> list[int]:
        return [mob for mob, end in self._grudges.items() if end > tick]

    def note_swing(self, ready_at: int) -> None:
        self.ready_at = max(self.ready_at, ready_at)

    def note_draw(self, mob: Creature, tick: int, due: range) -> None:
        """Note when an archer's arrow is due. If it was seen to draw already, that only lasts longer."""
        known = {other: ticks for other, ticks in self._arrow_due.items() if ticks.stop > tick}
        self._arrow_due = known | {mob.id: range(known.get(mob.id, due).start, due.stop)}

    def is_arrow_due(self, mob: Creature, tick: int) -> bool:
        return tick in self._arrow_due.get(mob.id, ())

    def note_calm(self, mob: Creature, tick: int) -> None:
        if mob.id not in self._calm_at:
            self._calm_at = {other: then for other, then in self._calm_at.items() if then > tick - CALM_REMEMBERED}
        self._calm_at[mob.id] = tick

    def calm_at(self, mob: Creature) -> int:
        return self._calm_at.get(mob.id, -CALM_REMEMBERED)

    def note_shield(self, ticks: range, blocked_at: int) -> None:
        if blocked_at >= ticks.start and blocked_at not in self._blocks:
            self._blocks.append(blocked_at)
        self.shield_up = range(self.shield_up.start if ticks.start == self.shield_up.stop else ticks.start, ticks.stop)

    def blocks_since(self, tick: int) -> int:
        return sum(blocked_at >= tick for blocked_at in self._blocks)

    def distrust_shield(self) -> None:
        self.trusts_shield = False

    def note_arrow(self, mob: Creature) -> None:
        self.arrows[mob.id] += 1

    def note_roof(self, feet: Position | None, blocks: list[Position]) -> None:
        self.roof_at, self.roof_blocks = feet, blocks

    def note_barred(self, at: Position) -> None:
        self._barred_at = at

    def pop_barred(self) -> Position | None:
        """Return, once, the cell in which a monster last stood in the way of a move."""
        at, self._barred_at = self._barred_at, None
        return at

    def give_up(self, mob: Creature, tick: int, *, visible: bool) -> None:
        """Ignore a mob for a while. One that has only slipped out of sight gets a few more tries."""
        self._escapes[mob.id] += 1
        if visible or self._escapes[mob.id] >= MAX_ESCAPES:
            self.ignore(mob, tick, IGNORE_TICKS)

    def ignore(self, mob: Creature, tick: int, ticks: int) -> None:
        self._ignored_until = {other: end for other, end in self._ignored_until.items() if end > tick}
        self._ignored_until[mob.id] = tick + ticks

    def shun(self, place: Position, tick: int) -> None:
        """Ignore for a while the mobs around a place that it had to run from."""
        self._shunned = place, tick + SHUNNED_FOR

    def is_ignored(self, mob: Creature, tick: int) -> bool:
        place, until = self._shunned
        is_shunned = until >= tick and math.dist(mob.at, place) <= SHUNNED_WITHIN
        return is_shunned or self._ignored_until.get(mob.id, -1) >= tick
