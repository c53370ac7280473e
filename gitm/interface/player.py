"""A body together with what the agent knows of it and its surroundings. Actions do everything through one."""

import math
from collections import Counter
from collections.abc import Callable, Collection, Iterable
from dataclasses import replace

import numpy as np

from gitm.game import timing
from gitm.game.facts import GameFacts
from gitm.game.palette import LAVA, SIDES, SOLID, UNKNOWN, Palette, Position, shifted
from gitm.game.rows import OVERWORLD, Block, Dimension
from gitm.interface.chat import Chat
from gitm.interface.current_action import CurrentAction
from gitm.interface.home_base import HomeBase
from gitm.interface.perception.rays import RAY_SETS
from gitm.interface.perception.trackers.missed_drops import MissedDrops
from gitm.interface.perception.voxel_map import Rows, any_among
from gitm.interface.skills.stronghold.notes import StrongholdNotes
from gitm.interface.skills.tool_choice import ToolChoice
from gitm.interface.stance import Stance
from gitm.interface.supplies import Supplies, spare
from gitm.interface.surroundings import Surroundings
from gitm.interface.workshop import Workshop
from gitm.records.events import Died, EnteredDimension, InventoryChanged, Listener, MobsSeen, Said, Stepped
from gitm.world.body import Body, Creature
from gitm.world.primitives import (
    BARRED,
    DONE,
    NOT_PLACED,
    THROWN,
    WITHHELD,
    Attack,
    Board,
    Dig,
    Disembark,
    Eat,
    Equip,
    Fetch,
    Move,
    OpenChest,
    Outcome,
    Pillar,
    Place,
    Primitive,
    Say,
    Shoot,
    Sleep,
    Stash,
    Stoke,
    Toss,
    Unload,
    Use,
    UseOnMob,
    Wait,
)
from gitm.world.scheduler import INTERRUPTED, Routine
from gitm.world.volume import RANGE

FOR_PICKAXES = 36  # cobblestone
FEW_NEW_BLOCKS = 40  # new blocks; more than that come of a new view, and not of a change
MOST_REFUSALS = 32  # in a row, beyond which each takes a tick
PLAYER_MADE, PROTECTED = "it looks player-made", "the land here is protected"

Guard = Callable[[Primitive], Routine[Outcome] | None]


class ActionError(Exception):
    """An action cannot go on. The message is the planner's feedback, and so names the cause."""


