"""What a hunt looks for: the mobs meant by a mob's, an item's or a group's name."""

import math

from gitm.interface.player import ActionError, Player
from gitm.interface.wording import in_sight
from gitm.world.body import Creature


class MobTarget:
    """Picks the easiest mob in sight among those that a name stands for."""

    def __init__(self, player: Player, name: str, kinds: tuple[str, ...] = ()) -> None:
        self._player, self.name = player, name
        self.kinds = kinds or player.facts.mobs_for(name)
        if not self.kinds:
            raise ActionError(f"{name} is no mob, and no mob drops it")
        self.source = player.facts.easiest_source(self.kinds)

    def choose(self) -> Creature | None:
        player = self._player
        seen = (mob for mob in player.mobs.in_sight if mob.name in self.kinds and not mob.spent)
        wanted = (mob for mob in seen if not player.mobs.is_ignored(mob, player.status.tick))
        return next((mob for mob in sorted(wanted, key=self._effort) if not player.animals.spares(mob)), None)

    def give_up(self, mob: Creature) -> None:
        self._player.mobs.give_up(mob, self._player.status.tick, visible=bool(self._player.visible_mob(mob.id)))

    def sighting(self, *, already: bool = False) -> str | None:
        mob = self.choose()
        return in_sight(mob.name, math.dist(mob.at, self._player.position), already=already) if mob else None

    def just_seen(self) -> bool:
        return self.choose() is not None

    def _effort(self, mob: Creature) -> float:
        return math.dist(mob.at, self._player.position) + 2 * abs(mob.at[1] - self._player.position[1])
