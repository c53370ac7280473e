"""What the world does to a player."""

import math
from collections.abc import Callable, Mapping

from gitm.game.palette import LAVA, Position, shifted
from gitm.game.rows import EXPERIENCE, OVERWORLD, Block, Dimension, MobType
from gitm.game.timing import HURT_COOLDOWN, KNOCKBACK, SHIELD_DELAY, SLOTS, TICKS_PER_SECOND, fall_ticks
from gitm.records.errors import InputError
from gitm.world.body import Offer
from gitm.world.chat_log import ChatLog, Line
from gitm.world.embedded.entities import vitals
from gitm.world.embedded.entities.gaze import DOWN
from gitm.world.embedded.entities.populated_level import PopulatedLevel
from gitm.world.embedded.entities.portal_travel import PortalTravel
from gitm.world.embedded.entities.vitals import PULSE, Vitals
from gitm.world.embedded.levels.inventory import Inventory, Slot
from gitm.world.mechanics.knockback import thrown_across
from gitm.world.mechanics.legality import check_whisper, require
from gitm.world.primitives import Say
from gitm.world.volume import Mirror

RESPAWN_TICKS = 40
RESPAWN_GRACE = RESPAWN_TICKS + 60  # until then, no mob does harm
WEARS_SHIELD = 3  # a weaker hit does not


