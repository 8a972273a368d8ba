"""Putting jev-mcp into a host's settings, taking it out, and checking what is there."""
