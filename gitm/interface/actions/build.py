"""Building from a blueprint."""

import math
from collections import Counter
from typing import Annotated

from pydantic import Field

from gitm.game.names import counts
from gitm.game.palette import FACES, HEIGHT, MIN_Y, REPLACEABLE, SOLID, Position, shifted
from gitm.interface.actions.spec import Name, Spec, held_item
from gitm.interface.belongings import pick_up
from gitm.interface.player import ActionError, Player
from gitm.interface.reflexes.escapes import step_aside
from gitm.interface.routes import Aim
from gitm.interface.travel import clear, travel
from gitm.world.primitives import Dig, Pillar, Place
from gitm.world.scheduler import Routine
from gitm.world.volume import RANGE

SIDE = 24
PATIENCE = 1200
MOST_ROUNDS = 6

Row = Annotated[list[Name | None], Field(max_length=SIDE)]
Layer = Annotated[list[Row], Field(max_length=SIDE)]


class Build(Spec):
    """Place held blocks by a `blueprint`: layers from the bottom, each rows of names, from the corner `at`."""

    name = "build"
    blueprint: Annotated[list[Layer], Field(min_length=1, max_length=SIDE)]
    at: Annotated[list[int], Field(min_length=3, max_length=3)] | None = None

    @property
    def longest(self) -> int:
        return super().longest + 5 * sum(len(row) for layer in self.blueprint for row in layer)

    def run(self, player: Player) -> Routine[str]:
        """Rows run along x and follow each other along z. `air` is cleared, and null is left as it is."""
        x, y, z = self.at or shifted(player.position, 2, 0, 0)
        if math.dist((x, y, z), player.position) > RANGE or not MIN_Y < y <= MIN_Y + HEIGHT - len(self.blueprint):
            raise ActionError(f"the corner must be inside the world, and within {RANGE} blocks")
        site = Site(
            player,
            {
                (x + dx, y + dy, z + dz): name
                for dy, layer in enumerate(self.blueprint)
                for dz, row in enumerate(layer)
                for dx, name in enumerate(row)
                if name
            },
        )
        needed, player.needed = player.needed, Counter(player.needed) + site.materials()
        try:
            yield from site.raise_()
        finally:
            player.needed = needed
        if wrong := site.wrong():
            where = f"at {wrong[0]}, {'which has nothing to rest on' if site.floats(wrong[0]) else 'out of reach'}"
            raise ActionError(f"{len(wrong)} of {len(site.plan)} blocks are not as planned; the first is {where}")
        return f"built {len(site.plan)} blocks from {x}, {y}, {z}"


class Site:
    def __init__(self, player: Player, plan: dict[Position, str]) -> None:
        self._player, self._facts, self.plan = player, player.facts, plan
        for name in set(plan.values()) - {"air"}:
            if not any(item in self._facts.items and self._facts.placed(item) for item in self._facts.members(name)):
                raise ActionError(f"{name} is no block that can be placed")

    def wrong(self) -> list[Position]:
        return [at for at in self.plan if not self._is_right(at)]

    def floats(self, at: Position) -> bool:
        return self.plan[at] != "air" and not any(self._player.atlas.has(shifted(at, *face), SOLID) for face in FACES)

    def materials(self) -> Counter[str]:
        """What is still to be placed. Raises ActionError if too little is held."""
        names = Counter(self.plan[at] for at in self.wrong() if self.plan[at] != "air")
        if short := names - Counter({name: self._player.count(self._facts.members(name)) for name in names}):
            raise ActionError(f"missing {counts(short)}")
        return Counter({item: count for name, count in names.items() for item in self._facts.members(name)})

    def raise_(self) -> Routine[None]:
        """From the bottom up, the nearest first. What fails is tried again once the rest stands."""
        player = self._player
        for _ in range(MOST_ROUNDS):
            left = set(self.wrong())
            while ready := [at for at in left if not self.floats(at)]:
                left.remove(at := min(ready, key=lambda at: (at[1], math.dist(at, player.position), at)))
                yield from self._set(at)
                if self._is_right(at) and self.plan[at] != "air":
                    player.own_work.add(at)

    def _is_right(self, at: Position) -> bool:
        block, items = self._player.atlas.block(at), self._facts.members(self.plan[at])
        return block.name in items or any(block == self._facts.placed(item) for item in items)

    def _set(self, at: Position) -> Routine[None]:
        player, atlas = self._player, self._player.atlas
        player.own_work.discard(at)
        if not (yield from travel(player, Aim.touching(at), PATIENCE)) or self._is_right(at):
            return
        if not (yield from clear(player, at)):
            return
        if not atlas.has(at, REPLACEABLE) or (self.plan[at] == "air" and not self._is_right(at)):
            yield from player.do(Dig(at))
        if self.plan[at] == "air":
            return
        if not player.count(items := self._facts.members(self.plan[at])):
            yield from pick_up(player, items)
        item = held_item(player, self.plan[at])
        if at == player.position and (yield from player.do(Pillar(item))):
            return
        if at in (player.position, shifted(player.position, 0, 1, 0)):
            yield from step_aside(player)
        yield from player.do(Place(item, at))
