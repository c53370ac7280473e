"""Boats. One is in the world only while a body sits in it."""

from gitm.game import timing
from gitm.world import primitives as do
from gitm.world.embedded.levels.inventory import Slot
from gitm.world.embedded.rules.base import PrimitiveRun
from gitm.world.embedded.rules.basic import BasicRules
from gitm.world.mechanics.boats import check_board, check_row
from gitm.world.mechanics.legality import require


class BoatRules(BasicRules):
    """Carries out the primitives that launch, row and pack up a boat."""

    _course = (0, 0)  # of the last stroke

    def board(self, board: do.Board) -> PrimitiveRun:
        body = self._body
        yield timing.LAUNCH
        self._require_held({board.item: 1})
        self._require_reach(board.at)
        check_board(self._facts, self._level.block, board.item, body.position, board.at, body.boat)
        self._held.take(board.item, 1)
        body.boat = board.item
        body.move_to(board.at)

    def move(self, move: do.Move) -> PrimitiveRun:
        return self._row(move) if self._body.boat else super().move(move)

    def _row(self, move: do.Move) -> PrimitiveRun:
        body, level, start = self._body, self._level, self._body.position
        self._owed += check_row(level.block, start, move.to)
        dx, dz = move.to[0] - start[0], move.to[2] - start[2]
        if (
            body.moved_at != level.world.tick or dx * self._course[0] + dz * self._course[1] <= 0
        ):  # a right angle or more
            self._owed += timing.GET_UNDER_WAY
        ticks, self._owed = divmod(self._owed, 1)
        changes = level.changes
        yield int(ticks)
        if level.changes != changes or body.position != start:
            check_row(level.block, body.position, move.to)
        body.moved_at, self._course = level.world.tick, (dx, dz)
        body.move_to(move.to)

    def disembark(self, _: do.Disembark) -> PrimitiveRun:
        require(self._body.boat, "the body is in no boat")
        yield timing.BREAK_BOAT + timing.PICKUP_DELAY
        if boat := self._body.boat:
            self._body.boat = None
            self._receive(Slot.new(self._facts, boat, 1))
