"""All that a calibration found, and its JSON form."""

import json
import re
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from jev_mcp.calibration.booleans import AtCut, BooleanFigures
from jev_mcp.calibration.categories import CategoryFigures
from jev_mcp.calibration.measures import Change, Measures
from jev_mcp.calibration.requirements import Finding
from jev_mcp.calibration.sample import Case, Sample
from jev_mcp.calibration.statistics import Estimate, rate
from jev_mcp.config import places
from jev_mcp.errors import JevError
from jev_mcp.policies.policy import BUILT_IN, Policy
from jev_mcp.results import to_json

REPORT_VERSION = 1
USUAL_CUTS = (0.1, 0.25, 0.5, 0.75, 0.9)


class Comparison(NamedTuple):
    before: Measures
    changes: list[Change]


class Report(NamedTuple):
    policy: Policy
    gate: bool  # whether it is the gate's own policy
    sample: Sample
    measures: Measures
    cuts: Sequence[float]  # those asked for, if any
    findings: list[Finding]
    failures: list[tuple[Case, JevError]]
    comparison: Comparison | None

    @property
    def repeats(self) -> int:
        return len(self.sample.cases) - len({case.key for case in self.sample.cases})

    def table(self, figures: BooleanFigures) -> list[AtCut]:
        return [figures.at(cut) for cut in sorted({*self.cuts} or {*USUAL_CUTS, *figures.policy_cuts.values()})]

    def suggestion(self) -> str:
        """The suggested cuts as TOML, under a comment that says where they take effect."""
        tables = [
            "\n".join(self._suggested(name, figures))
            for name, figures in self.measures.figures.items()
            if isinstance(figures, BooleanFigures) and figures.suggested_cuts()
        ]
        name, source = self.policy.name, self.policy.source
        if self.gate:
            where = f"# Put these in {places.user_file()}, in place of any cuts there for the same questions"
        elif source == BUILT_IN:
            where = (
                f"# Copy the policy with `jev-mcp policies {name} > my-{name}.toml`, and replace its cuts with these"
            )
        else:
            where = f"# Replace the cuts in {source} with these"
        return "\n\n".join([where, *tables]) if tables else ""

    def _suggested(self, name: str, figures: BooleanFigures) -> Iterator[str]:
        key = name if re.fullmatch(r"(?a)[\w-]+", name) else json.dumps(name, ensure_ascii=False)
        yield f"[{'gate.cuts' if self.gate else 'questions'}.{key}]"
        for verdict, cut in figures.suggested_cuts().items():
            at = figures.at(cut)
            catches, alarms = rate(at.caught, at.positives), rate(at.false_alarms, at.negatives)
            assert catches and alarms  # a cut is suggested only with labels of both kinds
            yield (
                f"{verdict}_at = {cut}  # catches {at.caught}/{at.positives} (at least {percent(catches.lower)}), "
                f"false alarms {at.false_alarms}/{at.negatives} (at most {percent(alarms.upper)})"
            )


def percent(share: float) -> str:
    """Never 0% or 100% for a share that is neither."""
    return "<1%" if 0 < share <= 0.005 else ">99%" if 0.995 <= share < 1 else f"{share:.0%}"


def as_json(report: Report) -> dict[str, Any]:
    measures = report.measures
    document = {
        "v": REPORT_VERSION,
        "policy": report.policy.name,
        "records": len(measures.run),
        "not_asked": report.sample.unasked,
        "repeats": report.repeats,
        **_run(report, measures),
        "unlabelled": [name for name in measures.counts if name not in measures.figures],
        "suggested_toml": report.suggestion(),
        "requirements": list(map(_finding, report.findings)),
        "failed": [{"id": case.id, "error": str(error)} for case, error in report.failures],
    }
    if comparison := report.comparison:
        changed = list(map(_change, comparison.changes))
        document["compare"] = {"before": _run(report, comparison.before), "changed": changed}
    return document


def _run(report: Report, measures: Measures) -> dict[str, Any]:
    questions = {
        name: {"type": figures.criterion.question.type, **measures.counts[name]._asdict()}
        | (_boolean(report, figures) if isinstance(figures, BooleanFigures) else _category(figures))
        for name, figures in measures.figures.items()
    }
    return {"models": measures.models, "questions": questions, "verdicts": measures.verdicts}


def _boolean(report: Report, figures: BooleanFigures) -> dict[str, Any]:
    return {
        "auc": figures.auc and figures.auc.value,
        "auc_interval": figures.auc and figures.auc[1:],
        "cuts": [at.as_json() for at in report.table(figures)],
        "policy_cuts": {f"{verdict}_at": cut for verdict, cut in figures.policy_cuts.items()},
        "suggested": {f"{verdict}_at": figures.at(cut).as_json() for verdict, cut in figures.suggested_cuts().items()},
        "worst_misses": [
            {"id": point.case.id, "label": point.label, "probability": point.probability, "text": point.case.excerpt}
            for point in figures.worst()
        ],
    }


def _category(figures: CategoryFigures) -> dict[str, Any]:
    return {
        "auc": None,
        "cuts": [],
        **{name: _estimate(rate(*fraction)) for name, fraction in figures.fractions.items()},
        "confusion": figures.confusion(),
        "by_confidence": [
            at._asdict() | {"accuracy": _estimate(rate(at.agreed, at.records))} for at in figures.by_confidence()
        ],
        "worst_misses": [
            {"id": case.id, "label": label, "answer": answer, "confidence": confidence, "text": case.excerpt}
            for case, label, answer, _, confidence in figures.worst()
        ],
    }


def _finding(finding: Finding) -> dict[str, Any]:
    return {
        "require": finding.requirement.text,
        "met": finding.met,
        "cut": finding.requirement.cut,
        "estimate": _estimate(finding.estimate),
        "sample_too_small": finding.too_small,
        "note": finding.note,
    }


def _change(change: Change) -> dict[str, Any]:
    moved = {name: {"before": to_json(old), "after": to_json(new)} for name, (old, new) in change.moved.items()}
    case = change.case
    return {"id": case.id, "before": change.before, "after": change.after, "answers": moved, "text": case.excerpt}


def _estimate(estimate: Estimate | None) -> dict[str, float] | None:
    return estimate._asdict() if estimate else None
