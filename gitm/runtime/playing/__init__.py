"""The session of `gitm play` and `gitm mcp`: a bot that stays in the world and takes orders."""

from gitm.agent.owners.order import Order
from gitm.runtime.playing.opening import open_play
from gitm.runtime.playing.session import PlaySession

__all__ = ["Order", "PlaySession", "open_play"]
