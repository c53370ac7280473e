"""The game's rules, as data and as pure functions of that data."""
