"""What the agent knows of one dimension."""

from gitm.game.facts import GameFacts
from gitm.game.palette import Palette
from gitm.game.rows import DimensionType
from gitm.interface.home_base import HomeBase
from gitm.interface.navigation.compass import Compass
from gitm.interface.navigation.obstacles import Obstacles
from gitm.interface.navigation.toggled_doors import ToggledDoors
from gitm.interface.perception.places import Places
from gitm.interface.perception.sight import Sight
from gitm.interface.perception.trackers.mob_tracker import MobTracker
from gitm.interface.perception.trackers.people_tracker import PeopleTracker
from gitm.interface.perception.visited.trail import Trail
from gitm.interface.perception.voxel_map import VoxelMap
from gitm.interface.protection.animals import AnimalProtection
from gitm.interface.protection.block_protection import BlockProtection
from gitm.interface.protection.groundwork import Groundwork
from gitm.interface.protection.land import ProtectedLand
from gitm.world.body import Body


class Surroundings:
    """Holds the parts of a Player that remember positions. It has one for each dimension that it has been in."""

    def __init__(
        self, body: Body, facts: GameFacts, palette: Palette, base: HomeBase, kind: DimensionType, *, guest: bool
    ) -> None:
        self.voxel_map = VoxelMap(palette)
        self.sight = Sight(body, self.voxel_map, facts.mobs, kind)
        self.people = PeopleTracker(body, self.sight)
        self.land = ProtectedLand(base, self.people.last_known)
        self.protection = BlockProtection(self.voxel_map, self.land, guest=guest)
        self.animals = AnimalProtection(self.voxel_map, self.protection, base, facts.mobs)
        self.groundwork = Groundwork(self.voxel_map)
        self.places = Places(facts, palette)
        self.mobs = MobTracker()
        self.compass = Compass()
        self.obstacles = Obstacles()
        self.doors = ToggledDoors()
        self.trail = Trail()
