"""What only a team needs: meeting, handing over, and picking up what was handed over."""

import math
from collections.abc import Callable
from typing import Annotated

from pydantic import Field

from gitm.game.palette import LIQUID, SIDES, SOLID, Position, shifted
from gitm.interface.actions.spec import ActionSpec, Count, Height, Name, held_item
from gitm.interface.actions.vertical import SHALLOW
from gitm.interface.navigation.headings import stride
from gitm.interface.navigation.routes import Destination
from gitm.interface.navigation.shafts import change_height
from gitm.interface.navigation.travel import clear, is_at, never, travel
from gitm.interface.player import ActionError, Player
from gitm.interface.skills.items import pick_up
from gitm.interface.skills.stations import collect_stations
from gitm.world.commands import BORDER
from gitm.world.primitives import TOSS_DISTANCE, Toss
from gitm.world.scheduler import Routine

LEG, MAX_DETOURS, MAX_APPROACHES = 1200, 4, 6  # ticks, and tries
DEEPEST_DROP = 3
NEARLY_ABOVE = 16  # blocks across

Across = Annotated[int, Field(ge=-BORDER, le=BORDER)]
Coordinates = tuple[Across, Height, Across]


class GoToAction(ActionSpec):
    """Walk or dig to the place `at`, which is [x, y, z]."""

    name = "go_to"
    at: Coordinates

    def run(self, player: Player) -> Routine[str]:
        yield from _go_to(player, self.at, never)
        return f"at {', '.join(map(str, player.position))}"


class GiveAction(ActionSpec):
    """Go to the teammate `to`, who is in sight or else `at` [x, y, z], and throw it `count` of the object."""

    name = "give"
    needs_team = True
    to: Annotated[str, Field(max_length=40)]
    object: Name
    count: Count = 1
    at: Coordinates | None = None

    def run(self, player: Player) -> Routine[str]:
        mate = next((name for name in player.chat.mates if name.lower() == self.to.strip().lower()), None)
        if mate is None:
            raise ActionError(f"no teammate is called {self.to!r}; there is {', '.join(player.chat.mates) or 'none'}")
        held_item(player, self.object)
        items = player.facts.members(self.object)
        if player.count(items) < self.count:
            raise ActionError(f"only {player.count(items)} {self.object} are held")
        if self.at:
            yield from _go_to(player, self.at, lambda: _is_close(player, mate))
            exactly = Destination.around(self.at, 0, below=0, above=0)
            yield from travel(player, exactly, LEG // 2, lambda: bool(player.sight.player(player.position, mate)))
        way, left = (yield from _line_up(player, mate)), self.count
        for item in items:
            if count := min(left, player.count([item])):
                if not (outcome := (yield from player.do_retrying(Toss(item, count, way)))):
                    raise ActionError(outcome.reason)
                left -= count
        return f"threw {self.count - left} {self.object} to {mate}"


class PickUpAction(ActionSpec):
    """Pick up such items as lie in sight."""

    name = "pick_up"
    needs_team = True
    object: Name

    def run(self, player: Player) -> Routine[str]:
        items = player.facts.members(self.object)
        before = player.obtained(items)
        yield from pick_up(player, items)
        if (got := player.obtained(items) - before) <= 0:
            raise ActionError(f"no {self.object} that can be had lies in sight")
        return f"picked up {got} {self.object}"


def _go_to(player: Player, at: Position, until: Callable[[], bool]) -> Routine[None]:
    aim, detours = Destination.around(at, 2, below=1, above=1), 0
    if not (is_at(player, aim) or until()):
        yield from collect_stations(player, at)
    while (far := math.dist(at, player.position)) and not (yield from travel(player, aim, LEG, until)):
        if math.dist(at, player.position) > far - 2:
            if is_at(player, Destination.around(at, 2, below=2, above=2)):  # as when it swims beneath the place
                return
            if (detours := detours + 1) > MAX_DETOURS:
                raise ActionError(f"found no way on, {far:.0f} blocks short")
            if not (yield from _change_level(player, at, until)):
                yield from stride(player, until)


def _change_level(player: Player, at: Position, until: Callable[[], bool]) -> Routine[bool]:
    """Dig down or pillar up toward a place nearly below or above, to which no route is found. True if it did."""
    (x, y, z), start = at, player.position[1]
    if math.dist((x, z), player.position[::2]) > NEARLY_ABOVE or abs(y - start) <= 1:
        return False
    if y < start:
        return (yield from change_height(player, y, until, needs_pickaxe=start - y > SHALLOW))
    while player.position[1] < y - 1 and not until():
        rung = Destination.around((x, player.position[1] + 1, z), 2, below=0, above=y - player.position[1])
        if not (yield from travel(player, rung, LEG, until)):
            return False
    return True


def _is_close(player: Player, mate: str) -> bool:
    at = player.sight.player(player.position, mate)
    return at is not None and math.dist(at, player.position) <= TOSS_DISTANCE + 1


def _line_up(player: Player, mate: str) -> Routine[Position]:
    """Get near a teammate, and return a direction in which a throw lands by it and out of the thrower's reach."""
    last_seen = None
    for _ in range(MAX_APPROACHES):
        if (at := player.sight.player(player.position, mate) or last_seen) is None:
            raise ActionError(f"{mate} is not in sight; ask where it is")
        last_seen, beside = at, Destination.around(at, 1, below=1, above=1)
        landings = {way: spot for way in SIDES if (spot := _landing(player, way))}
        if landings:
            way = min(landings, key=lambda way: math.dist(landings[way], at))
            if math.dist(landings[way], at) < 2 or is_at(player, beside):
                return way
        if is_at(player, beside):
            yield from _make_niche(player)
        else:
            yield from travel(player, beside, LEG // 2, lambda: _lands_by(player, at))
    raise ActionError(f"found no place from which to throw to {mate}")


def _lands_by(player: Player, at: Position) -> bool:
    return any((spot := _landing(player, way)) and math.dist(spot, at) < 1.5 for way in SIDES)


def _landing(player: Player, way: Position) -> Position | None:
    """Return where a throw lands; None if the thrower would pick it up, or it would fall far or into another liquid."""
    voxel_map, at, flown = player.voxel_map, shifted(player.position, 0, 1, 0), 0
    while flown < TOSS_DISTANCE and not voxel_map.has(ahead := shifted(at, *way), SOLID):
        at, flown = ahead, flown + 1
    for _ in range(DEEPEST_DROP):
        if voxel_map.has(at, LIQUID):
            return at if flown > 1 and voxel_map.block(at) is voxel_map.block(player.position) else None
        if voxel_map.has(below := shifted(at, 0, -1, 0), SOLID):
            return at if flown > 1 else None
        at = below
    return None


def _make_niche(player: Player) -> Routine[None]:
    head = shifted(player.position, 0, 1, 0)
    for dx, _, dz in SIDES:
        cells = [shifted(head, dx * far, 0, dz * far) for far in (1, 2)]
        is_shut = any(player.voxel_map.has(at, SOLID) for at in cells)
        if is_shut and (yield from clear(player, cells[0])) and (yield from clear(player, cells[1])):
            return
