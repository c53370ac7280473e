"""Tables, furnaces, chests and beds: using one that stands near, setting one up, and taking it along again."""

import math
from collections.abc import Collection

from gitm.game.palette import Position
from gitm.interface.navigation.routes import Destination
from gitm.interface.navigation.travel import can_touch, dig, travel
from gitm.interface.player import ActionError, Player
from gitm.interface.skills.items import pick_up, place_nearby
from gitm.interface.supplies import spare
from gitm.interface.wording import station_lacking
from gitm.world.mechanics.legality import FURNACES
from gitm.world.primitives import Outcome, Primitive
from gitm.world.scheduler import INTERRUPTED, Routine
from gitm.world.volume import RANGE

TABLE = "crafting_table"
NEAR = 14
PLENTY_OF_LOGS = 3
TIMEOUT, WAY_HOME = 300, 2400


def nearby_stations(player: Player) -> dict[str, Position]:
    """Return the nearest seen station of each kind: its own also from further off, its house's from anywhere."""
    voxel_map, placed, kinds = player.voxel_map, player.workshop.stations, player.palette.mask(player.facts.stations)
    seen = {at: voxel_map.block(at).name for at in reversed(voxel_map.find(kinds, player.position, NEAR))}
    own = {voxel_map.block(at).name: at for at in placed if math.dist(at, player.position) <= 2 * NEAR}
    own = {name: at for name, at in own.items() if name in player.facts.stations and at not in voxel_map.unreachable}
    # Another's table is shared by using it, but another's furnace may hold their things.
    others = {at for at in seen if (at not in placed if player.chat.mates else player.protection.belongs_to_others(at))}
    usable = {name: at for at, name in seen.items() if name not in FURNACES or at not in others}
    return own | usable | {name: at for name, at in player.places.house.items() if name in player.facts.stations}


def has_station(player: Player, names: Collection[str]) -> bool:
    """Return whether one of these stations is held or near."""
    return bool(player.count(names)) or not nearby_stations(player).keys().isdisjoint(names)


def use_station(player: Player, name: str) -> Routine[Position]:
    """Get within reach of such a station, and say where it is."""
    if name in player.places.house:
        return (yield from go_to_house_block(player, name))
    at = nearby_stations(player).get(name)
    is_handy = at and (can_touch(player, at) or at in player.workshop.stations or player.base.protects(at))
    if at and (is_handy or not player.count([name])):
        if (yield from _go_to(player, at, name)):
            return at
        player.voxel_map.unreachable.add(at)
    if not player.count([name]):
        raise ActionError(f"the {name} is gone or out of reach" if at else station_lacking(name))
    at = yield from place_nearby(player, name)
    player.voxel_map.unreachable.discard(at)
    player.workshop.add_station(at)
    return at


def go_to_house_block(player: Player, name: str) -> Routine[Position]:
    """Get within reach of one of the house's blocks, and say where it is."""
    at = player.places.house[name]
    if not (yield from travel(player, Destination.touching(at), WAY_HOME)):
        raise ActionError(f"found no way to the {name} in the house")
    return at


def usable_blocks(player: Player, names: Collection[str]) -> list[Position]:
    """Return the house's blocks of these kinds, or else those seen nearby that the agent may use."""
    if shared := [at for name, at in player.places.house.items() if name in names]:
        return shared
    kinds = player.palette.mask(name for name in names if name in player.facts.blocks)
    return [at for at in player.voxel_map.find(kinds, player.position, RANGE) if player.may_use(at)]


def find_or_place(player: Player, names: Collection[str], called: str) -> Routine[Position]:
    """Return a chest or a bed nearby, or place a held one, which is then left standing."""
    near, held = usable_blocks(player, names), [name for name in names if player.count([name])]
    if near and (not held or math.dist(near[0], player.position) <= NEAR):
        return near[0]
    if not held:
        raise ActionError(f"it takes a {called}, and none is held or near")
    return (yield from place_nearby(player, held[0]))


def work_at(player: Player, at: Position, primitive: Primitive) -> Routine[Outcome]:
    """Run a primitive on a block, walking back to it if a reflex has drawn the body away."""
    outcome = INTERRUPTED
    while outcome == INTERRUPTED:
        if not can_touch(player, at):
            yield from travel(player, Destination.touching(at), 4 * TIMEOUT)
        outcome = yield from player.do(primitive)
    return outcome


def collect_stations(player: Player, bound_for: Position | None = None) -> Routine[None]:
    """Take along the agent's own stations, unless it is going no further than they are useful."""
    for at in [at for at in player.workshop.stations if bound_for is None or math.dist(at, bound_for) > NEAR - 5]:
        if can_abandon(player) and _is_cheaper_to_replace(player, at):
            player.workshop.remove_stations(at)
        else:
            yield from take_along(player, at)


def _is_cheaper_to_replace(player: Player, at: Position) -> bool:
    """Return whether a station is a furnace like one that is held, or a table up a hole while logs are plentiful."""
    name, reserved = player.voxel_map.block(at).name, player.supplies.reserved
    if name in FURNACES:
        return player.count([name]) >= max(1, reserved.get(name, 0))
    logs = sum(spare(player.status.inventory, reserved, player.facts.groups["log"]).values())
    return name == TABLE and at[1] > player.position[1] + 2 and logs >= PLENTY_OF_LOGS


def table_to_replace(player: Player) -> Position | None:
    """Return the agent's table, if making another is quicker than climbing back to it."""
    at = nearby_stations(player).get(TABLE)
    if not at or at not in player.workshop.stations or player.count([TABLE]) or can_touch(player, at):
        return None
    return at if player.workshop.allows_extras and can_abandon(player) and _is_cheaper_to_replace(player, at) else None


def can_abandon(player: Player) -> bool:
    """Return whether stations may be left standing: in a mine, and not by a guest."""
    return not (player.sight.outdoors or player.protection.is_tidy or player.base.is_lived_in)


def take_along(player: Player, at: Position) -> Routine[None]:
    """Dig up one of the agent's own stations, if it is near and a held tool will do."""
    player.workshop.remove_stations(at)
    block = player.voxel_map.block(at)
    if math.dist(at, player.position) > 2 * NEAR or block.name not in player.facts.stations:
        return
    tool = player.harvest_tool(block)
    if (tool or not block.harvest) and (yield from _go_to(player, at, block.name)):
        yield from player.hold(tool)
        yield from dig(player, at)
        yield from pick_up(player, [block.name])


def _go_to(player: Player, at: Position, name: str) -> Routine[bool]:
    def gone() -> bool:
        return player.voxel_map.block(at).name != name

    return (yield from travel(player, Destination.touching(at), TIMEOUT, gone)) and not gone()
