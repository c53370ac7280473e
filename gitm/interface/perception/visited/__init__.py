"""Where the agent has been, so that it finds its way back and searches new ground."""
