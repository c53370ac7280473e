"""Turns an episode's events into pictures: the same reel feeds the page and the video."""
