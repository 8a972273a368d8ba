"""Fast, typed judgements for agents."""

__version__ = "0.1.0"
