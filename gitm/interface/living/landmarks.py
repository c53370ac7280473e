"""Compares remembered blocks with what is seen now, and so notices a world that has been reset."""

import itertools
import math
from collections import Counter
from collections.abc import Collection
from typing import Literal

from gitm.game.palette import FIRST_BLOCK, SOLID, Position
from gitm.game.rows import Block
from gitm.interface.player import Player
from gitm.world.mechanics.legality import CHESTS
from gitm.world.volume import RANGE

Reset = Literal["terrain", "things"]  # it is another world; or only what was made in it is gone

SURFACE = ("grass_block", "sand", "red_sand", "podzol", "mycelium", "snow_block")
SAMPLED_AT = (-20, -15, -11, -8, -5, -2, 2, 5, 8, 11, 15, 20)  # blocks from the centre, along x and z
SAMPLED_DEPTH = 16  # blocks above and below the centre
BURIED_FROM, BURIED_TO = 3, 40  # blocks above a sample, where another surface contradicts it
SEVERAL_SAMPLES, SEVERAL_THINGS = 8, 3
WIDER_THAN_A_PIT = 16  # blocks between two missing samples


def seen_block(player: Player, at: Position) -> Block | None:
    """Return the block that was last seen there; None if it is out of range, or was never seen or only felt."""
    feet, voxel_map = player.position, player.voxel_map
    if max(abs(at[0] - feet[0]), abs(at[2] - feet[2])) >= RANGE or voxel_map[at] < FIRST_BLOCK:
        return None
    return voxel_map.block(at)


def sample_ground(player: Player, centre: Position) -> dict[Position, str]:
    """Return the surface blocks that were seen on a grid around a place."""
    samples = {}
    for dx, dz in itertools.product(SAMPLED_AT, repeat=2):
        for dy in range(SAMPLED_DEPTH, -SAMPLED_DEPTH, -1):
            block = seen_block(player, at := (centre[0] + dx, centre[1] + dy, centre[2] + dz))
            if block and block.name in SURFACE:
                samples[at] = block.name
                break
    return samples


class Landmarks:
    """Forgets each block, chest and sample of ground that is seen not to be where it is remembered.

    Those from an earlier run are counted as found or missing, each the first time that its place is seen.
    """

    def __init__(self, player: Player) -> None:
        self._player = player
        self.ground: dict[Position, str] = {}
        self.unseen: set[Position] = set()  # remembered from an earlier run, and not seen in this one
        self._found, self._missing = Counter[Reset](), Counter[Reset]()
        self._holes: list[Position] = []  # the missing samples

    @property
    def is_in_doubt(self) -> bool:
        """Whether more of the ground was missing than was found."""
        return self._missing["terrain"] > self._found["terrain"]

    def expect(self, places: Collection[Position]) -> None:
        """Count anew, for these places."""
        self.unseen, self._found, self._missing = set(places), Counter(), Counter()
        self._holes.clear()

    def check(self) -> Reset | None:
        """Compare the landmarks in range with the map, and say what was reset if several of them are missing."""
        self._check_ground()
        self._check_chests()
        self._check_placed()
        found, missing = self._found, self._missing
        if found["things"]:
            return None
        is_mostly_missing = missing["terrain"] >= max(SEVERAL_SAMPLES, 2 * found["terrain"] + 1)
        if is_mostly_missing and any(math.dist(at, self._holes[0]) > WIDER_THAN_A_PIT for at in self._holes):
            return "terrain"
        if missing["things"] >= SEVERAL_THINGS:
            return "things" if found["terrain"] > missing["terrain"] else "terrain"
        return None

    def _check_ground(self) -> None:
        player = self._player
        for at in [at for at in self.ground if at in self.unseen and self._is_in_range(at)]:
            above = (seen_block(player, (at[0], at[1] + up, at[2])) for up in range(BURIED_FROM, BURIED_TO))
            if seen_block(player, at):
                stands = player.voxel_map.has(at, SOLID)
            elif any(block and block.name in SURFACE for block in above):
                stands = False
            else:
                continue
            self._count(at, "terrain", stands=stands)
            if not stands:
                del self.ground[at]
                self._holes.append(at)

    def _check_chests(self) -> None:
        player = self._player
        for at in list(player.base.chests):
            if not (block := seen_block(player, at)):
                continue
            if block.name not in CHESTS:
                player.base.forget_chest(at)
                player.base.notify(f"The chest at {at[0]} {at[1]} {at[2]} is gone, so I forgot it.")
            if at not in player.places.placed:
                self._count(at, "things", stands=block.name in CHESTS)

    def _check_placed(self) -> None:
        """A block of an earlier run is the agent's own again only once it is seen to be the same."""
        player, places = self._player, self._player.places
        for at, item in list(places.placed.items()):
            if not (at in self.unseen or item in places.furniture) or not (block := seen_block(player, at)):
                continue
            if not (stands := block == player.facts.placed(item)):
                places.note_dug(item, at)
            elif at in self.unseen:
                player.protection.placed(at)
            if item in places.furniture:
                self._count(at, "things", stands=stands)
            self.unseen.discard(at)

    def _count(self, at: Position, kind: Reset, *, stands: bool) -> None:
        if at in self.unseen:
            self.unseen.remove(at)
            (self._found if stands else self._missing)[kind] += 1

    def _is_in_range(self, at: Position) -> bool:
        feet = self._player.position
        return max(abs(at[0] - feet[0]), abs(at[2] - feet[2])) < RANGE
