"""A player in the embedded world."""

from collections.abc import Callable, Mapping
from contextlib import suppress

from pydantic.alias_generators import to_snake

from gitm.game.palette import Position, shifted
from gitm.game.rows import Dimension
from gitm.world.body import Creature, EyeFlight, LooseItem, Person, Status
from gitm.world.embedded.entities.gaze import gaze_for
from gitm.world.embedded.entities.player import PlayerEntity
from gitm.world.embedded.entities.populated_level import PopulatedLevel
from gitm.world.embedded.rules.base import PrimitiveRun
from gitm.world.embedded.rules.boats import BoatRules
from gitm.world.embedded.rules.ender_eyes import EnderEyeRules
from gitm.world.embedded.rules.stations import StationRules
from gitm.world.embedded.rules.survival import SurvivalRules
from gitm.world.mechanics.legality import RefusedError
from gitm.world.primitives import DONE, Outcome, Primitive, Say
from gitm.world.statistics import Statistics

NEARBY = 16


class PrimitiveRules(BoatRules, EnderEyeRules, StationRules, SurvivalRules):
    """Has a method for each primitive, named after it in snake case."""


class EmbeddedBody(PlayerEntity):
    """The Body protocol in the embedded world: it reports what a player senses, and runs one primitive at a time."""

    def __init__(
        self,
        levels: Callable[[Dimension], PopulatedLevel],
        dimension: Dimension,
        spawn: Position,
        inventory: Mapping[str, int],
        username: str,
        boost: float,
    ) -> None:
        super().__init__(levels, dimension, spawn, inventory, username, boost)
        self._primitives = rules = PrimitiveRules(self)
        self._rules = {kind: getattr(rules, to_snake(kind.__name__)) for kind in Primitive.__subclasses__()}
        self.statistics = Statistics(self, self.world.facts, self.world.palette)
        self._running: PrimitiveRun | None = None
        self._started = 0  # primitives so far; an event names its own by number, since a generator cannot be cloned
        self._outcome: Outcome | None = DONE

    @property
    def world_id(self) -> str:
        return f"{self.levels(self.spawn_dimension).terrain.name}, seed {self.world.seed}"

    def status(self) -> Status:
        held = self.inventory
        return Status(  # keywords would double the cost
            self.world.tick,
            self.position,
            self.vitals.health,
            self.vitals.air,
            self._deaths,
            held.counts,
            held.uses,
            held.free_slots,
            held.hand.item if held.hand else None,
            self.vitals.food,
            self.world.time_of_day,
            self.world.difficulty,
            self.experience,
            tuple(slot.item for slot in held.worn) if held.worn else (),
            held.enchanted,
            self.offers,
            self.chest,
            self.statistics.counts,
            self._killed_by,
            self.boat,
            None,
            self.level.dimension,
            self.vitals.is_ailing,
            self.level.boss_health(),
            self.blocked_at,
            self._died_at,
        )

    def biome(self) -> str:
        return self.level.terrain.biome(self.position)

    def properties(self, at: Position) -> Mapping[str, str]:
        return self.level.fluids.properties(at) or self.level.properties(at)

    def loose_items(self) -> list[LooseItem]:
        return [LooseItem(pile.slot.item, pile.at) for pile in self.level.item_entities.around(self.position, NEARBY)]

    def creatures(self) -> list[Creature]:
        return [mob.view for mob in self.level.mobs.present.values()]

    def thrown_eye(self) -> EyeFlight | None:
        return self._primitives.eye_flight

    def players(self) -> list[Person]:
        return [Person(body.username, body.position) for body in self.level.players if body is not self]

    def is_online(self, name: str) -> bool:
        return self.world.chat.log_of(name) is not None

    def say_now(self, line: Say) -> bool:
        with suppress(RefusedError):
            self.say(line)
        return True

    def thrown_was_taken(self, player: str, item: str, count: int) -> None:
        self.statistics.favours.picked_up(player, item, count)

    def note_late_kill(self, mob: str) -> None:
        self.statistics.shot_dead(mob)

    def go_through_portal(self, dimension: Dimension, position: Position) -> None:
        super().go_through_portal(dimension, position)
        self.statistics.note_dimension(self.status())
        self.lower_shield()
        self._finish(Outcome(False, "a portal took the body"))

    def start(self, primitive: Primitive) -> None:
        self._outcome = None
        self._running = self._attempt(primitive)
        self._started += 1
        self._continue(self._started)

    def outcome(self) -> Outcome | None:
        return self._outcome

    def cancel(self) -> None:
        if self._running:
            self.lower_shield()
            self._finish(Outcome(False, "cancelled"))

    def _attempt(self, primitive: Primitive) -> PrimitiveRun:
        yield from self._until_landed()
        self.statistics.begin(primitive)
        self.gaze = gaze_for(primitive, self.position, self.level.mobs.present) or self.gaze
        try:
            yield from self._rules[type(primitive)](primitive)
        except RefusedError as refusal:
            yield 1  # so that not even a loop of refusals can stop the clock
            self._finish(Outcome(False, str(refusal)))
        else:
            self.statistics.end(primitive)
            self._note_structure()
            yield from self._until_landed()
            self._finish(DONE)

    def _note_structure(self) -> None:
        if self.level.palette.built[self.level.blocks[shifted(self.position, 0, -1, 0)]]:  # a quick test comes first
            self.statistics.note_structure(self.level.structures.name_at(self.position))

    def _until_landed(self) -> PrimitiveRun:
        while self._airborne_until > self.world.tick:
            yield self._airborne_until - self.world.tick

    def _continue(self, number: int) -> None:
        running = self._running if number == self._started else None
        if running and (ticks := next(running, None)) is not None:
            self.world.after(ticks, lambda: self._continue(number))

    def _finish(self, outcome: Outcome) -> None:
        if self._running:
            self._running, self._outcome = None, outcome
            self.world.alert()

    def _die(self) -> None:
        super()._die()
        self._finish(Outcome(False, "died"))
