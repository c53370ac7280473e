"""Which mobs are a danger, which of them cannot wait, and what a fight with them would cost."""

import math
from collections import deque

from gitm.game import timing
from gitm.game.palette import SOLID, WATER, Position
from gitm.interface.navigation.steps import DEADLY_FALL
from gitm.interface.player import Player
from gitm.interface.skills.fighting import archery, combat, footwork, shielding, tempers, volleys
from gitm.interface.skills.indoors import is_indoors
from gitm.world.body import Creature, Status
from gitm.world.reach import in_line

WATCHED = 16
TOO_NEAR = {"melee": 4.2, "explode": 4.5, "shoot": 4.0}
WARNING = 12  # ticks before a mob is in reach, which a weapon needs after it is taken in hand
ENGAGED, ENGAGED_FOR = 7, 50  # blocks within which it stays with a fight, and ticks after its last blow
TIME_TO_CLIMB = 9  # blocks from a mob that gives chase
STANDS_STILL = 45  # ticks; a magma cube rests nearly so long between jumps
SHOT_AT, IN_THE_WATER = 12, 8  # blocks within which it shoots a creeper, and makes for the shore
PACK_SIZE, PACK_WITHIN = 3, 11  # mobs, and blocks from which they leave the time to run or put up walls
WARY, WARY_FOR = 4, 200  # more health that a fight must leave, for so many ticks after a flight
SURE_SHOT = 7  # blocks, within which an archer hits even a body that runs past
FUSE_BURNS = 7  # blocks
RECENT_HIT = 80  # ticks after a wound in which whoever shoots is taken for the cause
TALL_PACK_WITHIN = 24  # blocks
ROOFLESS = 1200  # ticks for which it builds no roof against a pack, after one that did not come
MOVED_ON = 2.5  # blocks that a stranded mob must move to count again
RESERVE = 6  # health that a fight must be expected to leave
BLAST = 4  # blocks within which a creeper breaks blocks
LURE_FROM = 6  # blocks from a creeper at which it starts to lead it away
UNDER_WAY = ("explore", "go_to")  # actions, which leave a mob behind rather than finish it

FAST = 3.5  # blocks a second; over rough ground such a mob keeps up with a sprint
TICKS_A_BLOW = {False: 80, True: 45}  # of fighting, for each blow that a slow mob lands, and a fast one
SHIELDED_FROM = 3  # mobs; more than that come from every side
HELD_OFF = 2  # fast mobs; more than that get round the sword and the shield
PAST_THE_SHIELD = {"melee": 0.7, "shoot": 0.4}  # the share of hits
BLAZE_ROUND = timing.BLAZE_FLARES + timing.BLAZE_RESTS  # ticks; about one fireball of a volley hits
FROM_THE_SIDE = 2  # how many times more an archer hits while another mob has the attention
CREEPER_HARM, MOST_DISTRACTIONS = 2, 3  # it does as much again for each other mob that takes the attention
ARMOUR_POINT = 0.035  # the share of a small hit that it stops


