"""Going back for what a death has dropped, if that is worth the risk."""

import math
from collections import Counter
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace

from gitm.game import timing
from gitm.game.facts import GameFacts
from gitm.game.palette import LAVA, UNKNOWN
from gitm.game.rows import OVERWORLD, Dimension
from gitm.game.timing import TICKS_PER_SECOND
from gitm.interface.actions.spec import ActionSpec, Coordinates
from gitm.interface.navigation.routes import Destination
from gitm.interface.navigation.shafts import has_pickaxe
from gitm.interface.navigation.travel import travel
from gitm.interface.player import ActionError, Player
from gitm.interface.skills.exploring.journeys import go_to
from gitm.interface.skills.items import free_slots, pick_up, visible_drops
from gitm.interface.skills.tool_choice import can_tunnel, pickaxe_to_make
from gitm.records.events import Died
from gitm.world.scheduler import Routine

DESPAWN = 300 * TICKS_PER_SECOND  # after which dropped items vanish
DESTROYS_ITEMS = ("lava", "void")
SECONDS_ACROSS, SECONDS_UP = 0.35, 2.0  # for each block of the way, with empty hands
LEAST_WORTH = 10  # seconds of work
NIGHT_RISK, MONSTER_RISK, WATER_RISK = 2, 2, 3  # each adds so many trips to what the things must be worth
GUARDED_WITHIN, TOO_MANY = 12, 3  # blocks from the things, and monsters there
REST = 60 * TICKS_PER_SECOND  # after a trip, in which another death is put down to that trip
SEARCH_SECONDS = {False: 0.3, True: 2.0}  # for each block, on the surface and underground
UNKNOWN_WORTH, MOST_WORTH = 60.0, 300.0  # seconds for one item
KIND_WORTH, GEAR_WORTH = 10, 60  # seconds more for each kind of item, and for a tool or armour, to set about getting it
DEEPEST_RECIPE = 4
KIT = "comeback"  # its name among the kits
MUCH_WORK = 900  # seconds, for which a task goes back
TIMEOUT = 600
JUST_NOW = 5 * TICKS_PER_SECOND
THERE, MOST_SETBACKS = 6, 4  # blocks; and trips that get no nearer, a death on the way counting as half of them
ROUNDS, ROOM = 4, 6  # of picking up, and the slots that are freed for each


@dataclass(frozen=True)
class Death:
    """A death, with the number of monsters that were seen around it."""

    event: Died
    monsters: int
    dimension: Dimension = OVERWORLD


class RecoverAction(ActionSpec):
    """Go back to where the agent died, and pick up what it lost. No planner is offered this."""

    name = "recover"
    at: Coordinates
    lost: dict[str, int]
    deadline: int | None  # the tick at which the things vanish, if their clock has run since the death

    @property
    def longest(self) -> int:
        return 2 * super().longest

    def run(self, player: Player) -> Routine[str]:
        def why_turn_back() -> str | None:
            if self.deadline is None:
                return None
            if player.status.tick > self.deadline:
                return "they have vanished by now"
            return "too many monsters are there" if monsters_around(player, self.at) >= TOO_MANY else None

        yield from go_to(player, self.at, lambda: bool(why_turn_back()) or math.dist(self.at, player.position) < THERE)
        if reason := why_turn_back():
            raise ActionError(reason)
        before = Counter(player.status.inventory)
        player.look_around()
        if not visible_drops(player, self.lost):  # it may have come up to them behind a wall
            yield from travel(player, Destination.around(self.at, 0, 0, 0), TIMEOUT)
        for _ in range(ROUNDS):  # the rest of the heap takes the slots that are freed
            if not visible_drops(player, self.lost):
                break
            yield from free_slots(player, ROOM, self.lost)
            heap = {loose.at for loose in visible_drops(player, self.lost)}
            with suppress(ActionError):
                yield from pick_up(player, self.lost.keys())
            player.voxel_map.unreachable.difference_update(heap)
        if not (found := ((Counter(player.status.inventory) - before) & Counter(self.lost)).total()):
            raise ActionError("nothing lies there any more")
        return f"got back {found} of {sum(self.lost.values())} items"


