"""What each primitive requires, how long it takes, and what it does."""
