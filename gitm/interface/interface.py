"""The Interface: runs one structured action on a body, and reports what came of it."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Mapping

from gitm.game.facts import GameFacts
from gitm.game.palette import Palette
from gitm.game.timing import TICKS_PER_SECOND
from gitm.interface import action_table
from gitm.interface.actions.chests import LookInChestsAction
from gitm.interface.actions.custom import CustomAction
from gitm.interface.actions.spec import ActionSpec
from gitm.interface.living.chests import chests_to_look_into, known_chests
from gitm.interface.living.recovery import Recovery
from gitm.interface.perception.targets.mob_target import MobTarget
from gitm.interface.perception.work_area import WorkArea
from gitm.interface.player import ActionError, Player
from gitm.interface.progress import ProgressWatch
from gitm.interface.reflexes.reflexes import Reflexes
from gitm.interface.skills.fighting.tempers import temper_of
from gitm.interface.skills.meeting import owners_dimension
from gitm.interface.skills.stations import nearby_stations
from gitm.records.events import ActionStarted, Died, Event, FedBack, Listener
from gitm.records.plans import Action, Feedback, Sighting, State
from gitm.world.body import Body, Status
from gitm.world.primitives import Wait
from gitm.world.scheduler import Routine, Think
from gitm.world.teardown import dismantle

MAX_STEPS, LONGEST_CUSTOM = 1000, 3600 * TICKS_PER_SECOND
RESPAWN = 10  # ticks for a server to say where the body has come back to life


class Interface:
    """The paper's LLM Interface: it turns a structured action into primitives, and returns feedback."""

    def __init__(
        self,
        body: Body,
        facts: GameFacts,
        palette: Palette,
        emit: Listener,
        *,
        guest: bool = False,
        knows_heights: Callable[[], bool] = lambda: True,
        fighting_reflex: bool = True,
        actions: action_table.ActionTable = action_table.ACTIONS,
    ) -> None:
        self.actions = actions
        self.fumbles = False  # the action that is starting fails, with no effect
        self._listener = emit
        self.player = Player(
            body, facts, palette, self._hear, guest=guest, knows_heights=knows_heights, fighting_reflex=fighting_reflex
        )
        if "mine" not in actions:
            self.player.workshop.forbid_mining()
        self.reflexes = Reflexes(self.player)
        self._recovery = Recovery(self.player)
        self._state: tuple[Status, State] | None = None

    @property
    def status(self) -> Status:
        return self.player.status

    @property
    def facts(self) -> GameFacts:
        return self.player.facts

    def emit(self, event: Event) -> None:
        self.player.emit(event)

    def close(self) -> None:
        """Free the memory of its maps. It cannot be used afterwards."""
        for known in self.player.dimensions.values():
            dismantle(known.protection, known.voxel_map)
        dismantle(self.player, self)

    def recover(self) -> Routine[str | None]:
        """Go back for what a death dropped, if that is worth it and now is the time. Return what came of it."""
        if not self._recovery.is_due:
            return None
        yield from self.player.do(Wait(RESPAWN))
        if not (trip := self._recovery.decide()):
            return None
        try:
            feedback = yield from self._run(Action(name=trip.name, args={"at": list(trip.at)}), trip)
        finally:
            self._recovery.note_trip_ended()
            self._state = None
        outcome = f"{' and' if feedback.ok else ', but:'} {feedback.message}"
        self.player.base.notify(f"I went back for my things{outcome}.")
        return f"went back for its things{outcome}"

    def look_in_chests(self) -> Routine[bool]:
        """Look into the chests nearby that it may use, and return whether there are any."""
        if chests := chests_to_look_into(self.player):
            spec = LookInChestsAction(chests=tuple(chests))
            yield from self._run(Action(name=spec.name), spec)
        return bool(chests)

    def why_no_drops(self, items: Collection[str]) -> str | None:
        """Return the reason, if blocks or mobs were found not to drop one of these items."""
        return self.player.missed_drops.why_never(items)

    def keep_to(self, area: WorkArea) -> None:
        """Work only within an area, with its stations and its crops."""
        self.player.places.keep_to(area)
        area.sketch(self.player.voxel_map)
        self.player.protection.invite(area.crops)
        self.player.observe("look")

    def keep(self, needed: Mapping[str, int], *, is_bound_for_the_end: bool = False) -> None:
        """Name what must not be tossed or built with, and say whether the goals lead through a stronghold."""
        self.player.supplies.reserve(needed)
        self.player.stronghold.note_sought(is_bound_for_the_end)

    def state(self) -> State:
        """Return what the planner is told of the body and its surroundings."""
        player, status = self.player, self.status
        if self._state is None or self._state[0] is not status:
            census = player.voxel_map.count_blocks(status.position, player.places.search_radii)
            nearby = {name: Sighting(distance=distance, count=count) for name, (distance, count) in census.items()}
            stations = nearby_stations(player)
            if at := stations.get("enchanting_table"):  # too dear to make again
                player.places.note("enchanting_table", at)
            mobs, places = self._mobs_in_sight(), player.places.nearest_of_each(status.position)
            remembered = {name: round(math.dist(at, status.position)) for name, at in places.items()}
            if chests := known_chests(player):
                places["chest"], remembered["chest"] = chests[0], round(math.dist(chests[0], status.position))
            home, owners = player.base.find_home(), owners_dimension(player)
            state = State(
                inventory=dict(status.holdings),
                uses=dict(status.uses),
                position=status.position,
                dimension=status.dimension,
                biome=player.body.biome(),
                underground=not player.sight.outdoors,
                health=status.health,
                food=status.food,
                time_of_day=status.time_of_day,
                peaceful=status.difficulty == "peaceful",
                strength=player.body.strength,
                nearby=nearby | mobs,
                threats=self._threats_in_sight(),
                remembered=remembered,
                places=(places | {"death": player.places.deaths[-1]}) if player.places.deaths else places,
                home_in=home.dimension if home and home.dimension != status.dimension else None,
                owner_in=owners if owners != status.dimension else None,
                lost_in=self._recovery.lost_in,
                stance=player.stance.mode,
                stations=tuple(stations),
                offered=dict(player.workshop.offers),
                deeds=dict(status.deeds),
                stored=dict(player.base.stored(chests)),
                empty_frames=player.stronghold.empty_frames,
                unbuilt={name: site.unbuilt for name, site in player.workshop.building_sites.items()},
            )
            self._state = status, state
        return self._state[1]

    def _mobs_in_sight(self) -> dict[str, Sighting]:
        player, seen = self.player, {}
        player.scan()
        for name in dict.fromkeys(mob.name for mob in player.mobs.in_sight):
            if mob := MobTarget(player, name).choose():
                count = sum(other.name == name for other in player.mobs.in_sight)
                seen[name] = Sighting(distance=round(math.dist(mob.at, player.position)), count=count)
        return seen

    def _threats_in_sight(self) -> dict[str, Sighting]:
        """Return the mobs that are hostile or roused, whether or not they can be attacked."""
        player, distances = self.player, defaultdict(list)
        for mob in player.mobs.in_sight:
            row = player.facts.mobs[mob.name]
            if row.damage and (mob.roused or temper_of(player, mob) == "hostile"):
                distances[mob.name].append(math.dist(mob.at, player.position))
        return {name: Sighting(distance=round(min(each)), count=len(each)) for name, each in distances.items()}

    def run(self, action: Action) -> Routine[Feedback]:
        """Run one action. A death before it or in it is followed by `recover`."""
        if self.player.body.status().tick > self.status.tick:  # the world went on while the planner thought
            self.player.observe("look")
        yield from self.recover()
        feedback = yield from self._run(action)
        if outcome := (yield from self.recover()):
            return feedback.model_copy(update={"message": f"{feedback.message}; {outcome}", "state": self.state()})
        return feedback

    def _hear(self, event: Event) -> None:
        if isinstance(event, Died):
            self._recovery.note_death(event)
        self._listener(event)

    def _run(self, action: Action, spec: ActionSpec | None = None) -> Routine[Feedback]:
        """Run an action of the table, or else that spec."""
        player, before = self.player, self.status
        player.emit(ActionStarted(before.tick, action))
        try:
            if self.fumbles:
                self.fumbles = False
                raise ActionError("it failed to execute, and had no effect")
            spec = spec or action_table.check(action, player.facts, self.actions)
            message = yield from self._compose(spec) if isinstance(spec, CustomAction) else self._watch(spec)
            ok = True
        except ActionError as error:
            ok, message = False, str(error)
        change = Counter(self.status.holdings)
        change.subtract(before.holdings)
        self._state = None  # a failure may have shunned blocks
        reflexes, self.reflexes.fired = dict(Counter(self.reflexes.fired)), []
        feedback = Feedback(
            action=action,
            ok=ok,
            message=message,
            change={name: count for name, count in change.items() if count},
            reflexes=reflexes,
            state=self.state(),
        )
        player.emit(FedBack(self.status.tick, feedback))
        return feedback

    def _compose(self, custom: CustomAction) -> Routine[str]:
        """Run the steps of a custom action, each as an action of its own."""
        steps, feedback, deadline = custom.steps(self.state()), None, self.status.tick + LONGEST_CUSTOM
        try:
            action = next(steps)
            for _ in range(MAX_STEPS):
                if not isinstance(action, Action):
                    raise TypeError(f"The steps of {custom.name} must be gitm.Action, not {type(action).__name__}.")
                feedback = yield from self.run(action)
                if self.status.tick > deadline:
                    break
                action = steps.send(feedback)
        except StopIteration as stop:
            message = str(stop.value or (feedback.message if feedback else "did nothing"))
            if feedback and not feedback.ok:
                raise ActionError(message) from None
            return message
        raise ActionError(f"it was not over after {MAX_STEPS} steps or an hour")

    def _watch(self, spec: ActionSpec) -> Routine[str]:
        """Pass an action's primitives on, and end it on death, when it stalls, or when it takes too long."""
        self.player.action.begin(spec.name)
        start, started, routine = self.status, self.player.own_time, spec.run(self.player)
        progress = ProgressWatch(self.player)
        try:
            request = next(routine)
            while True:
                outcome = yield request
                now = self.player.body.status()
                if now.deaths > start.deaths:
                    self.player.workshop.remove_stations(*self.player.workshop.stations)
                    raise ActionError("died, and lost everything that was held")
                if now.dimension != start.dimension and not spec.changes_dimension:
                    raise ActionError(f"a portal took you to {self.facts.dimensions[now.dimension].title}")
                if now.tick - self.player.action.reflex_ticks > started + spec.longest * TICKS_PER_SECOND:
                    raise ActionError(f"it was not over after {spec.longest} seconds")
                if not isinstance(request, Think):
                    progress.note(request, outcome)
                request = routine.send(outcome)
                if progress.has_stalled:
                    request = routine.throw(progress.break_loop())
        except StopIteration as stop:
            return str(stop.value)
        finally:
            routine.close()
