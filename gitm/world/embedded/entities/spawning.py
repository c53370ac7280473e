"""Where mobs appear by themselves.

The game keeps so many mobs of a kind within 128 blocks. Here those out of any body's range are only columns, and take
shape as a body comes near, so that no terrain is made for mobs that nobody meets.
"""

import itertools
import math
import random
from collections import defaultdict
from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import NDArray

from gitm.game import timing
from gitm.game.palette import (
    HEIGHT,
    HURTS,
    LIQUID,
    MIN_Y,
    SEA_LEVEL,
    SOLID,
    TREE,
    WATER,
    Cells,
    Column,
    Flags,
    Position,
    shifted,
)
from gitm.game.rows import OVERWORLD, MobType, Spawn
from gitm.world.embedded.entities.mob import Mob
from gitm.world.embedded.entities.mob_manager import TURN_TICKS, MobManager
from gitm.world.embedded.entities.spawner_blocks import SpawnerBlocks
from gitm.world.embedded.levels.level import EmbeddedLevel
from gitm.world.embedded.levels.light import BRIGHTEST
from gitm.world.embedded.terrain.generator.noise import chance
from gitm.world.kernel import kernel
from gitm.world.volume import RANGE, Chunk, chunks_around


@dataclass(slots=True)
class Pack:
    """Mobs of one kind that are too far off to be simulated."""

    x: int
    z: int
    size: int
    gone_at: int  # the tick at which they despawn


NO_NEARER = 24
CAP_RADIUS = 8  # chunks
SPAWN_RADIUS = RANGE - 4
DESPAWN_RADIUS = 32
DESPAWN_TICKS = 1400  # the mean ticks for which a mob lasts further off than that
SWIM_DEPTH = 12  # below the sea's surface
PACK_SPREAD = 5  # blocks from the first of a pack to the others
PLACES_TRIED = 6  # for each of the others
MOON = (1, 0.75, 0.5, 0.25, 0, 0.25, 0.5, 0.75)


@kernel
def _places_in(column: Cells, flags: Flags, swims: bool) -> NDArray[np.int64]:
    heights, found = np.empty(HEIGHT, dtype=np.int64), 0
    for j in range(1, HEIGHT - 1):
        if swims:
            fits = SEA_LEVEL - SWIM_DEPTH <= j + MIN_Y <= SEA_LEVEL and flags[column[j]] & WATER != 0
        else:
            is_free = (flags[column[j]] | flags[column[j + 1]]) & (SOLID | LIQUID | HURTS) == 0
            fits = is_free and flags[column[j - 1]] & (SOLID | TREE | HURTS) == SOLID
        if fits:
            heights[found] = j + MIN_Y
            found += 1
    return heights[:found]


def _areas_around(centres: list[Chunk]) -> float:
    """Return how many players' worth of chunks lie around these, which is less where they overlap."""
    if len(set(centres)) == 1:
        return 1
    near = {chunk for x, z in centres for chunk in chunks_around((16 * x, 0, 16 * z), 16 * CAP_RADIUS)}
    return len(near) / (2 * CAP_RADIUS + 1) ** 2


