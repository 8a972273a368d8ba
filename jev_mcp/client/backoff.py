"""How long to wait after failures in a row."""

import math


def backoff(first: float, repeats: int, longest: float = math.inf) -> float:
    """`first` seconds, doubled for each time that the failure has repeated."""
    return min(first * 2.0 ** min(repeats, 16), longest)
