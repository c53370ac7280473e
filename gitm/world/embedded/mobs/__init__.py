"""Mobs: where they appear, how they move, and what they do. Each kind is a row of the game's facts."""
