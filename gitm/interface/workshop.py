"""What the agent has set up in the world for its own use."""

import math
from collections import Counter
from collections.abc import Callable

from gitm.game.dimensions.portals import Frame
from gitm.game.palette import Position
from gitm.records.building import BuildingSite
from gitm.world.scheduler import Routine
from gitm.world.volume import RANGE

StageBuilder = Callable[[int], Routine[Counter[str]]]  # builds one stage, and returns the blocks placed


class Workshop:
    """Holds the stations that the agent placed and will take along, the cells it has sown, and its table's offers."""

    def __init__(self) -> None:
        self.may_mine = True  # unasked, as while a furnace burns
        self.allows_extras = True  # that nobody asked for: more furnaces and fuel, a second table, torches
        self.stations: list[Position] = []
        self.sown: list[Position] = []
        self.offers: dict[str, int] = {}  # the level that each enchantment takes
        self.build_stage: StageBuilder | None = None  # for a blueprint that its team builds in stages
        self.building_sites: dict[str, BuildingSite] = {}  # of unfinished buildings, by blueprint
        self.built: dict[str, Position] = {}  # the entrance of the last building that it finished, by blueprint
        self.portal_frame: Frame | None = None  # of a Nether portal that it has begun

    def forbid_mining(self) -> None:
        self.may_mine = False

    def forbid_extras(self) -> None:
        """Mine, make and place nothing merely to save time, as that could break a task's constraint."""
        self.may_mine = self.allows_extras = False

    def note_building(self, name: str, site: BuildingSite | None) -> None:
        """Remember how far a building has come; None for one that is finished or given up."""
        if site:
            self.building_sites[name] = site
        else:
            self.building_sites.pop(name, None)

    def note_built(self, name: str, entrance: Position) -> None:
        self.note_building(name, None)
        self.built[name] = entrance

    def note_portal(self, frame: Frame | None) -> None:
        self.portal_frame = frame

    def assign_building(self, build_stage: StageBuilder) -> None:
        self.build_stage = build_stage

    def note_sown(self, at: Position) -> None:
        if at not in self.sown:
            self.sown.append(at)

    def forget_far_crops(self, feet: Position) -> None:
        self.sown = [at for at in self.sown if math.dist(at, feet) < RANGE]

    def note_offers(self, offers: dict[str, int]) -> None:
        self.offers = offers

    def leave_behind(self) -> None:
        """Forget the stations, crops and unfinished portal of a dimension that the agent has left."""
        self.stations.clear()
        self.sown, self.portal_frame = [], None

    def add_station(self, at: Position) -> None:
        self.stations.append(at)

    def remove_stations(self, *places: Position) -> None:
        for at in places:
            self.stations.remove(at)