class MobSpawner:
    """Spawns and despawns mobs around the players, within the game's mob caps."""

    def __init__(self, level: EmbeddedLevel, mobs: MobManager) -> None:
        self._level, self._facts, self._mobs = level, level.facts, mobs
        self._luck = level.random("spawning")
        self._salt = self._luck.getrandbits(56)
        self._distant: dict[str, list[Pack]] = {kind: [] for kind in level.facts.mob_kinds}
        self._swimmers = {
            mob_type.kind for mob_type in level.facts.mobs.values() if mob_type.moves == "swim" and mob_type.spawns
        }
        self.spawner_blocks = SpawnerBlocks(level, mobs, self._luck)
        self._most_herds = max(biome.herds for biome in level.facts.biomes.values())
        self._stocked: set[Chunk] = set()
        self._resting: defaultdict[Chunk, list[Mob]] = defaultdict(list)  # animals out of range
        self._centres: list[Chunk] = []
        self._areas = 1.0  # what the caps are multiplied by: bodies that stand together share theirs
        self._natives = cache(self._natives_of)
        biomes = [name for name, biome in level.facts.biomes.items() if biome.dimension == level.dimension]
        self._kinds = [kind for kind in self._distant if any(self._natives(kind, biome) for biome in biomes)]
        level.world.after(0, self._turn)

    def _turn(self) -> None:
        level = self._level
        level.world.after(TURN_TICKS, self._turn)
        if not (level.bodies and level.world.spawns_mobs):
            return
        if (centres := [(body.position[0] >> 4, body.position[2] >> 4) for body in level.bodies]) != self._centres:
            self._centres = centres
            self._areas = _areas_around(centres)
            self._shift_herds()
        counts, only = dict.fromkeys(self._distant, 0), level.bodies[0] if len(level.bodies) == 1 else None
        for mob in [mob for mob in self._mobs.present.values() if mob.row.kind in counts]:
            distance = math.dist(mob.at, feet := (only or level.nearest_body(mob.at)).position)
            if distance > RANGE and math.hypot(mob.at[0] - feet[0], mob.at[2] - feet[2]) > RANGE:
                del self._mobs.present[mob.id]
                self._distant[mob.row.kind].append(self._pack(mob.at[0], mob.at[2], 1))
            elif distance > DESPAWN_RADIUS and self._luck.random() < TURN_TICKS / DESPAWN_TICKS:
                del self._mobs.present[mob.id]
            else:
                counts[mob.row.kind] += 1
        columns = [body.position[::2] for body in level.bodies]
        for kind in self._kinds:
            if kind != "monster" or level.world.difficulty != "peaceful":
                self._refill(kind, counts[kind], columns)
        if level.world.difficulty != "peaceful":
            self.spawner_blocks.turn()

    def _refill(self, kind: str, present: int, columns: list[Column]) -> None:
        """Give shape to the packs that have come near, drop those that are gone, and add new ones up to the cap."""
        rng, limits, staying = self._luck, self._facts.mob_kinds[kind], []
        (first_x, first_z), others, now, furthest = columns[0], columns[1:], self._level.world.tick, limits.range**2
        for pack in self._distant[kind]:
            dx, dz = pack.x - first_x, pack.z - first_z
            squared = dx * dx + dz * dz  # its distance from the nearest body
            for x, z in others:
                squared = min(squared, (pack.x - x) ** 2 + (pack.z - z) ** 2)
            if squared < SPAWN_RADIUS * SPAWN_RADIUS:
                present += self._spawn(kind, pack)
            elif squared < furthest and now < pack.gone_at:
                staying.append(pack)
                present += pack.size
        self._distant[kind] = staying
        swims, room = kind in self._swimmers, round((limits.cap * self._areas - present) / limits.pack)
        for _ in range(min(room, 2) if swims else room):
            (x, z), angle = rng.choice(columns), rng.random() * math.tau
            distance = limits.range * math.sqrt(rng.random())
            x, z = x + round(distance * math.cos(angle)), z + round(distance * math.sin(angle))
            if swims and distance > RANGE:  # in one chunk of four, since a save has to read a chunk to tell its biome
                x, z = x & ~16, z & ~16
            if not swims or self._natives(kind, self._biome((x, SEA_LEVEL, z))):
                staying.append(self._pack(x, z, limits.pack))

    def _pack(self, x: int, z: int, size: int) -> Pack:
        return Pack(x, z, size, self._level.world.tick + round(self._luck.expovariate(1 / DESPAWN_TICKS)))

    def _spawn(self, kind: str, pack: Pack) -> int:
        """Spawn a pack at some height in its column, and return how many mobs found a place."""
        rng, x, z = self._luck, pack.x, pack.z
        if not (natives := self._natives(kind, self._biome((x, SEA_LEVEL, z)))):
            return 0
        if self._spawn_diver(natives, x, z):
            return 1
        heights = self._heights(x, z, swims=kind in self._swimmers)
        rng.shuffle(heights)
        for at in ((x, y, z) for y in heights):
            if not (self._is_far(at) and (kind in self._swimmers or self._is_dark(at))):
                continue
            here = self._natives(kind, self._structure(at)) or natives
            if fitting := [(row, spawn) for row, spawn in here if not spawn.in_water and self._suits(spawn, at)]:
                mob_type, spawn = rng.choices(fitting, [spawn.weight for _, spawn in fitting])[0]
                if spawn.chance < 1 and rng.random() >= spawn.chance:
                    return 0
                if self._is_dim(spawn, at) and self._is_uncrowded(mob_type, spawn, at) and self._summon(mob_type, at):
                    others = min(pack.size, rng.randint(*spawn.pack)) - 1
                    join = self._join if spawn.crowding is None else self._join_apart
                    return 1 + sum(join(mob_type, spawn, at) for _ in range(others))
        return 0

    def _spawn_diver(self, natives: list[tuple[MobType, Spawn]], x: int, z: int) -> bool:
        """Give each cell of deep water in a column the game's chance of a monster, and return whether one came."""
        for mob_type, spawn in natives:
            if spawn.in_water and (wet := self._heights(x, z, swims=True)[1:]):
                share = spawn.in_water * spawn.weight / sum(other.weight for _, other in natives)
                at = x, self._luck.choice(wet), z
                if self._luck.random() < share * len(wet) and self._suits(spawn, at):
                    return self._is_far(at) and self._is_dark(at) and self._summon(mob_type, at)
        return False

    def _join(self, mob_type: MobType, spawn: Spawn, first: Position) -> bool:
        """Spawn one more of a pack near the first, and return whether it found a place."""
        for _ in range(PLACES_TRIED):
            x, z = (n + self._luck.randint(0, PACK_SPREAD) - self._luck.randint(0, PACK_SPREAD) for n in first[::2])
            for at in ((x, y, z) for y in self._heights(x, z) if abs(y - first[1]) <= 2):
                suits = at != first and self._is_far(at) and self._is_dark(at) and self._is_dim(spawn, at)
                if suits and self._summon(mob_type, at):
                    return True
        return False

    def _join_apart(self, mob_type: MobType, spawn: Spawn, first: Position) -> bool:
        """Spawn one more of a pack whose kind keeps apart, anywhere in range where it may."""
        rng, (x0, _, z0) = self._luck, self._level.nearest_body(first).position
        for _ in range(PLACES_TRIED):
            angle, distance = rng.random() * math.tau, SPAWN_RADIUS * math.sqrt(rng.random())
            x, z = x0 + round(distance * math.cos(angle)), z0 + round(distance * math.sin(angle))
            if self._biome((x, SEA_LEVEL, z)) in spawn.biomes and (heights := self._heights(x, z)):
                at = x, rng.choice(heights), z
                suits = self._is_far(at) and self._is_dim(spawn, at) and self._is_uncrowded(mob_type, spawn, at)
                if suits and self._summon(mob_type, at):
                    return True
        return False

    def _summon(self, mob_type: MobType, at: Position) -> bool:
        """Spawn a mob of any size or variant that it has, and return whether there was room."""
        across, top = range(-(mob_type.width // 2), mob_type.width // 2 + 1), mob_type.height - 1
        room = itertools.product(across, range(top + 1) if mob_type.width > 1 else [top], across)
        if any(self._level.is_solid(shifted(at, *offset)) for offset in room):
            return False
        variants = [variant for variant in mob_type.variants if self._luck.random() < variant.chance]
        self._mobs.summon(mob_type.name, at, self._luck.choice((1, 0.5, 0.25)) if mob_type.splits else 1, variants)
        return True

    def _is_uncrowded(self, mob_type: MobType, spawn: Spawn, at: Position) -> bool:
        """Return whether a mob's kind is thin enough around a cell, where the game charges a cost for each."""
        if spawn.crowding is None:
            return True
        kin = (mob.at for mob in self._mobs.present.values() if mob.row.name == mob_type.name)
        return sum(1 / max(1, math.dist(at, other)) for other in kin) <= spawn.crowding

    def _is_far(self, at: Position) -> bool:
        return math.dist(at, self._level.nearest_body(at).position) >= NO_NEARER

    def _is_dark(self, at: Position) -> bool:
        """Return whether monsters can spawn in a cell's light. Without a sky, each kind has its own limit."""
        if not self._level.type.has_sky:
            return True
        sky, glow = self._level.light.at(at)
        return not glow and (self._level.world.time_of_day in timing.NIGHT or sky <= self._luck.randrange(8))

    def _is_dim(self, spawn: Spawn, at: Position) -> bool:
        return self._level.type.has_sky or spawn.light >= BRIGHTEST or self._level.light.at(at)[1] <= spawn.light

    def _structure(self, at: Position) -> str:
        """Return the structure whose spawns count here: in its pieces, and between them on its own kind of block."""
        source = self._facts.source_of.get(self._level.block(shifted(at, 0, -1, 0)).name)
        return self._level.structures.name_at(at, whole=bool(source and source.structure)) or ""

    def _suits(self, spawn: Spawn, at: Position) -> bool:
        level = self._level
        return (
            (spawn.below is None or at[1] < spawn.below)
            and (not spawn.outdoors or level.is_under_sky(at))
            and (not spawn.moonlit or self._luck.random() < MOON[level.world.day % len(MOON)])
            and (spawn.chunks == 1 or chance(self._salt, at[0] >> 4, 1, at[2] >> 4) < spawn.chunks)
        )

    def _heights(self, x: int, z: int, *, swims: bool = False) -> list[int]:
        """Return the heights in a column with a floor and room above it, or else with water near the sea's surface."""
        cells = self._level.blocks.chunk((x >> 4, z >> 4))
        heights: list[int] = _places_in(cells[x & 15, z & 15], self._level.palette.flags, swims).tolist()
        return [y for y in heights if y < roof] if (roof := self._level.type.roof) else heights

    def _biome(self, at: Position) -> str:
        return self._facts.biome_kind(self._level.terrain.biome(at)) or ""

    def _natives_of(self, kind: str, biome: str) -> list[tuple[MobType, Spawn]]:
        """Return the mobs of a biome, or of a structure. Of rules that differ only in weight, the first counts."""
        if not (row := self._facts.biomes.get(biome)):
            rules = ((it, spawn) for it in self._facts.mobs.values() if it.kind == kind for spawn in it.spawns)
            return [(mob_type, spawn) for mob_type, spawn in rules if spawn.structure == biome and not spawn.spawner]
        if row.safe and kind == "monster":
            return []
        natives: dict[tuple[str, int | None], tuple[MobType, Spawn]] = {}
        for mob_type in (mob_type for mob_type in self._facts.mobs.values() if mob_type.kind == kind):
            for spawn in mob_type.spawns:
                suits = biome in spawn.biomes or (row.pasture and "pasture" in spawn.biomes)
                suits = suits or not (spawn.biomes or spawn.structure or row.dimension != OVERWORLD)
                if suits and not spawn.spawner:
                    natives.setdefault((mob_type.name, spawn.below), (mob_type, spawn))
        return list(natives.values())

    def _shift_herds(self) -> None:
        """Load and unload animals with their chunks. They spawn once, and never despawn. A boss's fight stays."""
        near = dict.fromkeys(itertools.chain(*(chunks_around(body.position, RANGE) for body in self._level.bodies)))
        for mob in list(self._mobs.present.values()):
            if (
                mob.row.kind not in self._distant
                and not mob.on_hurt
                and (chunk := (mob.at[0] >> 4, mob.at[2] >> 4)) not in near
            ):
                self._resting[chunk].append(self._mobs.present.pop(mob.id))
        for chunk in near:
            if chunk in self._resting:
                self._mobs.present.update((mob.id, mob) for mob in self._resting.pop(chunk))
            if chunk not in self._stocked:
                self._stocked.add(chunk)
                self._stock(chunk)
        self.spawner_blocks.load()

    def _stock(self, chunk: Chunk) -> None:
        roll = chance(self._salt, chunk[0], 0, chunk[1])
        if roll >= self._most_herds:
            return
        biome = self._biome((chunk[0] * 16 + 8, SEA_LEVEL + 8, chunk[1] * 16 + 8))
        if not (natives := self._natives("animal", biome)) or roll >= self._facts.biomes[biome].herds:
            return
        rng = random.Random(roll)
        mob_type, spawn = rng.choices(natives, [spawn.weight for _, spawn in natives])[0]
        for _ in range(rng.randint(*spawn.pack)):
            x, z = chunk[0] * 16 + rng.randrange(4, 12), chunk[1] * 16 + rng.randrange(4, 12)
            if (heights := self._heights(x, z)) and self._level.is_under_sky((x, heights[-1], z)):
                self._mobs.summon(mob_type.name, (x, heights[-1], z))
