"""jev_batch: the same questions about many states."""