class Threats:
    """Judges the dangerous mobs in sight."""

    def __init__(self, player: Player) -> None:
        self._player, self._rows = player, player.facts.mobs
        self._dangerous = frozenset(
            name
            for name, row in self._rows.items()
            if row.damage and row.kind not in ("boss", "fixture") and row.moves != "fly"
        )
        self._hurt_at = -RECENT_HIT
        self._ignored: dict[int, float] = {}  # by mob, how far off it was
        self._throwers: deque[int] = deque(maxlen=8)
        self._lit: dict[int, int] = {}
        self._fled_at = -WARY_FOR
        self._roofless_until = 0
        self._stranded: dict[int, Position] = {}  # where mobs that teleport were last seen to find no way
        self._moves: dict[int, tuple[Position, int]] = {}  # by mob in sight, where it is, and when it last moved
        self.seen_at = -timing.DAY  # the tick at which there last were any

    def note_wound(self, tick: int) -> None:
        self._hurt_at, self._ignored = tick, {}

    def note_flight(self, tick: int) -> None:
        self._fled_at = tick

    def forget_wound(self) -> None:
        self._hurt_at = -RECENT_HIT

    def ignore(self, mob: Creature, distance: float) -> None:
        """Pay a mob no heed until it comes nearer than that, or harm is done; if it teleports, until it moves."""
        if self._rows[mob.name].teleports:
            if not combat.can_hit(self._player, mob):
                self._stranded = {**dict(list(self._stranded.items())[-8:]), mob.id: mob.at}
            return
        self._ignored = {**dict(list(self._ignored.items())[-8:]), mob.id: distance}

    def tactic(self, mob: Creature) -> str:
        """Return how a mob attacks. A drowned that was seen to raise a trident shoots."""
        if mob.drawing and mob.id not in self._throwers and self._rows[mob.name].variants:
            self._throwers.append(mob.id)
        return "shoot" if mob.id in self._throwers else self._rows[mob.name].behaviour

    def throws_fire(self, mob: Creature) -> bool:
        return self._rows[mob.name].projectile in volleys.THROWN

    def calls_for_a_roof(self, mob: Creature) -> bool:
        """Return whether a mob is too tall to get under one, and teleports or is not alone."""
        row = self._rows[mob.name]
        if row.teleports or row.height <= 2:
            return row.teleports
        player = self._player
        if not mob.roused or player.status.tick < self._roofless_until:
            return False
        return len(player.sight.creatures(player.position, TALL_PACK_WITHIN, [mob.name])) > 1

    def note_idle_roof(self, tick: int) -> None:
        """Note that no mob came to a roof, and so that they may have no way there."""
        self._roofless_until = tick + ROOFLESS

    def is_lit(self, mob: Creature) -> bool:
        return mob.roused and self.tactic(mob) == "explode"

    def lit_since(self, mob: Creature) -> int:
        """Return the tick at which a lit creeper was first seen so."""
        return self._lit.get(mob.id, self._player.status.tick)

    def is_fast(self, mob: Creature) -> bool:
        return self.tactic(mob) == "melee" and combat.speed_of(self._player, mob) >= FAST

    def could_throw_to_death(self, mob: Creature) -> bool:
        """Return whether the mob's next hit would throw the body into lava or an abyss, and blocks could stop that."""
        player, feet = self._player, self._player.position
        is_archer = mob.drawing or self._rows[mob.name].projectile
        if is_archer and player.dimension_type.has_chasms and self._can_block_alone(mob):
            return False  # the shield takes its shots, and blocks would bar the way on
        is_about_to = is_archer or (self.tactic(mob) == "melee" and math.dist(mob.at, feet) <= ENGAGED)
        may_build = is_about_to and player.scaffold() and not player.land.is_near(feet, 1)
        return bool(may_build and footwork.peril(player, feet, mob, DEADLY_FALL))

    def _can_block_alone(self, mob: Creature) -> bool:
        """Return whether the body has a shield, and no other mob in range shoots."""
        player = self._player
        others = (one for one in player.mobs.in_sight if one.id != mob.id and self.tactic(one) == "shoot")
        return shielding.has_shield(player) and all(math.dist(one.at, player.position) > WATCHED for one in others)

    def endangers_land(self, mob: Creature) -> bool:
        return self.tactic(mob) == "explode" and self._player.land.is_near(mob.at, BLAST)

    def is_caught_afloat(self, mob: Creature, now: Status) -> bool:
        """Return whether the body is in the water, with a mob about that swims better or shoots."""
        has_the_edge = self._rows[mob.name].moves == "dive" or self.tactic(mob) == "shoot"
        return has_the_edge and self._player.voxel_map.has(now.position, WATER)

    def in_sight(self, now: Status) -> list[Creature]:
        """Return the mobs that are after the body or will be. A server may not show that a spider is."""
        recently_hit = now.tick < self._hurt_at + RECENT_HIT
        if not (seen := self._player.sight.creatures(now.position, WATCHED, self._dangerous)):
            self._lit = {}
            return []
        threats = [
            mob
            for mob in seen
            if mob.roused
            or mob.drawing
            or (temper := tempers.temper_of(self._player, mob)) == "hostile"
            or (recently_hit and temper == "nocturnal" and math.dist(mob.at, now.position) < 3)
        ]
        if recently_hit and not threats:  # nothing else explains the wound
            near = self._player.sight.creatures(now.position, 3, self._dangerous)
            near = [mob for mob in near if not tempers.is_better_left_alone(self._player, mob)]
            threats = [mob for mob in near if self._rows[mob.name].kind == "monster"]
        self._lit = {mob.id: self._lit.get(mob.id, now.tick) for mob in threats if self.is_lit(mob)}
        self._moves = {mob.id: self._last_move(mob, now.tick) for mob in threats}
        self.seen_at = now.tick if threats else self.seen_at
        return threats

    def _last_move(self, mob: Creature, tick: int) -> tuple[Position, int]:
        at, since = self._moves.get(mob.id, (mob.at, -STANDS_STILL))
        return mob.at, since if at == mob.at else tick

    def gives_chase(self, mob: Creature) -> bool:
        """Return whether a mob is after the body, on about its level. One that finds no way stands still."""
        feet, moved_at = self._player.position, self._moves.get(mob.id, (mob.at, -STANDS_STILL))[1]
        is_level = abs(mob.at[1] - feet[1]) <= 2 + math.dist(mob.at[::2], feet[::2]) / 2
        return mob.roused and is_level and self._player.status.tick < moved_at + STANDS_STILL

    def is_pressing(self, mob: Creature, now: Status) -> bool:
        kind, distance = self.tactic(mob), math.dist(mob.at, now.position)
        if self.throws_fire(mob):  # which has an answer of its own
            return False
        if kind == "shoot" and now.tick < self._hurt_at + RECENT_HIT:
            return True
        if self.is_lit(mob):
            return distance <= FUSE_BURNS
        if (at := self._stranded.get(mob.id)) and math.dist(at, mob.at) <= MOVED_ON:
            return combat.can_hit(self._player, mob)
        if kind == "melee" and self._is_at_its_mercy(mob):
            return True
        if mob.roused and kind == "melee" and distance <= timing.MOB_REACH and self.could_throw_to_death(mob):
            return True
        is_near = distance <= min(self._too_near(mob, now), self._ignored.get(mob.id, math.inf) - 0.5)
        return is_near and not self._is_shut_out(mob, now)

    def _is_at_its_mercy(self, mob: Creature) -> bool:
        """Return whether the body can strike a mob that cannot strike back, and would be waiting when it came down."""
        player = self._player
        can_strike = not player.stance.avoids_fights and combat.can_hit(player, mob)
        return can_strike and combat.ticks_until_blow(player, mob) == math.inf

    def _too_near(self, mob: Creature, now: Status) -> float:
        player, kind = self._player, self.tactic(mob)
        if kind == "explode" and not player.stance.avoids_fights and archery.prefers_bow(player, mob):
            return SHOT_AT
        if self.endangers_land(mob):
            return LURE_FROM
        if kind == "melee" and self.is_caught_afloat(mob, now):
            return IN_THE_WATER
        if self.calls_for_a_roof(mob):  # there is no leaving it behind, and a roof takes time
            return WATCHED
        if kind == "melee" and self.gives_chase(mob) and self._is_met_from_a_pillar(mob):
            return TIME_TO_CLIMB
        stays = player.action.name not in UNDER_WAY
        if kind == "shoot" and self.could_throw_to_death(mob):
            return WATCHED
        if kind == "shoot":
            return (WATCHED if stays else SURE_SHOT) if mob.drawing else TOO_NEAR[kind]
        if stays and now.tick < player.mobs.ready_at + ENGAGED_FOR:
            return ENGAGED
        covered = combat.speed_of(player, mob) * WARNING / timing.TICKS_PER_SECOND
        return max(TOO_NEAR[kind], timing.ATTACK_REACH + covered)

    def _is_met_from_a_pillar(self, mob: Creature) -> bool:
        """Return whether the body is on a ledge; or over chasms, is on a pillar already or faces a tough mob."""
        player = self._player
        stays_up = combat.is_tough(player, mob) or combat.ticks_until_blow(player, mob) == math.inf
        return (stays_up and player.dimension_type.has_chasms) or footwork.is_a_ledge(player, player.position)

    def _is_shut_out(self, mob: Creature, now: Status) -> bool:
        """Return whether the body is in a house at home, and sees the mob only through a window."""
        player, height = self._player, self._rows[mob.name].height
        if not player.land.is_at_home(now.position):
            return False
        is_open = in_line(player.voxel_map.cells, player.palette.flags, SOLID, *now.position, *mob.at, height)
        return not is_open and is_indoors(player, now.position)

    def are_worth_a_detour(self, threats: list[Creature], now: Status) -> bool:
        """Return whether to dig round these mobs rather than walk past. One that only strikes is no reason."""
        player = self._player
        if player.stance.mode == "fight" or player.body.strength > 1:
            return False
        is_trifle = len(threats) == 1 and (self.tactic(threats[0]) == "melee" or shielding.has_shield(player))
        return not is_trifle or now.health < 2 * RESERVE

    def overwhelming_pack(self, threats: list[Creature], now: Status) -> list[Creature]:
        """Return the nearest mob of a pack that is closing in and would win, before any of them presses."""
        near = sorted((math.dist(mob.at, now.position), mob.id, mob) for mob in threats if self.tactic(mob) != "shoot")
        pack = [
            mob for distance, _, mob in near if distance <= min(PACK_WITHIN, self._ignored.get(mob.id, math.inf) - 0.5)
        ]
        if len(pack) < PACK_SIZE or self._player.stance.mode == "fight" or self._player.body.strength > 1:
            return []
        return [] if self.can_beat(pack[0], threats, now) or self._is_shut_out(pack[0], now) else pack[:1]

    def can_beat(self, foe: Creature, threats: list[Creature], now: Status) -> bool:
        """Return whether a fight should leave health to spare. One mob alone is held off by the blows themselves."""
        if len(threats) == 1 and self.tactic(foe) == "melee":
            return True
        others = [mob for mob in threats if self.tactic(mob) != "explode"]
        harm = sum(self._expected_harm(mob, foe, now, len(others) > SHIELDED_FROM) for mob in others)
        creepers = [mob for mob in threats if self.tactic(mob) == "explode"]
        is_hunting_them = any(mob.name in self._player.stance.targets for mob in creepers)
        distractions = len(others) if is_hunting_them else len(threats) - 1
        harm += CREEPER_HARM * len(creepers) * (1 + min(distractions, MOST_DISTRACTIONS))
        harm *= max(1, sum(map(self.is_fast, threats)) / HELD_OFF)
        return now.health - harm >= RESERVE + WARY * (now.tick < self._fled_at + WARY_FOR)

    def _expected_harm(self, mob: Creature, foe: Creature, now: Status, is_surrounded: bool) -> float:
        """Return the harm to expect from one mob: from an archer also while the foe is being dealt with."""
        player, row = self._player, self._rows[mob.name]
        ticks = combat.ticks_to_kill(player, row, combat.weapon_for(player, row))
        if self.tactic(mob) == "shoot":
            ticks += round(timing.SPRINT * max(0, math.dist(foe.at, now.position) - timing.ATTACK_REACH))
            hits = 0.5 + ticks / (BLAZE_ROUND if self.throws_fire(mob) else row.cooldown)
            hits *= 1 if mob.id == foe.id else FROM_THE_SIDE
        else:
            hits = ticks / TICKS_A_BLOW[self.is_fast(mob)] * (combat.ticks_until_blow(player, mob) < math.inf)
        if row.magic:
            return row.damage * hits
        withering = min(1, hits) * row.withers / timing.WITHERING
        armour = sum(player.facts.items[name].armour for name in now.worn)
        is_shielded = shielding.has_shield(player) and (mob.id == foe.id or not is_surrounded)
        return withering + (
            row.damage * hits * (1 - ARMOUR_POINT * armour) * (PAST_THE_SHIELD[self.tactic(mob)] if is_shielded else 1)
        )
