"""Working memory for one goal, and long-term memory of plans."""
