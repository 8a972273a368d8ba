"""Rates and their 95% intervals."""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from typing import NamedTuple

Z = 1.959964


class Estimate(NamedTuple):
    value: float
    lower: float
    upper: float


def rate(hits: int, total: int) -> Estimate | None:
    """With Wilson's interval, which stays honest at 0 and at 1."""
    if not total:
        return None
    middle = (hits + Z**2 / 2) / (total + Z**2)
    reach = Z * math.sqrt(hits * (total - hits) / total + Z**2 / 4) / (total + Z**2)
    return Estimate(hits / total, middle - reach if hits else 0.0, middle + reach if hits < total else 1.0)


def auc(yeses: Sequence[float], noes: Sequence[float]) -> Estimate | None:
    """The chance that a yes outscores a no; ties count half."""
    if not yeses or not noes:
        return None
    ranked = sorted(noes)
    pairs = len(yeses) * len(noes)
    area = sum(bisect_left(ranked, score) + bisect_right(ranked, score) for score in yeses) / 2 / pairs
    others = (len(yeses) + len(noes)) / 2 - 1

    # Every true area that lies within Z of its own standard errors of this one, as in Wilson's interval.
    def bound(outside: float) -> float:
        inside = area
        for _ in range(40):
            true = (inside + outside) / 2
            variance = true * (1 - true) * (1 + others * ((1 - true) / (2 - true) + true / (1 + true))) / pairs
            inside, outside = (true, outside) if (true - area) ** 2 <= Z**2 * variance else (inside, true)
        return inside

    return Estimate(area, bound(0), bound(1))


def records_to_show(target: float) -> int | None:
    """How many records, all of them right, put a rate's lower bound at the target. None if no number does."""
    return math.ceil(Z**2 * target / (1 - target)) if target < 1 else None
