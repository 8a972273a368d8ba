"""How well a boolean question tells its yeses from its noes."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from jev_mcp.calibration.sample import Case
from jev_mcp.calibration.statistics import Estimate, auc, rate
from jev_mcp.policies.policy import Criterion
from jev_mcp.verdicts import Verdict

WORST_SHOWN = 5


class Point(NamedTuple):
    case: Case
    label: bool
    probability: float


class AtCut(NamedTuple):
    cut: float
    caught: int
    positives: int
    false_alarms: int
    negatives: int

    @property
    def fractions(self) -> dict[str, tuple[int, int]]:
        return {
            "catches": (self.caught, self.positives),
            "false_alarms": (self.false_alarms, self.negatives),
            "precision": (self.caught, self.caught + self.false_alarms),
        }

    def as_json(self) -> dict[str, Any]:
        rates = {name: rate(*fraction) for name, fraction in self.fractions.items()}
        return self._asdict() | {"rates": {name: each and each._asdict() for name, each in rates.items()}}


class BooleanFigures:
    def __init__(self, criterion: Criterion, points: Sequence[Point]) -> None:
        self.criterion = criterion
        self.points = points
        self.yeses = [point.probability for point in points if point.label]
        self.noes = [point.probability for point in points if not point.label]
        self.auc: Estimate | None = auc(self.yeses, self.noes)
        self.policy_cuts: dict[Verdict, float] = {cut.verdict: cut.at for cut in criterion.cuts}

    def at(self, cut: float) -> AtCut:
        caught, alarms = (sum(score >= cut for score in scores) for scores in (self.yeses, self.noes))
        return AtCut(cut, caught, len(self.yeses), alarms, len(self.noes))

    def worst(self) -> list[Point]:
        """The answers that lie furthest from their labels."""
        return sorted(self.points, key=lambda point: -round(abs(point.label - point.probability), 9))[:WORST_SHOWN]

    def suggested_cuts(self) -> dict[Verdict, float]:
        """Ask below every yes, and block above every no, each in the middle of its gap. No new kind of cut is added."""
        if self.auc is None or self.auc.value <= 0.5:
            return {}
        lowest_yes, highest_no = min(self.yeses), max(self.noes)
        gaps: dict[Verdict, tuple[float, float]] = {
            "ask": (max((score for score in self.noes if score < lowest_yes), default=0), lowest_yes),
            "block": (highest_no, min((score for score in self.yeses if score > highest_no), default=highest_no)),
        }
        kinds = self.policy_cuts.keys() or {"ask"}
        return {verdict: _middle(*gap) for verdict, gap in gaps.items() if verdict in kinds and gap[0] < gap[1]}


def _middle(low: float, high: float) -> float:
    """In three decimals, unless the gap is too narrow for that."""
    middle = (low + high) / 2
    return next((cut for digits in range(3, 17) if low < (cut := round(middle, digits)) < high), high)
