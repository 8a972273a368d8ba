"""Answering one hook event. Each event is a new process, so only what it needs is imported."""
