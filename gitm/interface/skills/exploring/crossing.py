"""Long journeys over chasms: through the Nether's caverns and rock, across its lava seas, and over the void."""

import math
from collections.abc import Callable

from gitm.game import digging
from gitm.game.palette import SOLID, UNKNOWN, Position, shifted
from gitm.interface.navigation.headings import WAYS, ahead, walled
from gitm.interface.navigation.route_planner import CHASM_HASTES, Route, RoutePlanner
from gitm.interface.navigation.routes import FAR, Destination
from gitm.interface.navigation.travel import BARRED_FOR, dig_costs, travel
from gitm.interface.perception.open_space import presume_open
from gitm.interface.player import ActionError, Player
from gitm.interface.skills.exploring.quarrying import rock_nearby, stock_up
from gitm.interface.skills.fighting.tempers import temper_of
from gitm.interface.skills.tool_choice import can_tunnel, pickaxe_to_make
from gitm.world.body import Creature
from gitm.world.primitives import Wait
from gitm.world.scheduler import Routine
from gitm.world.volume import RANGE

Gain = Callable[[Position], float]  # what it is worth to get to a place, in blocks

NEAR = 20  # blocks, within which a wall bars a way, and a place takes no bridge
CLOSE = 32  # blocks across, within which one route will do
AHEAD, LEEWAY = 34, 8  # blocks to the box that a leg aims at, and around its middle
SHORTEST, LEG = 10, 14  # blocks: of a leg, and after which it aims anew
STOP_COST = 80  # ticks that count against each leg, as a short one often ends at a wall
SHUNNED, PAST_A_MONSTER = 14, 20  # blocks around one that is in sight, and ticks for each step there
UNDER_FIRE, UNDER_THE_SEA = 150, 20  # ticks for each step: on a bridge in sight of a shooter, and beneath the lava
PATIENCE = 1.5  # how many times its estimate a leg may take
STALE = 0.4  # the novelty of a way, against the best, below which it is not looked at
TIMEOUT = 1500
TURNS = (0, 0.6, -0.6, 1.15, -1.15)  # radians from the straight line, of the ways that are compared
BEST_PACE = 8  # ticks for each block, which no way is expected to beat
LEAST_GAIN = 4  # blocks
OVER_THE_SEA = 8  # blocks, below which a search sees little of the floors and the fortresses
HIGHEST = 72  # the height up to which it travels under a roof; a search higher up finds no more, and is hurt more
FEW_BLOCKS, ENOUGH_BLOCKS, FOR_A_SEA = 32, 64, 160  # scaffolds
FEW_USES, SPARING = 300, 2  # of the pickaxes, below which a dig counts for so many times its time
OVERLAP = 0.7  # the share of its time that a dig counts for otherwise, as the pause after it passes during the step
PAUSE = 60  # ticks
ROUGH_PACE = 11  # ticks for each block of a journey over new ground, beside those of one dig
NO_SHORT_CUTS = 100  # the same, after one has failed
MOST_MISSED, RETREAT = 2, 4  # waypoints: in a row that it may not get to, and that it goes back from a dead end
FOR_ROCK = 16  # waypoints that it goes back at most
MOST_SETBACKS = 8  # legs in a row that get no nearer than it has been


def across(player: Player, at: Position) -> float:
    return math.dist(at[::2], player.position[::2])


def cross_to(player: Player, at: Position, until: Callable[[], bool]) -> Routine[bool]:
    """Cross to within one route of a place, with the blocks for the rest of the way. False if no way on is found."""
    if across(player, at) > 2 * CLOSE:
        rough = ROUGH_PACE + dig_costs(player)[UNKNOWN]
        yield from _follow(player, player.places.footpaths.way(player.position, at, rough), until)
    if not (yield from _go_legs_to(player, at, until)):
        yield from _leave_a_dead_end(player, at, until)
        if not (yield from _go_legs_to(player, at, until)):
            return False
    if player.scaffold_count() < FEW_BLOCKS // 4 and math.dist(at, player.position) > NEAR:
        yield from stock_up(player, FEW_BLOCKS, until)
    yield from stock_for(player, at, until)
    return True


def _leave_a_dead_end(player: Player, at: Position, until: Callable[[], bool]) -> Routine[None]:
    """Go toward a place by its own paths. Shut in beneath the lava sea, it digs even gravel that holds lava back."""
    start, sea = player.position, player.dimension_type.lava_sea
    way = player.places.footpaths.way(start, at, NO_SHORT_CUTS)
    yield from _follow(player, way, until)
    if sea is not None and start[1] < sea and across(player, start) < LEAST_GAIN:
        player.obstacles.expire(player.status.tick + BARRED_FOR, player.position)
        with player.stance.suspending("leave gravel"):
            yield from _follow(player, way, lambda: until() or across(player, start) >= LEG)
        yield from _follow(player, player.places.footpaths.way(player.position, at, NO_SHORT_CUTS), until)


