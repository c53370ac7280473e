"""What the agent notes about mobs, people and drops, from one action to the next."""
