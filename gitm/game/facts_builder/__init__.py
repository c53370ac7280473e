"""Makes the file of game facts from minecraft-data and our own tables."""
