"""Where to click and which way to look, so that a placed block gets the properties that were asked for."""

import math
from dataclasses import dataclass

from gitm.game import block_states, fixtures
from gitm.game.block_states import COMPASS, DIRECTIONS, OPPOSITE, Orientation, Properties, ahead, turned
from gitm.game.palette import Position, shifted
from gitm.world.mechanics.legality import BlockAt, require

FACES = ("up", "south", "east", "north", "west", "down")  # of the clicked block, the best first
AXES = {"x": ("east", "west"), "y": ("up", "down"), "z": ("south", "north")}
OFF_CENTRE = 0.25


@dataclass(frozen=True)
class Click:
    """A click on one face of a block. A click on an empty cell places into that cell."""

    against: Position
    face: Position
    cursor: tuple[float, float, float]  # within the clicked block
    look: Position | None  # the way to look meanwhile, if that matters


def click_for(block: BlockAt, feet: Position, name: str, at: Position, wanted: Properties) -> Click:
    """Return the click that places a block. It is on the cell itself only if no neighbour will do."""
    if name.endswith("_bed") and "facing" not in wanted:
        wanted = {"facing": _room_for_bed(block, feet, at)}
    faces = _faces(name, wanted)
    backs = {face: block(ahead(at, OPPOSITE[face])) for face in faces}
    usable = [face for face, back in backs.items() if back.shape == "solid" and "opens" not in back.traits]
    if name.endswith("_slab"):
        usable = [face for face in usable if backs[face].name != name]  # or that one might become double
    holding = [face for face in usable if DIRECTIONS[OPPOSITE[face]] in fixtures.holders(name)]
    face = next((face for face in holding if fixtures.is_full(backs[face])), (usable or faces)[0])
    against = ahead(at, OPPOSITE[face]) if usable else at
    return Click(against, DIRECTIONS[face], _cursor(face, wanted), _look(name, wanted))


def click_to_double(at: Position, half: str) -> Click:
    """Return the click that adds the other half to a slab."""
    return Click(at, DIRECTIONS["down" if half == "top" else "up"], (0.5, 0.5, 0.5), None)


def _faces(name: str, wanted: Properties) -> list[str]:
    """Return the faces, of whichever block, on which a click gives these properties."""
    kind, facing = block_states.orientation(name), wanted.get("facing")
    if way := fixtures.holder(name, wanted):
        return [OPPOSITE[face] for face, normal in DIRECTIONS.items() if normal == way]
    if facing and kind in (Orientation.WALL, Orientation.INTO):
        return [facing if kind is Orientation.WALL else OPPOSITE[facing]]
    if "axis" in wanted:
        return list(AXES[wanted["axis"]])
    if name.endswith(("_door", "_bed")) or wanted.get("hanging") == "false":
        return ["up"]
    if wanted and name.endswith(("_stairs", "_slab", "_trapdoor")):
        sides = [facing] if facing and name.endswith("_trapdoor") else COMPASS
        return ["down" if _is_top(wanted) else "up", *sides]
    return list(FACES)


def _is_top(wanted: Properties) -> bool:
    return "top" in (wanted.get("half"), wanted.get("type"))


def _cursor(face: str, wanted: Properties) -> tuple[float, float, float]:
    x, y, z = (0.5 + 0.5 * n for n in DIRECTIONS[face])
    if face in COMPASS:
        y += OFF_CENTRE if _is_top(wanted) else -OFF_CENTRE
    elif "hinge" in wanted and "facing" in wanted:
        dx, _, dz = DIRECTIONS[turned(wanted["facing"], 1 if wanted["hinge"] == "right" else -1)]
        x, z = x + OFF_CENTRE * dx, z + OFF_CENTRE * dz
    return x, y, z


def _look(name: str, wanted: Properties) -> Position | None:
    kind = block_states.orientation(name)
    if not (facing := wanted.get("facing")):
        return None
    if kind is Orientation.SIDEWAYS:
        return DIRECTIONS[turned(facing, -1)]
    is_away = kind is Orientation.AWAY or wanted.get("face") in ("floor", "ceiling")
    return DIRECTIONS[facing if is_away else OPPOSITE[facing]]


def _room_for_bed(block: BlockAt, feet: Position, foot: Position) -> str:
    """Return the way to face, which is where its head goes: onto a floor, and away from the body, if that can be."""
    heads = {ahead(foot, facing): facing for facing in COMPASS}
    free = [at for at in heads if "replaceable" in block(at).traits and at not in (feet, shifted(feet, 0, 1, 0))]
    require(free, "there is no room for a bed")
    return heads[max(free, key=lambda at: (block(shifted(at, 0, -1, 0)).shape == "solid", math.dist(at, feet)))]
