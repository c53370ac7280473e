"""Health, breath and fire."""

from dataclasses import dataclass

from gitm.game.facts import Block
from gitm.game.timing import FULL_AIR, FULL_HEALTH, SAFE_FALL

PULSE = 10  # ticks; the game lets the surroundings hurt a player this often
BURNING = 300


@dataclass
class Vitals:
    health: float = FULL_HEALTH
    air: int = FULL_AIR
    fire: int = 0

    def at_ease(self, floor: Block, feet: Block, head: Block) -> bool:
        return self.air == FULL_AIR and not self.fire and head.shape != "water" and not _harm(floor, feet, head)

    def pulse(self, floor: Block, feet: Block, head: Block) -> None:
        shapes = feet.shape, head.shape
        self.fire = BURNING if "lava" in shapes else 0 if "water" in shapes else max(0, self.fire - PULSE)
        self.air = max(0, self.air - PULSE) if head.shape == "water" else min(FULL_AIR, self.air + 4 * PULSE)
        self.health -= max(_harm(floor, feet, head), 1 if self.air == 0 else 0, 0.5 if self.fire else 0)

    def land(self, fallen: int, feet: Block) -> None:
        if feet.shape != "water":
            self.health -= max(0, fallen - SAFE_FALL)


def _harm(floor: Block, feet: Block, head: Block) -> int:
    if "lava" in (feet.shape, head.shape):
        return 4
    buried = head.shape == "solid" and "clear" not in head.traits and "tree" not in head.traits
    return int(buried or "hurts" in feet.traits or "hurts" in floor.traits)
