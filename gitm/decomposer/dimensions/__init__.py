"""Plans that lead through other dimensions: the portals, what to take along, and the order of the steps."""
