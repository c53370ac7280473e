"""Living in one world: what is remembered of it between runs, its chests, and getting things back after a death."""
