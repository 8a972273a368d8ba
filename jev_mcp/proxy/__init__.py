"""`jev-mcp proxy`: another MCP server behind the gate and the masker, through the functions that answer hooks."""