def _go_legs_to(player: Player, at: Position, until: Callable[[], bool]) -> Routine[bool]:
    setbacks, nearest = 0, across(player, at)
    while across(player, at) > CLOSE and not until():
        yield from cross_toward(player, at, until)
        setbacks = 0 if across(player, at) < nearest - 1 else setbacks + 1
        nearest = min(nearest, across(player, at))
        if setbacks > MOST_SETBACKS:
            return False
    return True


def _follow(player: Player, waypoints: list[Position], until: Callable[[], bool]) -> Routine[None]:
    """Go from one waypoint to the next, until several in a row are out of reach."""
    missed, had_pickaxe = 0, can_tunnel(player.facts, player.status.uses)
    for at in waypoints:
        if until() or missed > MOST_MISSED or not (yield from _go_legs_to(player, at, until)):
            return
        if player.scaffold_count() < FEW_BLOCKS // 2:
            yield from stock_up(player, FEW_BLOCKS, until)
        missed = 0 if (yield from travel(player, Destination.around(at, 3, 1, 1), TIMEOUT // 2, until)) else missed + 1
        if had_pickaxe and not until():
            stop_for_a_pickaxe(player)


def stock_for(player: Player, at: Position, until: Callable[[], bool]) -> Routine[None]:
    """Dig the blocks for a pillar and a short bridge, if a place is high overhead."""
    if (rise := at[1] - player.position[1]) > LEEWAY:
        yield from stock_up(player, rise + round(across(player, at) / 2) + LEEWAY, until)


def cross_toward(player: Player, at: Position, until: Callable[[], bool], *, any_height: bool = False) -> Routine[bool]:
    """Go one leg toward a place. Return whether it got nearer, or `until` came true."""
    (x, _, z), far = player.position, across(player, at)
    bearings = [math.atan2(at[2] - z, at[0] - x) + turn for turn in TURNS]

    def gain(end: Position) -> float:
        return far - math.dist(at[::2], end[::2])

    return (yield from _go_a_leg(player, bearings, gain, _heights(player, None if any_height else at), until))


def cross_new_ground(player: Player, until: Callable[[], bool]) -> Routine[bool]:
    """Go one leg of a search, to where it has not been. Return whether it got anywhere, or `until` came true."""
    (x, y, z), track = player.position, player.places.track
    for heading in range(len(WAYS)):
        if walled(player, heading, NEAR):
            track.rule_out(ahead(player, heading, RANGE))
    track.note(player.position, player.biome or "", apart=LEAST_GAIN)
    worths, nearby = track.novelty(player.position), [(x, z), *track.points_near(player.position, 2 * AHEAD)]
    ways = sorted(range(0, len(worths), len(worths) // len(WAYS)), key=lambda way: -worths[way])

    def gain(end: Position) -> float:
        way = round(math.atan2(end[2] - z, end[0] - x) / math.tau * len(worths)) % len(worths)
        return min(math.dist(passed, end[::2]) for passed in nearby) * worths[way]

    bearings = [math.tau * way / len(worths) for way in ways if worths[way] >= STALE]
    low, high = _heights(player, None)
    if (yield from _go_a_leg(player, bearings, gain, (low + OVER_THE_SEA, high), until)):
        return True
    track.rule_out((x + round(RANGE * math.cos(bearings[0])), y, z + round(RANGE * math.sin(bearings[0]))))
    if player.position == (x, y, z):  # a dead end
        yield from _follow(player, player.places.footpaths.way_back(RETREAT), until)
    return False


def _go_a_leg(
    player: Player, bearings: list[float], gain: Gain, heights: tuple[int, int], until: Callable[[], bool]
) -> Routine[bool]:
    """Take the way, of those along the bearings, that gains most for its time. Getting to those heights is a gain."""
    had_pickaxe = can_tunnel(player.facts, player.status.uses)
    if player.scaffold_count() < (enough := FEW_BLOCKS // 2 if _is_short_of_pickaxes(player) else ENOUGH_BLOCKS) / 2:
        yield from stock_up(player, enough, until)
    if rock_nearby(player):
        player.places.note_quarry(player.position)
    start, began, (low, high) = player.position, player.status.tick, heights

    def astray(at: Position) -> int:
        return max(0, low - at[1], at[1] - high)

    def gained(end: Position) -> float:
        return gain(end) - gain(start) + astray(start) - astray(end)

    def is_over() -> bool:
        return until() or (math.dist(start, player.position) >= LEG and gained(player.position) > LEAST_GAIN)

    if leg := [] if until() else _best_leg(player, bearings, gained, heights):
        end, cost = leg[-1]
        yield from travel(player, Destination.around(end, 1, 2, 2), round(PATIENCE * cost) + STOP_COST, is_over)
    if had_pickaxe and not until():
        stop_for_a_pickaxe(player)
    if until() or gained(player.position) > 1:
        return True
    if math.dist(start, player.position) < LEAST_GAIN:  # as when each step that way starts a flight
        player.obstacles.avoid((at for at, _ in leg[:SHORTEST]), player.status.tick + 5 * PAUSE)
    yield from go_back_for_blocks(player, until)
    if player.status.tick == began:  # what it avoids is avoided only for a while
        yield from player.do(Wait(PAUSE))
    return False


def go_back_for_blocks(player: Player, until: Callable[[], bool]) -> Routine[None]:
    """If few are left, as at the end of a bridge, dig many where it last passed rock, or else further back."""
    if player.scaffold_count() >= FEW_BLOCKS:
        return
    if not player.scaffold_count():
        player.supplies.note_stranded(True)
    waypoints = player.places.footpaths.way_back(FOR_ROCK) if can_tunnel(player.facts, player.status.uses) else []
    for at in filter(None, [player.places.last_quarry, *waypoints]):
        yield from travel(player, Destination.around(at, 1, 1, 1), 2 * TIMEOUT, until)
        yield from stock_up(player, FOR_A_SEA, until)
        if until() or (player.scaffold_count() >= FEW_BLOCKS and not player.supplies.is_stranded):
            return


def stop_for_a_pickaxe(player: Player) -> None:
    """End the action if the last pickaxe has worn out and the planner can make another."""
    if not can_tunnel(player.facts, player.status.uses) and pickaxe_to_make(player.facts, player.status.inventory):
        raise ActionError("the pickaxe wore out; what is held will make another")


def _is_short_of_pickaxes(player: Player) -> bool:
    return digging.tunnelling_uses(player.facts, player.status.uses) < FEW_USES and not pickaxe_to_make(
        player.facts, player.status.inventory
    )


def _heights(player: Player, goal: Position | None) -> tuple[int, int]:
    """Return the lowest and the highest y to travel at: over the sea, under the rock, and by degrees at the goal's."""
    kind = player.dimension_type
    low, high = (kind.floor if kind.lava_sea is None else kind.lava_sea) + 1, HIGHEST if kind.roof else FAR
    if not goal:
        return low, high
    slack = round(across(player, goal) / 3)
    return max(min(low, goal[1]), goal[1] - slack), min(max(high, goal[1]), goal[1] + slack)


def _best_leg(player: Player, bearings: list[float], gain: Gain, heights: tuple[int, int]) -> Route:
    """Return the first part of a route that costs least for what it gains, with the cost up to each step."""
    (x, y, z), best, least = player.position, Route(), math.inf
    costs = dig_costs(player) * (SPARING if _is_short_of_pickaxes(player) else OVERLAP)
    low, high = min(heights[0], y + LEEWAY), max(heights[1], y - LEEWAY)
    shore = min(heights[0], y, _heights(player, None)[0])
    monsters = [mob for mob in player.mobs.in_sight if temper_of(player, mob) == "hostile"]
    presume_open(player.voxel_map.cells, player.palette.flags, player.position, player.palette.ids["air"])
    for haste in CHASM_HASTES:
        for bearing in bearings:
            ax, az = x + round(AHEAD * math.cos(bearing)), z + round(AHEAD * math.sin(bearing))
            if (most := gain((ax, min(max(y, low), high), az))) * least <= BEST_PACE * AHEAD:
                continue
            aim = Destination((ax - LEEWAY, low, az - LEEWAY), (ax + LEEWAY, high, az + LEEWAY))
            route = RoutePlanner(player, aim, min(3 * TIMEOUT, least * most)).estimate(costs, haste)
            risk = float(STOP_COST)
            for length, (end, cost) in enumerate(route, 1):
                risk += _risk(player, end, monsters) + UNDER_THE_SEA * (end[1] < shore)
                worth = gain(end) if math.dist(end, (x, y, z)) >= SHORTEST else 0
                if worth >= LEAST_GAIN and (cost + risk) / worth < least:
                    best, least = route[:length], (cost + risk) / worth
        if least <= 2 * haste:
            break
    return best


def _risk(player: Player, step: Position, monsters: list[Creature]) -> float:
    """Return what a step counts for because of the monsters in sight: near one, or on a bridge under fire."""
    is_a_bridge = not player.voxel_map.has(shifted(step, 0, -1, 0), SOLID)
    shooters = sum(player.facts.mobs[mob.name].behaviour == "shoot" for mob in monsters) if is_a_bridge else 0
    return PAST_A_MONSTER * sum(math.dist(mob.at, step) < SHUNNED for mob in monsters) + UNDER_FIRE * shooters
