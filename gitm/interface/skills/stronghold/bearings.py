"""Where a stronghold is, by the flights of thrown eyes. They point to a corner of the chunk with its first stairs."""

import math
from typing import NamedTuple

import numpy as np

from gitm.game.dimensions.end_portal import EYE_FLIES, FIRST_RING
from gitm.game.palette import Column

FURTHEST = 4000  # blocks
OFF_THE_RING = 0.02  # how likely a stronghold is there, beside one in the first ring
SURE = 0.9
DISAGREES = 25  # in squared errors; then the older eyes flew to another stronghold
SHORT_OF_IT, ASIDE, LEAST_ASIDE = 0.9, 0.1, 20  # the next throw's place, as parts of the least likely distance


class Bearing(NamedTuple):
    """What was seen of one throw."""

    x: float
    z: float
    angle: float
    error: float  # the standard deviation of the angle
    sank: bool  # as it does only close to its goal


class StrongholdEstimate(NamedTuple):
    """The likeliest corner, and where to throw next if that is not sure."""

    corner: Column
    next_throw: Column | None


def estimate(bearings: list[Bearing], ruled_out: list[Column]) -> StrongholdEstimate:
    """Weigh the corner of each chunk along the last bearing by all of them. There must be one."""
    last, steps = bearings[-1], np.arange(-FURTHEST, FURTHEST + 1, 16)
    xs, zs = np.meshgrid(steps + last.x // 16 * 16, steps + last.z // 16 * 16)
    ahead, right = math.cos(last.angle), math.sin(last.angle)
    along, across = (xs - last.x) * ahead + (zs - last.z) * right, (zs - last.z) * ahead - (xs - last.x) * right
    near = (along > -16) & (abs(across) < 5 * last.error * along + 16)
    xs, zs, along = xs[near], zs[near], along[near]
    misfit = np.zeros(len(xs))
    for x, z in ruled_out:
        misfit[(xs == x) & (zs == z)] = DISAGREES
    for one in reversed(bearings):
        off = (np.arctan2(zs - one.z, xs - one.x) - one.angle + math.pi) % math.tau - math.pi
        more = (off / one.error) ** 2 + DISAGREES * ((np.hypot(xs - one.x, zs - one.z) <= EYE_FLIES) != one.sank)
        if one is not last and (misfit + more).min() > misfit.min() + DISAGREES:
            break
        misfit += more
    in_ring = (FIRST_RING[0] <= np.hypot(xs, zs)) & (np.hypot(xs, zs) <= FIRST_RING[1])
    odds = np.exp((misfit.min() - misfit) / 2 - along / 1000) * np.where(in_ring, 1, OFF_THE_RING)
    odds /= odds.sum()
    corner = int(xs[odds.argmax()]), int(zs[odds.argmax()])
    if odds.max() >= SURE:
        return StrongholdEstimate(corner, None)
    order = along.argsort()
    least = float(along[order][np.searchsorted(odds[order].cumsum(), 0.1)])
    far, aside = SHORT_OF_IT * least, max(LEAST_ASIDE, ASIDE * least)
    return StrongholdEstimate(
        corner, (round(last.x + far * ahead - aside * right), round(last.z + far * right + aside * ahead))
    )
