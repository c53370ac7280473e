"""What an agent is asked to do, and how that is scored."""
