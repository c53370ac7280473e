"""What the body does before any plan, when it is being hurt or is short of air."""

from gitm.game import timing
from gitm.game.palette import HURTS, LAVA, LIQUID, SIDES, SOLID, WATER, shifted
from gitm.interface import routes
from gitm.interface.player import Player
from gitm.interface.routes import Aim
from gitm.interface.sight import FEEL
from gitm.interface.travel import TALLEST_COLUMN, dig, travel
from gitm.records.events import Reacted
from gitm.world.primitives import Move, Wait
from gitm.world.scheduler import Routine

SHORT_OF_AIR = timing.FULL_AIR // 2


class Reflexes:
    def __init__(self, player: Player) -> None:
        self._player = player
        self._health = player.status.health
        self._gasped = -timing.FULL_AIR

    def check(self) -> Routine[None] | None:
        player = self._player
        now = player.body.status()
        hurt, self._health = now.health < self._health, now.health
        gasping = now.air <= SHORT_OF_AIR and now.tick > self._gasped + 20
        if not hurt and not gasping:
            return None
        player.observe("look")
        feet, head = now.position, shifted(now.position, 0, 1, 0)
        if player.atlas.has(head, SOLID):
            name, routine = "dig free", self._dig_free()
        elif player.atlas.has(feet, LAVA | HURTS) or player.atlas.has(head, LAVA):
            name, routine = "get out of harm", self._get_out()
        elif gasping and player.atlas.has(head, WATER):
            name, routine = "surface for air", self._surface()
        else:
            return None
        player.emit(Reacted(now.tick, name))
        return routine

    def _dig_free(self) -> Routine[None]:
        player = self._player
        if (yield from self._step_aside()):
            return
        for _ in range(TALLEST_COLUMN):
            buried = [at for dy in (1, 0) if player.atlas.has(at := shifted(player.position, 0, dy, 0), SOLID)]
            if not buried:
                return
            yield from player.hold(player.toolbelt.for_making_way(player.atlas.block(buried[0]), player.status.uses))
            yield from dig(player, buried[0])

    def _get_out(self) -> Routine[None]:
        if not (yield from self._step_aside()):
            yield from travel(self._player, Aim.heights(test=routes.DRY), 200)

    def _step_aside(self) -> Routine[bool]:
        player, atlas = self._player, self._player.atlas
        for dy in (0, -1, 1):
            for dx, _, dz in SIDES:
                to = shifted(player.position, dx, dy, dz)
                passed = [shifted(to, 0, up, 0) for up in range(3 if dy < 0 else 2)]
                safe = atlas.has(shifted(to, 0, -1, 0), SOLID) and not any(
                    atlas.has(at, SOLID | LAVA | HURTS) for at in passed
                )
                if safe and (yield from player.do(Move(shifted(player.position, dx, max(dy, 0), dz)))):
                    return True
        return False

    def _surface(self) -> Routine[None]:
        player = self._player
        while player.atlas.has(shifted(player.position, 0, 1, 0), WATER) and self._is_open_above():
            if not (yield from player.do(Move(shifted(player.position, 0, 1, 0)))):
                break
        yield from travel(player, Aim.heights(test=routes.BREATHING), 4000)
        while player.status.air < timing.FULL_AIR and not player.atlas.has(shifted(player.position, 0, 1, 0), WATER):
            yield from player.do(Wait(10))
        self._gasped = player.status.tick

    def _is_open_above(self) -> bool:
        """Whether no roof is felt over the water."""
        column = (shifted(self._player.position, 0, up, 0) for up in range(1, FEEL))
        first = next((at for at in column if not self._player.atlas.has(at, LIQUID)), None)
        return first is None or not self._player.atlas.has(first, SOLID)