class Player:
    """Sends primitives to a body, looks after each one, and passes what it learns to the parts that remember it.

    Other code reads these parts, and changes them only through their methods.
    """

    def __init__(
        self,
        body: Body,
        facts: GameFacts,
        palette: Palette,
        emit: Listener,
        *,
        guest: bool,
        knows_heights: Callable[[], bool],
        fighting_reflex: bool,
    ) -> None:
        self.body, self.facts, self.palette, self.emit = body, facts, palette, emit
        self.knows_heights = knows_heights  # whether a search may go to the height that the facts give for an ore
        self.status = body.status()
        self.position: Position = self.status.position
        self.biome: str | None = None
        self.new_blocks: Rows = np.empty((0, 4), dtype=np.int32)  # those that the last look added or corrected
        self._lava_came = False
        self._could_stare = False  # at a mob in sight that would mind
        self._is_lava = palette.flags & LAVA != 0

        self.base = HomeBase(self.status.dimension)
        self._after_entering: Callable[[], None] | None = None
        self._guard: Guard = lambda primitive: None
        self._guest = guest
        self._refusals = 0  # in a row
        self.dimensions: dict[Dimension, Surroundings] = {}  # those that it has been in
        self._enter(self.status.dimension)
        self.missed_drops = MissedDrops()
        self.tool_choice = ToolChoice(facts, palette, body.dig_speed)
        self.supplies = Supplies()
        self.workshop = Workshop()
        self.stronghold = StrongholdNotes()
        self.action = CurrentAction()
        self.stance = Stance(fighting_reflex=fighting_reflex)
        self.chat = Chat(body)

        if self.status.dimension != OVERWORLD:
            self.emit(EnteredDimension(self.status.tick, self.status.dimension))
        self.emit(InventoryChanged(self.status.tick, self.status.inventory))
        self.voxel_map.centre_on(self.position)
        self.voxel_map.mark_visited(self.position)
        self._looked_from: Position | None = None
        self.look_around()

    def after_entering(self, prepare: Callable[[], None]) -> None:
        """Have `prepare` called on each coming to another dimension, before the first look at it."""
        self._after_entering = prepare

    def guard_with(self, guard: Guard) -> None:
        """Have `guard` asked before each primitive for a routine to run first, which may call the primitive off."""
        self._guard = guard

    def _enter(self, dimension: Dimension) -> None:
        """Take up the parts that remember a dimension. They are attributes, as every step reads several."""
        kind = self.facts.dimensions[dimension]
        self.base = self.base.of(dimension)
        if dimension not in self.dimensions:
            self.dimensions[dimension] = Surroundings(
                self.body, self.facts, self.palette, self.base, kind, guest=self._guest
            )
        here = self.dimensions[dimension]
        self.dimension, self.dimension_type = dimension, kind
        self.voxel_map, self.sight, self.places, self.trail = here.voxel_map, here.sight, here.places, here.trail
        self.people, self.mobs, self.land, self.animals = here.people, here.mobs, here.land, here.animals
        self.protection, self.groundwork = here.protection, here.groundwork
        self.compass, self.obstacles, self.doors = here.compass, here.obstacles, here.doors

    @property
    def own_time(self) -> int:
        """The current tick, less the ticks that reflexes took."""
        return self.status.tick - self.action.reflex_ticks

    @property
    def is_under_the_sky(self) -> bool:
        """Whether it is outdoors in a dimension that has day and night."""
        return self.sight.outdoors and self.dimension_type.has_sky

    def count(self, items: Iterable[str]) -> int:
        held = self.status.holdings
        return sum(held.get(item, 0) for item in items)

    def obtained(self, items: Collection[str]) -> int:
        """Count these items as held plus eaten, placed or tossed so far, which no reflex can lower."""
        return self.count(items) + sum(self.supplies.spent[item] for item in items)

    def learn(self, facts: GameFacts) -> None:
        """Go on with these facts, as after a teammate has told a recipe."""
        self.facts = facts

    def times_done(self, verb: str, names: Iterable[str]) -> int:
        """Return how often the world has counted the verb, such as "mine", on any of those names."""
        return sum(self.status.deeds.get(f"{verb} {name}", 0) for name in names)

    def visible_mob(self, mob_id: int) -> Creature | None:
        return self.sight.creature(self.position, mob_id)

    def lava_beside(self) -> list[Position]:
        beside = (shifted(self.position, dx, up, dz) for up in (1, 0) for dx, _, dz in SIDES)
        return [at for at in (shifted(self.position, 0, 2, 0), *beside) if self.voxel_map.block(at).name == "lava"]

    def lava_is_coming(self) -> bool:
        """Return whether lava has turned up beside the body since this was last asked."""
        came, self._lava_came = self._lava_came, False
        return came and bool(self.lava_beside())

    def do(self, primitive: Primitive) -> Routine[Outcome]:
        """Run a primitive unless it would harm what is someone's, then look and record what changed."""
        feet = self.position
        if refusal := self._refusal(primitive):
            yield from self._pause_if_in_a_loop()
            return Outcome(False, refusal)
        self._refusals = 0
        if (precaution := self._guard(primitive)) and not (verdict := (yield from precaution)):
            return verdict
        block, foe = UNKNOWN, None
        if isinstance(primitive, Move):
            if self._could_stare:
                primitive = replace(primitive, head_down=True)
        elif isinstance(primitive, Dig):
            if (tool := self.action.pop_displaced()) and (tool.item is None or tool.item in self.status.inventory):
                yield from self.do(tool)
                return (yield from self.do(primitive))
            block = self.voxel_map[primitive.at]
        elif isinstance(primitive, Equip):
            self.action.pop_displaced()
        elif isinstance(primitive, Attack):
            foe = self.visible_mob(primitive.mob)
        try:
            outcome = yield primitive
        except GeneratorExit:
            self.observe("stop")
            raise
        if outcome.ok:
            self._note_success(primitive, feet, block, foe)
        else:
            self._note_failure(primitive, outcome)
        self.observe(_describe(primitive), outcome, look=not isinstance(primitive, Equip))
        if self.protection.is_tidy and outcome and self.action.name != "build":
            self._note_groundwork(primitive, block, feet)
        is_aground = self.status.boat and isinstance(primitive, Move) and not outcome and outcome != INTERRUPTED
        if is_aground and (outcome := (yield from self.do(Disembark()))):
            return (yield from self.do(primitive))
        return outcome

    def _note_success(self, primitive: Primitive, feet: Position, block: int, foe: Creature | None) -> None:
        """Record what a primitive did. The feet, the block that it dug and the foe are as they were before it."""
        if isinstance(primitive, Move):
            self.obstacles.note_move(True)
        elif isinstance(primitive, Dig):
            self.land.note_dig(self.status, primitive.at, is_allowed=True)
            self.land.note_work(self.status, primitive.at, is_allowed=True)
            self.protection.dug(primitive.at, block)
            self.places.note_dug(self.palette.names[block], primitive.at)
        elif isinstance(primitive, Equip):
            self.action.note_equip(primitive)
        elif isinstance(primitive, Place | Pillar):
            at = feet if isinstance(primitive, Pillar) else primitive.at
            self.supplies.note_spent(primitive.item, 1)
            self.places.note_placed(primitive.item, at)
            self.protection.placed(at)
            self.land.note_work(self.status, at, is_allowed=True)
        elif isinstance(primitive, Eat | Toss):
            self.supplies.note_spent(primitive.item, primitive.count if isinstance(primitive, Toss) else 1)
        elif isinstance(primitive, Use):
            self.protection.placed(primitive.at)
        elif foe:
            self.mobs.note_hit(foe, killed=self.sight.is_dead(foe.id))

    def _note_failure(self, primitive: Primitive, outcome: Outcome) -> None:
        if outcome in (WITHHELD, NOT_PLACED):
            at = primitive.at if isinstance(primitive, Dig | Place) else self.position
            self.land.note_work(self.status, at, is_allowed=False)
        if isinstance(primitive, Dig) and outcome == WITHHELD:
            self.land.note_dig(self.status, primitive.at, is_allowed=False)
            self.protection.withheld(primitive.at)
        elif isinstance(primitive, Move) and outcome == BARRED:
            self.mobs.note_barred(primitive.to)
        elif isinstance(primitive, Move) and outcome not in (INTERRUPTED, THROWN):
            self.obstacles.note_move(False)

    def _note_groundwork(self, primitive: Primitive, block: int, feet: Position) -> None:
        match primitive:
            case Dig(at) if not self.land.is_building_site(at):
                self.groundwork.note_dug(at, block, feet)
            case Dig(at) | Place(_, at):
                self.groundwork.forget(at)
            case Pillar() if not self.land.is_building_site(feet):
                self.groundwork.note_pillar(feet)

    def may_use(self, at: Position) -> bool:
        """Return whether a chest, furnace or bed is the agent's own or was given to it, or is a free bed at home."""
        if self.voxel_map.block(at).name in self.facts.groups["bed"] and self.land.is_at_home(at):
            others = filter(None, (self.sight.player(self.position, one.name) for one in self.body.players()))
            beneath = (cell for feet in others for cell in (feet, shifted(feet, 0, -1, 0)) if math.dist(cell, at) <= 1)
            return all(self.voxel_map[cell] != self.voxel_map[at] for cell in beneath)  # nobody lies on either half
        return at in self.base.chests or not self.protection.belongs_to_others(at)

    def _pause_if_in_a_loop(self) -> Routine[None]:
        """Let time pass after many refusals in a row. They take none, so no watchdog or time limit would end them."""
        if (refusals := self._refusals + 1) > MOST_REFUSALS:
            yield from self.do(Wait(1))
        self._refusals = refusals

    def _refusal(self, primitive: Primitive) -> str | None:
        """Return why a primitive must not be run, if it would harm or take what may be someone's."""
        match primitive:
            case Move():
                return None
            case Dig():
                return self._refusal_to_dig(primitive.at)
            case Place(_, at) | Use(_, at) | Board(_, at) if self.land.is_off_limits(at) and self.land.is_near(at, 0):
                return PROTECTED
            case Pillar() if self.land.is_off_limits(self.position):
                return PROTECTED
            case Use(_, at) if self.protection.belongs_to_others(at):
                return PLAYER_MADE
            case OpenChest(at) | Stash(at) | Fetch(at) | Stoke(at) | Unload(at) | Sleep(at) if self.base.protects(at):
                return None if self.may_use(at) else "it is someone else's"
            case Attack(mob) | UseOnMob(_, mob) | Shoot(int(mob)) if seen := self.visible_mob(mob):
                return f"the {seen.name} may be someone's" if self.animals.spares(seen) else None
        return None

    def _refusal_to_dig(self, at: Position) -> str | None:
        if self.protection.is_off_limits(at):
            return PROTECTED
        if not self.protection.guest:
            return None
        if at in (self.position, shifted(self.position, 0, 1, 0)) and self.voxel_map.has(at, SOLID):
            return PLAYER_MADE if self.protection.belongs_to_others(at) else None  # it is buried
        return None if self.protection.may_dig(at) else PLAYER_MADE

    def do_retrying(self, primitive: Primitive) -> Routine[Outcome]:
        """Run a primitive, and again for as long as reflexes interrupt it."""
        while (outcome := (yield from self.do(primitive))) == INTERRUPTED:
            pass
        return outcome

    def wait_until(self, tick: int) -> Routine[None]:
        while self.status.tick < tick:
            yield from self.do(Wait(min(tick - self.status.tick, timing.SMELT)))

    def say(self, text: str) -> Routine[Outcome]:
        line = Say(text)
        if refusal := self.chat.refusal() if line.text else "there is nothing to say":
            return Outcome(False, refusal)
        yield from self.wait_until(self.chat.take_turn(self.status.tick))
        if outcome := (yield from self.do_retrying(line)):
            self.emit(Said(self.status.tick, self.chat.name, line.text))
        return outcome

    def observe(self, cause: str, outcome: Outcome = DONE, *, look: bool = True) -> None:
        """Read the body's status, update the map, and emit the events of this step."""
        before, now = self.status, self.body.status()
        self.status, self.position = now, now.position
        if now.deaths > before.deaths:
            self.places.note_death(before.position)
            self.compass.set_mine_sector(None)
            lost = Counter(before.inventory) - Counter(now.inventory)
            self.emit(Died(now.tick, now.died_at or before.position, now.killed_by, dict(lost)))
        if now.deaths > before.deaths or now.dimension != before.dimension:
            self.supplies.note_stranded(False)
        if now.dimension != before.dimension:
            self._enter(now.dimension)
            self.workshop.leave_behind()
            if self._after_entering:
                self._after_entering()
            self._looked_from, look = None, True
            self.emit(EnteredDimension(now.tick, now.dimension))
        self.new_blocks = self.sight.look(now.position) if look else self.new_blocks[:0]
        self.protection.looked()
        self.trail.note(now.position, outdoors=self.sight.outdoors)
        if now.position != before.position:
            self.voxel_map.mark_visited(now.position)
            self.groundwork.note_position(now.position)
        elif 0 < len(self.new_blocks) < FEW_NEW_BLOCKS:
            self._lava_came |= any_among(self.new_blocks, self._is_lava)
        self.places.note_blocks(self.land.off_the_plots(self.new_blocks))
        seen = self.new_blocks.tobytes()
        self.emit(Stepped(now.tick, cause, outcome.reason, now.position, now.health, seen, now.food, now.time_of_day))
        if now.inventory != before.inventory:
            self.emit(InventoryChanged(now.tick, now.inventory))
        if now.tick >= self.mobs.next_scan:
            self.scan()

    def scan(self) -> None:
        """Look for mobs, and note where they and the biome are."""
        self.people.scan(self.base.owners)
        feet, before = self.position, self.mobs.in_sight
        self.mobs.note_scan(mobs := self.sight.creatures(feet, RANGE - 1), self.status.tick)
        if mobs != before:
            self._could_stare = any(self.facts.mobs[mob.name].minds_stares for mob in mobs)
            self.emit(MobsSeen(self.status.tick, tuple((mob.id, mob.name, mob.at) for mob in mobs)))
            known = {mob.id for mob in before}
            for mob in mobs:
                if mob.id not in known and self.facts.mobs[mob.name].kind == "animal" and not self.animals.spares(mob):
                    self.places.note(mob.name, mob.at)
        self.biome = self.facts.biome_kind(self.body.biome())
        if self.sight.outdoors or not self.dimension_type.has_sky:
            self.places.track.note(feet, self.biome or "")
            if self.biome:
                self.places.note(self.biome, feet)

    def look_around(self) -> None:
        """Look with every set of rays, so as not to miss a thin trunk some way off."""
        if self._looked_from != self.position:
            self._looked_from = self.position
            for _ in range(RAY_SETS):
                self.observe("look")
            self.scan()

    def harvest_tool(self, block: Block) -> str | None:
        """Return the fastest held tool that harvests the block; None if there is none, or a hand does as well."""
        return self.tool_choice.for_harvest(block, self.status.uses, block.harvest)

    def hold(self, tool: str | None) -> Routine[None]:
        """Equip a tool unless it is in hand already. None puts any tool away."""
        held = self.status.held
        self.action.pop_displaced()
        if self.action.equipped.enchantment or (held != tool and (tool or (held and self.facts.items[held].tool))):
            yield from self.do_retrying(Equip(tool))

    def hold_to_make_way(self, at: Position) -> Routine[None]:
        """Equip the fastest tool for a block, of those that may be worn out on blocks that are only in the way."""
        yield from self.hold(self.tool_choice.for_making_way(self.voxel_map.block(at), self.status.uses))

    def scaffold_count(self) -> int:
        return sum(self.scaffolds().values())

    def scaffold(self) -> str | None:
        """Return the block to build with next: under a roof, stone last. Only a reflex gets the pickaxes' share."""
        blocks = self.scaffolds() or spare(self.status.inventory, self.supplies.reserved, self.facts.scaffolds)
        stone = self.facts.groups["any_cobblestone"] if self.dimension_type.roof else ()
        return min(blocks, key=lambda block: block in stone, default=None)

    def scaffolds(self) -> dict[str, int]:
        """Return the blocks that it can spare. Under a roof, where stone is rare, some is kept for pickaxes."""
        blocks = spare(self.status.inventory, self.supplies.reserved, self.facts.scaffolds)
        keeps_stone = self.dimension_type.roof and not self.supplies.is_stranded
        if keeps_stone and (stone := blocks.keys() & self.facts.groups["any_cobblestone"]):
            return spare(blocks, {max(sorted(stone), key=blocks.__getitem__): FOR_PICKAXES}, blocks)
        return blocks


def _describe(primitive: Primitive) -> str:
    match primitive:
        case Move():
            return "move"
        case Dig():
            x, y, z = primitive.at
            return f"dig {x} {y} {z}"
        case Place(item, (x, y, z)):
            return f"place {x} {y} {z} {item}"
        case Use(item, (x, y, z)):
            return f"use {x} {y} {z} {item}"
        case Attack(mob):
            return f"attack {mob}"
        case Shoot(int(mob)):
            return f"shoot {mob}"
        case Shoot(at=(x, y, z)):
            return f"shoot {x // 1:.0f} {y // 1:.0f} {z // 1:.0f}"
        case Equip(item):
            return f"equip {item or 'hand'}"
    return type(primitive).__name__.lower()
