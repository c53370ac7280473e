"""The milestones that are no items."""

# Each with the world's statistic that shows it.
FEATS = {"nether": "enter nether", "stronghold": "enter stronghold", "end": "enter end", "dragon": "kill ender_dragon"}
