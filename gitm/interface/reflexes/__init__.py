"""What the body does before any plan."""
