"""`--require`: what a run must show."""

import operator
import re
from typing import NamedTuple

from jev_mcp.calibration.booleans import BooleanFigures
from jev_mcp.calibration.measures import Figures
from jev_mcp.calibration.statistics import Estimate, rate, records_to_show
from jev_mcp.errors import InputError
from jev_mcp.policies.policy import Criterion, Policy
from jev_mcp.records.record import listed

_AT_A_CUT = ("catches", "false_alarms", "precision")
_MEASURES = {"boolean": (*_AT_A_CUT, "auc"), "choice": ("agreement",), "score": ("agreement", "within_one")}
_COUNTED = {"catches": "records labelled yes", "false_alarms": "records labelled no", "precision": "flagged records"}
_OPERATORS = {">=": operator.ge, ">": operator.gt, "<=": operator.le, "<": operator.lt}
_NUMBER = r"\d+\.?\d*|\.\d+"
_GRAMMAR = re.compile(
    rf"(?:(?P<bound>lower|upper)\s*\(\s*)?(?P<question>[^\s(][^(]*)\.(?P<measure>\w+)\s*(?(bound)\))\s*"
    rf"(?P<operator>[<>]=?)\s*(?P<target>{_NUMBER})\s*(?P<percent>%)?(?:\s*at\s+(?P<cut>ask|block|{_NUMBER}))?"
)


class Requirement(NamedTuple):
    text: str
    question: str
    measure: str
    bound: str  # the field of an Estimate
    operator: str
    target: float
    cut: float | None

    def holds(self, value: float) -> bool:
        return bool(_OPERATORS[self.operator](round(value, 12), round(self.target, 12)))

    def proved(self, estimate: Estimate) -> bool:
        return self.holds(estimate.lower) and self.holds(estimate.upper)


class Finding(NamedTuple):
    requirement: Requirement
    met: bool
    estimate: Estimate | None
    fraction: tuple[int, int] | None = None
    too_small: bool = False  # the estimate meets it, and the sample's interval does not
    note: str = ""


def parse_requirement(text: str, policy: Policy) -> Requirement:
    try:
        return _parsed(text.strip(), policy)
    except InputError as error:
        raise InputError(f"--require {text!r}: {error}") from None


def judge(requirement: Requirement, figures: Figures | None) -> Finding:
    fraction = None
    if isinstance(figures, BooleanFigures) and requirement.cut is not None:
        fraction = figures.at(requirement.cut).fractions[requirement.measure]
    elif figures and not isinstance(figures, BooleanFigures):
        fraction = figures.fractions[requirement.measure]
    estimate = rate(*fraction) if fraction else figures.auc if isinstance(figures, BooleanFigures) else None
    counted = _COUNTED.get(requirement.measure, "labelled records")
    if estimate is None:
        lack = "it needs labels of both kinds" if requirement.measure == "auc" else f"there are no {counted}"
        return Finding(requirement, False, None, fraction, True, f"The sample is too small to show it: {lack}.")
    finding = Finding(requirement, requirement.holds(getattr(estimate, requirement.bound)), estimate, fraction)
    if not requirement.holds(estimate.value) or requirement.proved(estimate):
        return finding
    note = "The sample is too small to show it with 95% confidence."
    needed = records_to_show(requirement.target if ">" in requirement.operator else 1 - requirement.target)
    if fraction and needed is None:
        note += " No sample can show a perfect rate."
    elif fraction and needed and needed > fraction[1]:
        note += f" That takes at least {needed} {counted}, all answered right; there are {fraction[1]}."
    return finding._replace(too_small=True, note=note)


def _parsed(text: str, policy: Policy) -> Requirement:
    if not (match := _GRAMMAR.fullmatch(text)):
        raise InputError("write it as 'ID.catches >= 0.95', or as 'upper(ID.false_alarms) <= 0.1 at 0.5'.")
    name, measure = match["question"], match["measure"]
    if name not in policy.criteria:
        raise InputError(f"the questions of {policy.name} are {listed(policy.criteria)}.")
    criterion = policy.criteria[name]
    if measure not in (measures := _MEASURES[criterion.question.type]):
        raise InputError(f"the measures of a {criterion.question.type} are {listed(measures)}.")
    target = float(match["target"]) / (100 if match["percent"] else 1)
    if target > 1:
        raise InputError("a rate is at most 1, or 100%.")
    if match["cut"] and measure not in _AT_A_CUT:
        raise InputError(f"{measure} does not depend on a cut.")
    cut = _cut(match["cut"], criterion) if measure in _AT_A_CUT else None
    return Requirement(text, name, measure, match["bound"] or "value", match["operator"], target, cut)


def _cut(named: str | None, criterion: Criterion) -> float:
    if named not in (None, "ask", "block"):
        if float(named) > 1:
            raise InputError("a cut is at most 1.")
        return float(named)
    if cuts := [cut.at for cut in criterion.cuts if named in (None, cut.verdict)]:
        return min(cuts)
    raise InputError(f"the policy has no {f'{named} ' if named else ''}cut for it. Name one, as in 'at 0.5'.")
