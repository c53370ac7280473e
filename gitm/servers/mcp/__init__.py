"""`gitm mcp`: a play session, offered to an assistant as tools of the Model Context Protocol."""
