"""What the agent does while it has no orders. None of it asks a model."""

import math
from contextlib import suppress

from gitm.agent.assignment import Script
from gitm.agent.goal_sources.idle_upkeep import IdleUpkeep
from gitm.agent.goal_sources.provisions import WEAPON
from gitm.agent.owners.steps import StepError, StepRunner
from gitm.game.timing import SUNLESS, TICKS_PER_SECOND, until_night
from gitm.interface.interface import Interface
from gitm.interface.reflexes.shelter import is_helpless
from gitm.interface.skills.night import is_indoors_at_home, spend_night
from gitm.world.primitives import Wait

LINGER = 60 * TICKS_PER_SECOND  # where an order ended, for the owner's next one
NEAR_HOME = 8  # blocks
RETRY_TICKS = 300 * TICKS_PER_SECOND  # after a way home was not found
AFTERNOON = 300  # seconds before the night, from which it sees to a weapon
PAUSE = 2 * TICKS_PER_SECOND


class Idling:
    """Fetches its things after a death, gets food and a sword, goes home, and spends the night indoors."""

    def __init__(self, interface: Interface, runner: StepRunner) -> None:
        self._interface, self._player, self._runner = interface, interface.player, runner
        self._upkeep = IdleUpkeep(interface)
        self._leaves_at = self._arms_at = 0
        self._is_lost = False
        self.doing = "waiting"

    def linger(self) -> None:
        """Note that an order has ended, so that it stays there for a while."""
        self._leaves_at, self.doing = self._player.body.status().tick + LINGER, "waiting"

    def once(self) -> Script[None]:
        """Do the most pressing thing, and then wait a moment."""
        player = self._player
        self.doing = "going back for my things"
        yield from self._interface.recover()
        if player.status.tick >= self._leaves_at:
            self.doing = "getting food"
            yield from self._upkeep.errand(until=lambda: False)
            yield from self._arm()
            yield from self._go_home()
            if player.status.time_of_day in SUNLESS and player.dimension_type.has_sky and not self._is_lost:
                self.doing = "spending the night at home"
                yield from spend_night(player)
        self.doing = "waiting"
        yield from player.do(Wait(PAUSE))

    def _arm(self) -> Script[None]:
        """Make a sword before dark, since without one it hides all night, and orders wait. It tries once a day."""
        player, now = self._player, self._player.status
        is_due = 0 < until_night(now.time_of_day) <= AFTERNOON and now.tick >= self._arms_at
        if is_due and now.difficulty != "peaceful" and is_helpless(player, now, health=0):
            self.doing = "making a sword for the night"
            with suppress(StepError):
                yield from self._runner.obtain(WEAPON, until=lambda: not until_night(player.status.time_of_day))
            self._arms_at = player.status.tick + AFTERNOON * TICKS_PER_SECOND

    def _go_home(self) -> Script[None]:
        player, home = self._player, self._player.base.find_home()
        is_near = player.base.home and math.dist(player.base.home, player.position) <= NEAR_HOME
        if home is None or is_near or is_indoors_at_home(player):
            self._is_lost = False
            return
        self.doing = "going home"
        try:
            yield from self._runner.go(home)
            self._is_lost = False
        except StepError as error:
            if not self._is_lost:
                player.base.notify(f"I cannot get home. {error}")
            self._leaves_at, self._is_lost = player.status.tick + RETRY_TICKS, True
