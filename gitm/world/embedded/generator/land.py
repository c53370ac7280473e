"""The height and climate of each column."""

from gitm.game.palette import SEA_LEVEL
from gitm.world.embedded.generator.noise import noise2
from gitm.world.kernel import kernel

# A zone is one of these four, or else FIRST_CLIMATE + 4 * warmth + wetness, both from 0 to 3.
OCEAN, RIVER, BEACH, HILLS, FIRST_CLIMATE = range(5)


@kernel
def _quarter(value: float, edge: float) -> int:
    return int(value > -edge) + int(value > 0) + int(value > edge)


@kernel
def column(seed: int, x: int, z: int) -> tuple[int, int]:
    """The y of the topmost ground, and the zone."""
    rough = noise2(seed, 1, x, z, 56) + 0.35 * noise2(seed, 2, x, z, 19)
    inland = noise2(seed, 3, x, z, 620) + 0.3 * noise2(seed, 4, x, z, 170) + 0.62
    peaks = max(0.0, noise2(seed, 5, x, z, 260) + 0.08 * rough - 0.1)
    land = min(1.0, max(0.0, inland * 3))
    height = SEA_LEVEL + 1 + max(-26.0, min(5.5, inland * (70 if inland < 0 else 22))) + rough * (2 + 4 * land)
    height += land * peaks * (42 + 52 * peaks + 12 * rough)
    valley = 1 - abs(noise2(seed, 6, x, z, 380) + 0.04 * rough) / 0.075
    river = valley > 0 and height > SEA_LEVEL - 5 and peaks < 0.3
    if river:
        height += (SEA_LEVEL - 5 - height) * min(1.0, 1.5 * valley) * min(1.0, (0.3 - peaks) * 8)
    top = int(height)
    if top <= SEA_LEVEL and (river or inland > 0.15):
        return top, RIVER
    if top <= SEA_LEVEL + 1 and inland <= 0.15:
        return top, OCEAN if top < SEA_LEVEL else BEACH
    if top > 108:
        return top, HILLS
    warmth = _quarter(noise2(seed, 7, x, z, 640) + 0.02 * rough, 0.52)
    wetness = _quarter(noise2(seed, 8, x, z, 300) + 0.03 * rough, 0.38)
    return top, FIRST_CLIMATE + 4 * warmth + wetness


@kernel
def is_cave_mouth(seed: int, x: int, z: int) -> bool:
    """Whether caves may break through the surface here."""
    return noise2(seed, 9, x, z, 40) > 0.55
