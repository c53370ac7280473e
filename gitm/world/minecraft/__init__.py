"""A real server, played through a mineflayer bot. The JavaScript in ``driver`` does only primitives."""
