"""Decides, from what the world shows, whether a task is done and which milestones were reached."""
