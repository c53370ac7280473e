"""Looking for a block, a mob, a biome, a structure or a cave."""

import math
from contextlib import suppress
from typing import Literal

from gitm.game import timing
from gitm.game.dimensions import end
from gitm.game.dimensions.end_portal import FRAME, STRONGHOLD
from gitm.game.rows import OVERWORLD
from gitm.interface.actions.spec import ActionSpec, NameOrCave
from gitm.interface.perception.targets.block_target import BlockTarget
from gitm.interface.perception.targets.cave_target import CAVE, CaveTarget
from gitm.interface.perception.targets.mob_target import MobTarget
from gitm.interface.perception.targets.structure_target import StructureTarget
from gitm.interface.player import ActionError, Player
from gitm.interface.skills.exploring.journeys import go_back
from gitm.interface.skills.exploring.search import BiomeTarget, Search, SearchTarget, search_around
from gitm.interface.skills.stations import collect_stations
from gitm.interface.skills.stronghold.finding import find_portal_room, head_for_stronghold, is_bound_for_a_stronghold
from gitm.interface.wording import NOT_COLLECTED
from gitm.world.scheduler import Routine
from gitm.world.volume import RANGE

CLOSE_BY, WORTH_A_DETOUR = 7, 150  # blocks
DURATION = 260  # seconds, after which the planner gets to think again


class ExploreAction(ActionSpec):
    """Only looks, collects nothing; `mine` collects.

    Search for an item (coal) or its block, a mob, a biome, a `fortress`, a `stronghold` or a `cave`, by `surface`,
    `underground` or `around` here.
    """

    name = "explore"
    object: NameOrCave
    strategy: Literal["surface", "underground", "around"] | None = None

    @property
    def longest(self) -> int:
        return 2 * super().longest if self.object == STRONGHOLD else super().longest

    def run(self, player: Player) -> Routine[str]:
        if self.object == STRONGHOLD or _is_in_a_stronghold(player, self.object):
            found = yield from find_portal_room(player)
            if self.object in (STRONGHOLD, FRAME):
                return found
        if player.status.boss_health is not None and self.object in (end.DRAGON, end.CRYSTAL):
            return f"the boss bar shows that the {self.object} is here, near x=0 and z=0"
        sought = _sought(player, self.object)
        if self.strategy == "around":
            player.look_around()
        message = sought.sighting(already=True) or (yield from self.search(player, sought))
        if isinstance(sought, CaveTarget):
            player.places.note(CAVE, player.position)
        return message + NOT_COLLECTED if isinstance(sought, BlockTarget) else message

    def search(self, player: Player, sought: SearchTarget) -> Routine[str]:
        if self.strategy == "around":
            yield from search_around(player, sought, player.position, CLOSE_BY)
            if sighting := sought.sighting():
                return sighting
            raise ActionError(f"saw no {self.object} close by")
        _require_dimension(player, sought)
        if player.places.furniture.issuperset(sought.kinds):
            yield from go_back(player, sought)
        elif self.object == CAVE:
            with suppress(ActionError):  # another cave will do
                yield from go_back(player, sought)
        is_below = not player.sight.outdoors if self.object == CAVE else sought.source and sought.source.underground
        usual = "underground" if is_below else "surface"
        underground = (self.strategy or usual) == "underground"
        search = Search(player, sought, underground=underground)
        heights: list[int] = []  # at which it searched, where those are the planner's choice
        deadline, failures = player.own_time + DURATION * timing.TICKS_PER_SECOND, 0

        def is_over() -> bool:  # but not at sea, where there is nothing else to do
            return sought.just_seen() or (player.own_time > deadline and player.biome != "ocean")

        while not (sighting := sought.sighting()):
            if failures > 8:
                raise ActionError("every way is barred")
            if player.own_time > deadline and not (player.stronghold.is_at_sea and player.biome == "ocean"):
                wait = timing.until_night(player.status.time_of_day) if sought.source and sought.source.night else 0
                hint = f"; it comes out at night, in {wait:.0f} seconds" if wait else ""
                raise ActionError(f"saw no {self.object} in {DURATION} seconds{_span(heights)}{hint}")
            yield from collect_stations(player)
            started = player.status.tick
            if not underground and _is_met_on_any_way(player, sought) and is_bound_for_a_stronghold(player):
                yield from head_for_stronghold(player, is_over)
                moved = True
            else:
                moved = yield from search.advance()
            failures = 0 if moved and player.status.tick > started else failures + 1
            if underground and not (player.knows_heights() or player.sight.outdoors):
                heights.append(player.position[1])
        return sighting


def search_further_off(player: Player, sought: SearchTarget) -> Routine[bool]:
    """Search for what an action cannot find near protected land, where what is in plain sight may not be taken.

    Return False, with nothing done, away from such land and for what nature does not offer by day.
    """
    if not (player.land.is_near(player.position, RANGE) and sought.source) or sought.source.night:
        return False
    yield from ExploreAction.model_construct(object=sought.name, strategy=None).search(player, sought)
    return True


def _is_met_on_any_way(player: Player, sought: SearchTarget) -> bool:
    """Return whether it is a mob of most land, and none is remembered close by."""
    source, place = sought.source, player.places.nearest(sought.kinds, player.position)
    if not (isinstance(sought, MobTarget) and source) or source.biomes or player.facts.is_far(source):
        return False
    return source.night or not place or math.dist(place, player.position) > WORTH_A_DETOUR


def _require_dimension(player: Player, sought: SearchTarget) -> None:
    """Raise ActionError for what is found only in another dimension."""
    home = sought.source.dimension if sought.source else OVERWORLD if sought.name == CAVE else player.dimension
    if home != player.dimension:
        there, where = player.facts.dimensions[home].title, sought.source and sought.source.where
        hint = where if where and there in where else f"in {there}" + f", {where}" * bool(where)
        raise ActionError(f"there is no {sought.name} in {player.dimension_type.title}; it is found {hint}")


def _is_in_a_stronghold(player: Player, name: str) -> bool:
    return any(source.structure == STRONGHOLD for source in player.facts.sources_of(name))


def _span(heights: list[int]) -> str:
    if not heights:
        return ""
    low, high = min(heights), max(heights)
    return f", at y={low}" if low == high else f", between y={low} and y={high}"


def _sought(player: Player, name: str) -> SearchTarget:
    """Return what to look for. Blocks win over mobs, unless the mobs always drop the item and are easier to find."""
    facts = player.facts
    if name == CAVE:
        return CaveTarget(player)
    if name in facts.biomes:
        return BiomeTarget(player, name)
    if name in facts.floors:
        return StructureTarget(player, name)
    mobs, blocks = facts.mobs_for(name), [block for block in facts.blocks_for(name) if block in facts.source_of]
    of_blocks, of_mobs = (facts.easiest_source(kinds, player.dimension) for kinds in (blocks, mobs))
    if of_mobs and (not of_blocks or of_blocks.dimension != of_mobs.dimension == player.dimension):
        return MobTarget(player, name)
    block_target = BlockTarget(player, name)
    usual = any(drop.item == name and drop.chance == 1 for mob in mobs for drop in facts.mobs[mob].drops)
    easier = usual and facts.easiest_source([*blocks, *mobs], player.dimension) is of_mobs
    hunts = easier and player.status.difficulty != "peaceful" and not block_target.nearest()
    return MobTarget(player, name) if hunts else block_target
