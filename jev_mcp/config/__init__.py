"""Settings: where they are kept, what they may hold, and how their layers combine."""
