"""How often a choice or a score agrees with its label."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from jev_mcp.calibration.booleans import WORST_SHOWN
from jev_mcp.calibration.sample import Case
from jev_mcp.policies.policy import Criterion

_CONFIDENCES = (0, 0.5, 0.7, 0.9)


class Pick(NamedTuple):
    case: Case
    label: str
    answer: str
    value: float | None  # the score, or the probability of the labelled option
    confidence: float | None


class AtConfidence(NamedTuple):
    confidence: float  # at least
    agreed: int
    records: int


class CategoryFigures:
    def __init__(self, criterion: Criterion, picks: Sequence[Pick]) -> None:
        self.criterion = criterion
        self.picks = picks
        self.outcomes = criterion.question.outcomes

    @property
    def fractions(self) -> dict[str, tuple[int, int]]:
        hits = {"agreement": sum(pick.label == pick.answer for pick in self.picks)}
        if self.criterion.question.levels:
            hits["within_one"] = sum(self._distance(pick) <= 1 for pick in self.picks)
        return {name: (count, len(self.picks)) for name, count in hits.items()}

    def confusion(self) -> dict[str, dict[str, int]]:
        """By label, then by answer, for the outcomes that occur."""
        counts = Counter((pick.label, pick.answer) for pick in self.picks)
        names = [name for name in self.outcomes if any(name in pair for pair in counts)]
        return {label: {answer: counts[label, answer] for answer in names} for label in names}

    def by_confidence(self) -> list[AtConfidence]:
        rated = [(pick.confidence, pick.label == pick.answer) for pick in self.picks if pick.confidence is not None]
        floors = sorted({*_CONFIDENCES, self.criterion.min_confidence}) if rated else []
        kept = {floor: [agreed for confidence, agreed in rated if confidence >= floor] for floor in floors}
        return [AtConfidence(floor, sum(each), len(each)) for floor, each in kept.items()]

    def worst(self) -> list[Pick]:
        """The wrong answers that are furthest off, and then surest."""
        wrong = [pick for pick in self.picks if pick.label != pick.answer]
        return sorted(wrong, key=lambda pick: (-self._distance(pick), -(pick.confidence or 0)))[:WORST_SHOWN]

    def _distance(self, pick: Pick) -> int:
        if not self.criterion.question.levels:
            return int(pick.label != pick.answer)
        return abs(self.outcomes.index(pick.label) - self.outcomes.index(pick.answer))
