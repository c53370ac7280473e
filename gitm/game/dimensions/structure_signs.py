"""The structures that a player can set out to find."""

from gitm.game.dimensions.end_portal import FRAME, STRONGHOLD

# What is found only in each, and so tells its dimension and the kit for it. The last is a block well inside it.
STRUCTURE_SIGNS = {"fortress": ("blaze", "nether_wart"), STRONGHOLD: (FRAME,)}
EYES_TO_THROW = 5  # enough to find a stronghold, though some shatter
