"""The figures of one run, and how two runs differ."""

from collections import Counter
from typing import NamedTuple

from jev_mcp.calibration.answers import Run
from jev_mcp.calibration.booleans import BooleanFigures, Point
from jev_mcp.calibration.categories import CategoryFigures, Pick
from jev_mcp.calibration.sample import Case
from jev_mcp.errors import InputError
from jev_mcp.policies.policy import Criterion, Policy
from jev_mcp.questions import Answer
from jev_mcp.verdicts import SEVERITY, Verdict

Figures = BooleanFigures | CategoryFigures


class Counts(NamedTuple):
    """What became of the answered records, for one question."""

    labelled: int
    blank: int
    not_asked: int  # they lack the field that it needs


class Measures(NamedTuple):
    run: Run
    figures: dict[str, Figures]  # of the questions that have labels
    counts: dict[str, Counts]
    verdicts: dict[Verdict, int]
    models: list[str]


class Change(NamedTuple):
    case: Case
    before: Verdict
    after: Verdict
    moved: dict[str, tuple[Answer, Answer]]  # the questions that crossed a cut


def measure(policy: Policy, run: Run) -> Measures:
    figures, counts = {}, {}
    for name, criterion in policy.criteria.items():
        asked = [(case, saved.answers[name]) for case, saved in run if name in saved.answers]
        for case, answer in asked:
            _require_fit(case, answer, criterion)
        labelled = [(case, answer) for case, answer in asked if name in case.labels]
        counts[name] = Counts(len(labelled), len(asked) - len(labelled), len(run) - len(asked))
        if labelled:
            figures[name] = _figures(criterion, labelled)
    verdicts = Counter(policy.decide(saved.answers)[0] for _, saved in run)
    models = sorted({saved.model for _, saved in run})
    return Measures(run, figures, counts, {verdict: verdicts[verdict] for verdict in SEVERITY}, models)


def changes(policy: Policy, before: Run, after: Run) -> list[Change]:
    """The records whose verdict changed, those that became laxer first."""
    earlier = {case.key: saved.answers for case, saved in before}
    found = []
    for case, saved in after:
        old, new = earlier[case.key], saved.answers
        moved = {
            name: (old[name], new[name])
            for name in new
            if policy.criteria[name].rank(old[name])[0] != policy.criteria[name].rank(new[name])[0]
        }
        found.append(Change(case, policy.decide(old)[0], policy.decide(new)[0], moved))
    changed = (change for change in found if change.before != change.after)
    return sorted(changed, key=lambda change: SEVERITY[change.after] - SEVERITY[change.before])


def _require_fit(case: Case, answer: Answer, criterion: Criterion) -> None:
    question = criterion.question
    offered = question.type == "boolean" or (answer.choice or answer.level) in question.outcomes
    if answer.type != question.type or not offered:
        raise InputError(f"The saved answer to {question.id} for {case.id} does not fit the question. Delete its line.")


def _figures(criterion: Criterion, labelled: list[tuple[Case, Answer]]) -> Figures:
    name = criterion.question.id
    if criterion.question.type == "boolean":
        return BooleanFigures(
            criterion, [Point(case, bool(case.labels[name]), answer.probability or 0) for case, answer in labelled]
        )
    return CategoryFigures(criterion, [_pick(case, str(case.labels[name]), answer) for case, answer in labelled])


def _pick(case: Case, label: str, answer: Answer) -> Pick:
    value = answer.score if answer.type == "score" else (answer.probabilities or {}).get(label)
    return Pick(case, label, answer.choice or answer.level or "", value, answer.confidence)
