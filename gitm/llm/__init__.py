"""Access to chat models."""
