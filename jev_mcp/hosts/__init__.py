"""The agents that jev-mcp serves: answering their hooks, and editing their settings."""
