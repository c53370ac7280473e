"""An hour with `gitm play` on a real server, judged by a second player who is its owner."""