class Recovery:
    """Decides whether and when to go back after a death.

    Where the agent lives, it goes at once or never, and a death on the way earns no second trip. On a task it goes only
    for much work. Things that lie beyond the simulation distance keep, so it first gets a kit, and goes in stages.
    """

    def __init__(self, player: Player) -> None:
        self._player = player
        self._death: Death | None = None
        self._rests_until = -1
        self._nearest, self._setbacks = math.inf, 0  # how close the trips have come, and those that came no closer
        self._deaths = 0  # when the last trip began

    @property
    def lost_in(self) -> Dimension | None:
        """The dimension of the things that a task is to go back for."""
        return self._death.dimension if self._death and not self._player.base.is_lived_in else None

    @property
    def is_due(self) -> bool:
        player, death = self._player, self._death
        if not death or player.base.is_lived_in or _is_ticking(player, death):
            return death is not None
        if death.dimension != player.dimension:
            return False
        facts, now = player.facts, player.status
        if not player.dimension_type.has_sky:
            return can_tunnel(facts, now.uses) or not pickaxe_to_make(facts, now.inventory)
        is_packed = self._nearest < math.inf or all(player.count(facts.members(item)) for item in facts.kits[KIT])
        return is_packed and has_pickaxe(player)

    def note_death(self, event: Died) -> None:
        player = self._player
        death = Death(event, monsters_around(player, event.position), player.dimension)
        if player.base.is_lived_in:
            self._death = death if event.lost else self._death
            return
        rows, reserved = player.facts.items, player.supplies.reserved
        of_use = {
            item: n for item, n in event.lost.items() if item in reserved or rows[item].durability or rows[item].food
        }
        if not _are_destroyed(player, event) and worth(player.facts, of_use) >= MUCH_WORK:
            self._death, self._setbacks = replace(death, event=replace(event, lost=of_use)), 0
        else:
            self._note_setback(MOST_SETBACKS // 2)
        self._nearest = math.inf

    def note_trip_ended(self) -> None:
        player, death = self._player, self._death
        self._rests_until = player.status.tick + REST
        if death and self.lost_in == player.dimension and player.status.deaths == self._deaths:
            far = math.dist(death.event.position, player.position)
            self._note_setback(MOST_SETBACKS if far <= THERE else far > self._nearest - THERE)
            self._nearest = min(far, self._nearest)

    def _note_setback(self, weight: int) -> None:
        self._setbacks += weight
        if self._setbacks >= MOST_SETBACKS:
            self._death = None

    def decide(self) -> RecoverAction | None:
        """Return the trip for the last death, or tell the owners why there will be none."""
        player, death = self._player, self._death
        if not (death and self.is_due):
            return None
        event, self._deaths = death.event, player.status.deaths
        is_a_race = player.base.is_lived_in or _is_ticking(player, death)
        if is_a_race:
            self._death, is_repeat = None, event.tick <= self._rests_until
            if reason := "I died going back for them" if is_repeat else why_not_go_back(player, death):
                player.base.notify(f"I leave my things where I died: {reason}.")
                return None
        deadline = event.tick + DESPAWN if is_a_race else None
        return RecoverAction.model_construct(at=event.position, lost=dict(event.lost), deadline=deadline)


def _are_destroyed(player: Player, event: Died) -> bool:
    """Return whether lava or the void has taken the dropped things, also if the fall into it was what killed."""
    sea, is_unseen = player.dimension_type.lava_sea, player.voxel_map[event.position] == UNKNOWN
    is_in_the_sea = is_unseen and sea is not None and event.position[1] <= sea
    return event.cause in DESTROYS_ITEMS or is_in_the_sea or player.voxel_map.has(event.position, LAVA)


def _is_ticking(player: Player, death: Death) -> bool:
    """Return whether the body has just come back to life so near to its things that their time is running out."""
    far = max(abs(a - b) for a, b in zip(death.event.position[::2], player.position[::2], strict=True))
    is_fresh = player.status.tick <= death.event.tick + JUST_NOW
    return is_fresh and death.dimension == player.dimension and far <= 16 * timing.SIMULATED


def why_not_go_back(player: Player, death: Death) -> str | None:
    """Weigh the work that the lost things stand for against the trip and its risks."""
    event, now = death.event, player.status
    if event.cause in DESTROYS_ITEMS:
        return f"the {event.cause} has taken them"
    if death.dimension != player.dimension:
        return f"they are in {player.facts.dimensions[death.dimension].title}"
    across, up = math.dist(now.position[::2], event.position[::2]), abs(now.position[1] - event.position[1])
    way = across * SECONDS_ACROSS + up * SECONDS_UP
    if now.tick + way * TICKS_PER_SECOND > event.tick + DESPAWN:
        return "they would vanish before I got there"
    has_monsters = now.difficulty != "peaceful"
    risks = {
        "at night": NIGHT_RISK
        * (has_monsters and player.dimension_type.has_sky and timing.until_night(now.time_of_day) < way),
        "among monsters": MONSTER_RISK * max(death.monsters, event.cause in player.facts.mobs),
        "under water": WATER_RISK * (event.cause == "drowning"),
    }
    if worth(player.facts, event.lost) >= (2 * way + LEAST_WORTH) * (1 + sum(risks.values())):
        return None
    return " ".join(["they are not worth the trip", *(risk for risk, weight in risks.items() if weight)])


def monsters_around(player: Player, at: Coordinates) -> int:
    mobs = (mob for mob in player.mobs.in_sight if math.dist(mob.at, at) <= GUARDED_WITHIN)
    return sum(player.facts.mobs[mob.name].temper == "hostile" for mob in mobs)


def worth(facts: GameFacts, items: Mapping[str, int]) -> float:
    """Estimate the seconds that getting these items again would take."""
    known: dict[tuple[str, int], float] = {}

    def each(item: str, depth: int) -> float:
        if (item, depth) not in known:
            ways = []
            if source := facts.easiest_source([*facts.dropped_by.get(item, ()), *facts.mobs_for(item)]):
                ways.append(1 + source.search * SEARCH_SECONDS[source.underground] / source.vein)
            for recipe in facts.recipes_for.get(item, ()) if depth else ():
                parts = (part.count * min(each(one, depth - 1) for one in part.options) for part in recipe.ingredients)
                ways.append(sum(parts) / recipe.count + timing.SMELT / TICKS_PER_SECOND * (recipe.station == "furnace"))
            known[item, depth] = min(ways, default=math.inf)
        return known[item, depth]

    total = 0.0
    for item, count in items.items():
        seconds = each(item, DEEPEST_RECIPE)
        total += count * (min(seconds, MOST_WORTH) if seconds < math.inf else UNKNOWN_WORTH)
        total += GEAR_WORTH if facts.items[item].durability else KIND_WORTH
    return total