class PlayerEntity:
    """A player as a physical thing: it falls, tires, is hurt, dies and picks items up."""

    def __init__(
        self,
        levels: Callable[[Dimension], PopulatedLevel],
        dimension: Dimension,
        spawn: Position,
        inventory: Mapping[str, int],
        username: str,
        boost: float,
    ) -> None:
        self.levels, self.username = levels, username
        self.level = level = levels(dimension)
        self.world, self.spawn_dimension = level.world, dimension
        self.position = self.spawn = spawn
        self.dig_speed = self.strength = boost
        self.inventory = Inventory(level.facts)
        self.vitals = Vitals()
        self.experience = inventory.get(EXPERIENCE, 0)
        self.offers: tuple[Offer, ...] = ()
        self.chest: Mapping[str, int] = {}  # the contents of the last one opened
        self._heard = level.world.chat.join(username)
        self.bed: tuple[Position, Position] | None = None  # the last one slept in, and where the body stood
        self.boat: str | None = None  # that it sits in
        self.effects: dict[str, tuple[int, int]] = {}  # the level of each, and the tick at which it ends
        self.moved_at = self.hurt_at = self.equipped_at = self.thrown_at = self.blocked_at = -100
        self.gaze = DOWN
        self._last_blow = 0.0
        self._facing = spawn  # the cell toward which the shield was last raised
        self._shield_up = range(0)  # the ticks from raising it to lowering it
        self._lifted = range(0)  # the ticks of its levitation
        self._deaths = 0
        self._killed_by = ""
        self._died_at: Position | None = None
        self._mirror = Mirror(level.blocks.chunk, level.palette.ids["air"])
        self._airborne_until = 0
        self._pulsing = False
        self._portals = PortalTravel(self)
        for item, count in inventory.items():
            if level.facts.items[item].token:
                continue
            self.inventory.add(pile := Slot.new(level.facts, item, count))
            if pile.count:
                raise InputError(f"The inventory does not fit into {SLOTS} slots. Give fewer items.")

    def blocks(self) -> Mirror:
        return self._mirror

    def heard(self) -> ChatLog:
        return self._heard

    def say(self, say: Say) -> None:
        """Put a line into the chat, or raise RefusedError."""
        line, chat = Line(self.username, say.text, is_whisper=say.to is not None), self.world.chat
        if say.to is None:
            chat.append(line)
            return
        check_whisper(say.to)
        require((log := chat.log_of(say.to)) is not None, f"{say.to} is not in the game")
        chat.append(line, to=log)

    def block_changed(self, at: Position, block: int) -> None:
        self._mirror[at] = block
        if self.level.palette.flags[block] & LAVA and math.dist(at, self.position) < 3:
            self.world.alert()
        if at[0] == self.position[0] and at[2] == self.position[2]:
            self.feel_surroundings()

    def thrown_was_taken(self, player: str, item: str, count: int) -> None:
        """Hear that a player has picked up items which this one threw."""

    def note_late_kill(self, mob: str) -> None:
        """Hear that a mob has died some time after this player's primitive, as by an arrow."""

    def effect(self, name: str) -> int:
        rank, end = self.effects.get(name, (0, 0))
        return rank if self.world.tick < end else 0

    def tire(self, exhaustion: float) -> None:
        self.vitals.tire(exhaustion, self.world.difficulty)
        if not self.vitals.food and not self._pulsing:
            self._pulsing = True
            self.world.after(PULSE, self._pulse)

    def raise_shield(self, toward: Position, ticks: int) -> None:
        now = self.world.tick
        since = self._shield_up.start if now in self._shield_up else now
        self._facing, self._shield_up = toward, range(since, now + ticks + 1)

    def lower_shield(self) -> None:
        self._shield_up = range(0)

    def _is_shielded_from(self, source: Position) -> bool:
        x, _, z = self.position
        ahead = (source[0] - x) * (self._facing[0] - x) + (source[2] - z) * (self._facing[2] - z)
        return self.world.tick in self._shield_up[SHIELD_DELAY:] and ahead > 0 and "shield" in self.inventory.counts

    def attacked(
        self, damage: float, by: MobType, source: Position | None = None, throw: int = KNOCKBACK, burns: int = 0
    ) -> None:
        """Take a mob's hit, be thrown so many blocks from its source, and burn for so many ticks.

        Just after another hit, only the damage beyond that one's counts, and only a blast throws.
        """
        level, held = self.level, self.inventory
        damage = vitals.scaled(damage, level.world.difficulty)
        if source and not by.magic and self._is_shielded_from(source):
            held.wear_out(held.find("shield"), 1 + int(damage) if damage >= WEARS_SHIELD else 0)
            self.blocked_at = level.world.tick
            level.world.alert()
            return
        if level.world.tick < self.hurt_at + HURT_COOLDOWN:
            damage, self._last_blow = damage - self._last_blow, max(damage, self._last_blow)
            throw = throw if by.behaviour == "explode" else 0
        else:
            self.hurt_at, self._last_blow = level.world.tick, damage
        if damage <= 0:
            return
        worn = list(held.worn)
        harm = damage if by.magic else self._take_on_armour(damage)
        harm *= 1 - min(20, sum(slot.enchantments.get("protection", 0) for slot in worn)) / 25
        harm *= max(0, 1 - self.effect("resistance") / 5)
        self.vitals.hurt(harm, by.name)
        self.tire(vitals.BLOW)
        self.vitals.fire, self.vitals.wither = max(self.vitals.fire, burns), max(self.vitals.wither, by.withers)
        self.vitals.poison = max(self.vitals.poison, by.poisons.get(level.world.difficulty, 0))
        if by.lifts:
            self._levitate(by.lifts)
        if self.vitals.health <= 0:
            self._die()
        elif source and throw and not (by.magic or self.boat):
            self._be_thrown(source, throw)
        self.feel_surroundings()
        level.world.alert()

    def _take_on_armour(self, damage: float) -> float:
        """Wear the armour out by one hit, and return the damage that gets through it."""
        pieces = [self.level.facts.items[slot.item] for slot in self.inventory.worn]
        for slot in list(self.inventory.worn):
            self.inventory.wear_out(slot, max(1, int(damage / 4)))
        return vitals.through_armour(damage, sum(p.armour for p in pieces), sum(p.toughness for p in pieces))

    def _levitate(self, ticks: int) -> None:
        """Suffer the fall that follows levitation, when it ends. Until then the body stays where it is."""
        now, deaths = self.world.tick, self._deaths
        since = self._lifted.start if now in self._lifted else now
        self._lifted = lifted = range(since, now + ticks)

        def fall() -> None:
            if self._lifted == lifted and self._deaths == deaths:
                rise = len(lifted) // TICKS_PER_SECOND
                room = next(
                    (up for up in range(rise) if self.level.is_solid(shifted(self.position, 0, up + 2, 0))), rise
                )
                self.vitals.land(room, self.level.block(self.position))
                if self.vitals.health <= 0:
                    self._die()
                self.feel_surroundings()
                self.world.alert()

        self.world.after(ticks, fall)

    def _be_thrown(self, source: Position, blocks: int) -> None:
        """Fly straight away from a cell, over whatever lies below, and slide along a wall."""
        x, _, z = self.position
        to = thrown_across(self.level.is_solid, self.position, x - source[0], z - source[2], blocks)[-1]
        if to != self.position:
            self.position, self.thrown_at = to, self.world.tick

    def throw_to(self, position: Position) -> None:
        """Be thrown to a cell, and fall from there."""
        self.thrown_at = self.world.tick
        self.move_to(position)

    def move_to(self, position: Position) -> None:
        self.position = position
        self.feel_surroundings()

    def travel(self, dimension: Dimension, position: Position) -> None:
        """Put the body at a position in any dimension. It is up to the caller that there is room."""
        if dimension != self.level.dimension:
            self._lose_boat()
            self.level.release(self)
            self.level = level = self.levels(dimension)
            level.admit(self)
            self._mirror = Mirror(level.blocks.chunk, level.palette.ids["air"])
            level.world.alert()
        self.position = position
        self._mirror.centre_on(position)

    def go_through_portal(self, dimension: Dimension, position: Position) -> None:
        self.travel(dimension, position)
        self.feel_surroundings()

    def respawn_point(self) -> tuple[Dimension, Position]:
        """Return where the body comes back after a death, or from the End."""
        if self.bed and self.levels(OVERWORLD).block(self.bed[0]).name in self.world.facts.groups["bed"]:
            level, at = self.levels(OVERWORLD), self.bed[1]
        else:
            level, at = self.levels(self.spawn_dimension), self.spawn
        while level.is_solid(at) or level.is_solid(shifted(at, 0, 1, 0)):
            at = shifted(at, 0, 1, 0)
        return level.dimension, level.floor_under(at, through_liquid=False)

    def feel_surroundings(self) -> None:
        """Fall if nothing holds the body, pick up what lies near, and start to suffer from what it stands in."""
        level = self.level
        if self.boat and level.block(self.position).shape != "water":
            self._lose_boat()
        rest = level.footing(self.position)
        if fallen := self.position[1] - rest[1]:
            self.position = rest
            self._airborne_until = max(self._airborne_until, level.world.tick) + fall_ticks(fallen)
            self.vitals.land(fallen, level.block(rest))
            if rest[1] < level.type.floor:
                self.vitals.hurt(math.inf, "void")
            if self.vitals.health <= 0:
                self._die()
        self.level.item_entities.pick_up(self)
        self._portals.notice(self.level.block(self.position).name)
        if not self._pulsing and not self.vitals.at_ease(*self._touching()):
            self._pulsing = True
            safe = self.vitals.is_safe(*self._touching()[:3])
            level.world.after(max(0, self._airborne_until - level.world.tick) + PULSE if safe else 0, self._pulse)

    def _touching(self) -> tuple[Block, Block, Block, str]:
        block, (x, y, z) = self.level.block, self.position
        return block((x, y - 1, z)), block((x, y, z)), block((x, y + 1, z)), self.world.difficulty

    def _pulse(self) -> None:
        self._pulsing = not self.vitals.at_ease(*(touching := self._touching()))
        if self._pulsing:
            self.vitals.pulse(*touching, self._take_on_armour)
            if self.vitals.health <= 0:
                self._die()
            self.world.alert()
            self.world.after(PULSE, self._pulse)

    def _lose_boat(self) -> None:
        if self.boat:
            boat, self.boat = self.boat, None
            self.level.item_entities.drop(Slot.new(self.level.facts, boat, 1), self.position)

    def _die(self) -> None:
        level = self.level
        self._lose_boat()
        for slot in self.inventory.take_all():
            level.item_entities.drop(slot, self.position, RESPAWN_TICKS)
        self._deaths += 1
        self._killed_by, self._died_at = self.vitals.hurt_by, self.position
        self.vitals, self.experience, self.effects = Vitals(), 0, {}
        self.travel(*self.respawn_point())
        self.hurt_at, self._last_blow = level.world.tick + RESPAWN_GRACE, math.inf
        self._airborne_until = self.world.tick + RESPAWN_TICKS
