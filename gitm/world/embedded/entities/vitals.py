"""Health, hunger, breath and fire."""

import math
from collections.abc import Callable
from dataclasses import dataclass

from gitm.game.rows import FIRES, Block, Item
from gitm.game.timing import FULL_AIR, FULL_FOOD, FULL_HEALTH, SAFE_FALL, WELL_FED, WITHERING

PULSE = 10  # ticks; the game lets the surroundings hurt a player this often
BURNING, SINGED = 300, 160  # ticks of fire after lava, and after standing in fire
CATCHES_FIRE = 20  # ticks of standing in it
POISONING = 25  # ticks a point
SLOW_HEALING = 80  # ticks a point; starving is as slow
HARM = {"lava": 4, "soul_fire": 2}  # in a pulse; any other hazard does 1
HOT = ("lava", "magma_block", *FIRES)  # the hazards that armour lessens. It does nothing against burning on
STARVES_TO = {"peaceful": FULL_HEALTH, "easy": 10, "normal": 1, "hard": 0}

# Exhaustion. Four of it cost a point of saturation, or else of food. Walking is free.
EXHAUSTION_PER_POINT = 4
HEALING, BLOW, JUMP, STROKE, DIG = 6, 0.1, 0.05, 0.01, 0.005
SPRINTED_BLOCK, SPRINTING_JUMP = 0.1, 0.2


@dataclass
class Vitals:
    """Holds a player's health, hunger, air and burning, and updates them by the game's rules."""

    health: float = FULL_HEALTH
    air: int = FULL_AIR
    fire: int = 0
    poison: int = 0  # the ticks left of it
    wither: int = 0  # likewise
    in_fire: int = 0  # the ticks for which it has stood in fire
    food: int = FULL_FOOD
    saturation: float = 5
    exhaustion: float = 0
    waited: int = 0  # for the next point of healing or starving
    hurt_by: str = ""  # what last did harm: a mob, or a hazard such as lava

    def at_ease(self, floor: Block, feet: Block, head: Block, difficulty: str) -> bool:
        """Return whether nothing would change with time, so that no update has to be scheduled."""
        mending = self.health < FULL_HEALTH and self.food >= WELL_FED
        starving = not self.food and self.health > STARVES_TO[difficulty]
        return self.is_safe(floor, feet, head) and not (mending or starving or self.poison or self.wither)

    @property
    def is_ailing(self) -> bool:
        return bool(self.fire or self.poison or self.wither)

    def is_safe(self, floor: Block, feet: Block, head: Block) -> bool:
        return self.air == FULL_AIR and not self.fire and head.shape != "water" and not _hazard(floor, feet, head)

    def pulse(self, floor: Block, feet: Block, head: Block, difficulty: str, armour: Callable[[float], float]) -> None:
        """Let half a second go by. `armour` takes a hit, and returns how much of it gets through."""
        shapes = feet.shape, head.shape
        self.fire = BURNING if "lava" in shapes else 0 if "water" in shapes else max(0, self.fire - PULSE)
        if feet.name in FIRES and self.in_fire >= CATCHES_FIRE:
            self.fire = max(self.fire, SINGED)
        self.in_fire = self.in_fire + PULSE if feet.name in FIRES else 0
        self.air = max(0, self.air - PULSE) if head.shape == "water" else min(FULL_AIR, self.air + 4 * PULSE)
        if hazard := _hazard(floor, feet, head):
            harm = HARM.get(hazard, 1)
            self.hurt(armour(harm) if hazard in HOT else harm, hazard)
        elif self.air == 0:
            self.hurt(1, "drowning")
        elif self.fire:
            self.hurt(0.5, "fire")
        if self.poison:
            self._sicken()
        if self.wither:
            self.wither -= PULSE
            if self.wither % WITHERING == 0:
                self.hurt(1, "wither")
        if self.health > 0:
            self._digest(difficulty)

    def hurt(self, points: float, cause: str) -> None:
        """Lose health, and note the cause in case it kills."""
        self.health, self.hurt_by = round(self.health - points, 3), cause

    def land(self, fallen: int, feet: Block) -> None:
        if feet.shape != "water" and fallen > SAFE_FALL:
            self.hurt(fallen - SAFE_FALL, "fall")

    def eat(self, item: Item) -> None:
        self.food = min(FULL_FOOD, self.food + int(item.food))
        self.saturation = min(self.food, self.saturation + item.saturation)
        self.exhaustion += item.sickens

    def tire(self, exhaustion: float, difficulty: str) -> None:
        self.exhaustion += exhaustion
        while self.exhaustion >= EXHAUSTION_PER_POINT:
            self.exhaustion -= EXHAUSTION_PER_POINT
            if self.saturation:
                self.saturation = max(0, self.saturation - 1)
            elif difficulty != "peaceful":
                self.food = max(0, self.food - 1)

    def _sicken(self) -> None:
        """Let poison work for one pulse. It stops short of killing."""
        doses, self.poison = math.ceil(self.poison / POISONING), max(0, self.poison - PULSE)
        if math.ceil(self.poison / POISONING) < doses and self.health > 1:
            self.hurt(1, "poison")

    def _digest(self, difficulty: str) -> None:
        self.waited += PULSE
        wounded = self.health < FULL_HEALTH
        if wounded and self.food == FULL_FOOD and self.saturation:
            self._heal(min(self.saturation, HEALING) / HEALING, difficulty)
        elif self.waited < SLOW_HEALING:
            return
        elif wounded and self.food >= WELL_FED:
            self._heal(1, difficulty)
        elif not self.food and self.health > STARVES_TO[difficulty]:
            self.hurt(1, "starvation")
        self.waited = 0

    def _heal(self, points: float, difficulty: str) -> None:
        self.health = min(FULL_HEALTH, round(self.health + points, 3))
        self.tire(points * HEALING, difficulty)


def scaled(damage: float, difficulty: str) -> float:
    """Scale a mob's damage from normal difficulty to this one."""
    return {"peaceful": 0, "easy": min(damage / 2 + 1, damage), "normal": damage, "hard": damage * 1.5}[difficulty]


def through_armour(damage: float, points: float, toughness: float) -> float:
    return damage * (1 - min(20, max(points / 5, points - 4 * damage / (toughness + 8))) / 25)


def _hazard(floor: Block, feet: Block, head: Block) -> str | None:
    """Return what harms a body that touches these blocks: lava, suffocation, or a block such as a cactus."""
    if "lava" in (feet.shape, head.shape):
        return "lava"
    if head.shape == "solid" and "clear" not in head.traits and "tree" not in head.traits:
        return "suffocation"
    return feet.name if "hurts" in feet.traits else floor.name if "hurts" in floor.traits else None
