"""What things cost in game ticks, and the limits of a player's body."""

from dataclasses import dataclass
from typing import Literal

Difficulty = Literal["peaceful", "easy", "normal", "hard"]

TICKS_PER_SECOND = 20

WALK = TICKS_PER_SECOND / 4.317  # per block
SPRINT = TICKS_PER_SECOND / 5.612
ACCELERATE = 2  # to get up to speed from a standstill
JUMP = 10  # onto a block one higher, or onto one placed under the feet
SWIM = 10  # per block, in any direction
SPRINT_SWIM = TICKS_PER_SECOND / 3.92  # per block, along water that is deep enough to dive into
ROW = TICKS_PER_SECOND / 8  # per block
GET_UNDER_WAY = 9  # what a boat loses in getting up to speed
LAUNCH, BREAK_BOAT = 12, 40  # to set a boat down and get in; to get out and punch it to pieces
WADE_IN_LAVA = 25
ON_SOUL_SAND = 4.317 / 2.508  # how many times longer a step takes
CLIMB_UP, CLIMB_DOWN = TICKS_PER_SECOND / 2.35, TICKS_PER_SECOND / 3  # per block of a ladder
DIG_PAUSE = 6  # after a block that did not break at once
PLACE = 4
PLACE_FROM_EDGE = 14  # sneaking to the edge to place against the block stood on
TOGGLE = 4  # to open or shut a door
EQUIP = 1
WINDOW = 10  # to open a crafting grid or furnace and close it again
CRAFT = 5  # per filling of the grid
SMELT = 200
PICKUP_DELAY = 10
EAT = 32
DRAW = 20  # of a bow
STARE = 10  # an enderman minds one of half that
SHIELD_DELAY = 5  # from raising a shield until it blocks
JUMP_PEAK, JUMP_LANDING = 7, 12  # from a jump on the spot until the body falls, and until it can jump again
HURT_COOLDOWN = 10  # after a blow, another does no harm for so long
FUSE = 30  # a creeper's
BLAZE_FLARES, BLAZE_RELOADS, BLAZE_RESTS = 60, 6, 100  # before its volley, after each shot, and after the volley
VOLLEY = 3  # a blaze's shots
GHAST_SHRIEKS = 10  # before it shoots
FIREBALL_THRUST, FIREBALL_DRAG = 0.1, 0.95  # blocks a tick that it gains in each, and the share of speed that it keeps
WITHERING = 40  # for each point that the effect takes
SLEEP = 100
BITE = (100, 600)  # the wait for a fish
LAYING = (6000, 12000)  # from one egg to the next
RANDOM_TICK = 4096 / 3  # the mean time between one block's chances to grow

DAY = 24000
NIGHT = range(13188, 22812)  # dark enough outdoors for monsters to spawn
SUNLESS = range(12542, 23460)  # beds can be used, and nothing burns

REACH = 4.5
ATTACK_REACH = 3  # the reach for a mob
MOB_REACH = 1.8  # from which a mob strikes
BLAZE_REACH = 2  # within which a blaze strikes and does not shoot
FUSE_RANGE = 3  # from which a creeper lights its fuse
CAST = 8  # of a fishing rod
EYE_HEIGHT = 1.62
SAFE_FALL = 3
KNOCKBACK = 2  # blocks that a hit throws a mob or a player
SIMULATED = 12  # chunks from a player within which dropped items age: the default simulation distance
FULL_HEALTH = 20
FULL_FOOD = 20
WELL_FED = 18  # from here up, wounds heal
TOO_HUNGRY_TO_SPRINT = 6  # with this much food, or less
CRITICAL = 1.5  # what a critical hit multiplies a blow by
FULL_AIR = 300
SLOTS = 36


@dataclass(frozen=True)
class Preset:
    """Sets how strong the agent is, and how long an episode may last."""

    name: str
    boost: float  # of digging speed and of strength
    time_limit: float  # game seconds


PRESETS = {preset.name: preset for preset in (Preset("vanilla", 1, 1800), Preset("paper", 100, 600))}


def until_night(time_of_day: int) -> float:
    """Return the seconds until nightfall, or 0 at night."""
    return 0 if time_of_day in NIGHT else (NIGHT.start - time_of_day) % DAY / TICKS_PER_SECOND


def fireball_speed_after(speed: float) -> float:
    """Return a fireball's speed one tick later."""
    return (speed + FIREBALL_THRUST) * FIREBALL_DRAG


def fireball_ticks(blocks: float) -> int:
    """Return how long a fireball takes to fly so far from where it was shot."""
    ticks, speed = 0, FIREBALL_THRUST
    while blocks > 0:
        ticks, blocks, speed = ticks + 1, blocks - speed, fireball_speed_after(speed)
    return ticks


def fall_ticks(blocks: int) -> int:
    ticks, fallen, speed = 0, 0.0, 0.0
    while fallen < blocks:
        speed = (speed + 0.08) * 0.98
        fallen += speed
        ticks += 1
    return ticks
