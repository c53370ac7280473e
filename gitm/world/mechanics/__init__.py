"""Rules that a world applies to true blocks, and that the agent predicts from the blocks that it knows."""
