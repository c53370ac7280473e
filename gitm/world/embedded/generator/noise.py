"""Randomness that depends only on a seed and a place."""

import math

from gitm.world.kernel import kernel


@kernel
def mix(seed: int, a: int, b: int, c: int) -> int:
    """A hash of 62 bits. The products wrap around, as compiled integers do."""
    h = seed ^ (a * 0x1E3779B97F4A7C15) ^ (b * 0x42B2AE3D27D4EB4F) ^ (c * 0x165667B19E3779F9)
    h = (h ^ (h >> 30 & 0x3FFFFFFFF)) * 0x3F58476D1CE4E5B9
    h = (h ^ (h >> 27 & 0x1FFFFFFFFF)) * 0x14D049BB133111EB
    return (h ^ (h >> 31 & 0x1FFFFFFFF)) & 0x3FFFFFFFFFFFFFFF


@kernel
def chance(seed: int, a: int, b: int, c: int) -> float:
    """Uniform from 0 to 1."""
    return (mix(seed, a, b, c) >> 10) / (1 << 52)


@kernel
def _plane(seed: int, x: float, layer: int, z: float) -> float:
    ix, iz = math.floor(x), math.floor(z)
    fx, fz = x - ix, z - iz
    fx, fz = fx * fx * (3 - 2 * fx), fz * fz * (3 - 2 * fz)
    near = chance(seed, ix, layer, iz) * (1 - fx) + chance(seed, ix + 1, layer, iz) * fx
    far = chance(seed, ix, layer, iz + 1) * (1 - fx) + chance(seed, ix + 1, layer, iz + 1) * fx
    return 2 * (near * (1 - fz) + far * fz) - 1


@kernel
def noise2(seed: int, field: int, x: float, z: float, scale: float) -> float:
    """Smooth noise from -1 to 1. Each field's grid is turned and shifted, so that no two line up."""
    return _plane(seed, (0.8 * x + 0.6 * z) / scale + 0.37 * field, field, (0.8 * z - 0.6 * x) / scale + 0.61 * field)


@kernel
def noise3(seed: int, field: int, x: float, y: float, z: float, scale: float, rise: float) -> float:
    seed = mix(seed, field, 0, 0)
    u, v = (0.8 * x + 0.6 * z) / scale + 0.37 * field, (0.8 * z - 0.6 * x) / scale + 0.61 * field
    w = y / rise + chance(seed, 1, 2, 3)
    layer = math.floor(w)
    f = (w - layer) ** 2 * (3 - 2 * (w - layer))
    return _plane(seed, u, layer, v) * (1 - f) + _plane(seed, u, layer + 1, v) * f
