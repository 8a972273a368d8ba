"""A report in words and tables, which the terminal and the page each set in their own way."""

from collections.abc import Iterator
from typing import NamedTuple

from jev_mcp.calibration.booleans import BooleanFigures
from jev_mcp.calibration.categories import CategoryFigures
from jev_mcp.calibration.labels import short_name
from jev_mcp.calibration.measures import Counts, Figures, Measures
from jev_mcp.calibration.report import Comparison, Report, percent
from jev_mcp.calibration.requirements import Finding
from jev_mcp.calibration.statistics import Estimate, rate
from jev_mcp.questions import Answer, as_text

_FAILURES_SHOWN = 10


class Table(NamedTuple):
    caption: str
    header: list[str]
    rows: list[list[str]]


class Code(NamedTuple):
    text: str


Block = str | Table | Code | Figures  # figures stand for their chart


class Section(NamedTuple):
    title: str
    blocks: list[Block]


def outline(report: Report) -> Iterator[Section]:
    yield Section(f"Calibration of {report.policy.name}", list(_overview(report)))
    for name, figures in report.measures.figures.items():
        opening: list[Block] = [as_text(figures.criterion.question.instructions), _counts(report.measures.counts[name])]
        blocks = _boolean(report, figures) if isinstance(figures, BooleanFigures) else _category(figures)
        yield Section(name, [*opening, figures, *(block for block in blocks if not _is_empty(block))])
    if suggestion := report.suggestion():
        caution = "Each is in the middle of a gap in this sample, so check it on records that it was not fitted to."
        yield Section("Suggested cuts", [caution, Code(suggestion)])
    if report.comparison:
        yield Section("Changed verdicts", list(_comparison(report.comparison, report.measures)))
    if report.findings:
        yield Section("Requirements", list(map(_finding, report.findings)))


def _overview(report: Report) -> Iterator[Block]:
    measures = report.measures
    yield f"{len(measures.run):,} records, answered by {', '.join(measures.models) or 'no model'}."
    if "fake" in measures.models:
        yield "The fake's answers are scripted, and say nothing about Jev."
    yield f"Verdicts: {_split(measures)}."
    if measures.figures:
        yield "Ranges in brackets are 95% intervals."
    if unlabelled := [name for name in measures.counts if name not in measures.figures]:
        yield f"Not measured, for want of labelled records that they apply to: {', '.join(unlabelled)}."
    if report.sample.unasked:
        yield f"Left out, as too long for the gate or with no question that applies: {report.sample.unasked}."
    if report.repeats:
        yield f"Records that repeat another's state, and make the intervals look narrower: {report.repeats}."
    if report.failures:
        rows = [[str(case.id), str(error)] for case, error in report.failures[:_FAILURES_SHOWN]]
        yield Table(f"Left out, since Jev did not answer: {len(report.failures)}", ["id", "error"], rows)


def _counts(counts: Counts) -> str:
    skipped = f", {counts.blank} blank and skipped" * bool(counts.blank)
    return f"{counts.labelled} labelled{skipped}{f', {counts.not_asked} without its field' * bool(counts.not_asked)}."


def _boolean(report: Report, figures: BooleanFigures) -> Iterator[Block]:
    yield f"{len(figures.yeses)} yes, {len(figures.noes)} no. AUC {_area(figures.auc)}."
    rows = [
        [
            _number(at.cut),
            *(_fraction(*fraction) for fraction in at.fractions.values()),
            ", ".join(verdict for verdict, cut in figures.policy_cuts.items() if cut == at.cut),
        ]
        for at in report.table(figures)
    ]
    yield Table("", ["cut", "catches", "false alarms", "precision", "policy"], rows)
    misses = [
        [str(case.id), "yes" if label else "no", _number(probability), case.excerpt]
        for case, label, probability in figures.worst()
    ]
    yield Table("Worst misses, furthest from the label first", ["id", "label", "answer", "text"], misses)


def _category(figures: CategoryFigures) -> Iterator[Block]:
    for name, fraction in figures.fractions.items():
        yield f"{name.replace('_', ' ').capitalize()}: {_fraction(*fraction)}."
    grid = figures.confusion()
    rows = [[short_name(label), *map(str, counts.values())] for label, counts in grid.items()]
    yield Table("Confusion: labels down, answers across", ["", *map(short_name, grid)], rows)
    rows = [[_number(at.confidence), _fraction(at.agreed, at.records)] for at in figures.by_confidence()]
    yield Table("Accuracy against confidence", ["at least", "agreement"], rows)
    misses = [
        [str(case.id), short_name(label), short_name(answer), _number(confidence), case.excerpt]
        for case, label, answer, _, confidence in figures.worst()
    ]
    yield Table("Worst misses", ["id", "label", "answer", "confidence", "text"], misses)


def _comparison(comparison: Comparison, after: Measures) -> Iterator[Block]:
    for title, measures in (("Before", comparison.before), ("After", after)):
        yield f"{title}, {', '.join(measures.models)}: {_split(measures)}."
    rows = [
        [
            str(change.case.id),
            f"{change.before} -> {change.after}",
            ", ".join(f"{name} {_answer(old)} -> {_answer(new)}" for name, (old, new) in change.moved.items()),
            change.case.excerpt,
        ]
        for change in comparison.changes
    ]
    yield Table("", ["id", "verdict", "crossed a cut", "text"], rows) if rows else "No verdict changed."


def _finding(finding: Finding) -> str:
    requirement = finding.requirement
    figure = _fraction(*finding.fraction) if finding.fraction else _area(finding.estimate)
    cut = "" if requirement.cut is None else f" at {_number(requirement.cut)}"
    return f"{'met' if finding.met else 'NOT MET'}: {requirement.text}; found {figure}{cut}. {finding.note}".rstrip()


def _is_empty(block: Block) -> bool:
    return isinstance(block, Table) and not block.rows


def _split(measures: Measures) -> str:
    return ", ".join(f"{count:,} {verdict}" for verdict, count in measures.verdicts.items())


def _fraction(hits: int, total: int) -> str:
    share = rate(hits, total)
    interval = f" {percent(share.value)} ({percent(share.lower)} to {percent(share.upper)})" if share else ""
    return f"{hits}/{total}{interval}"


def _area(area: Estimate | None) -> str:
    return f"{area.value:.4f} ({area.lower:.2f} to {area.upper:.2f})" if area else "unknown"


def _answer(answer: Answer) -> str:
    return f"{answer.choice or ''} {_number(answer.value)}".strip()


def _number(value: float | None) -> str:
    return "" if value is None else f"{value:.2f}" if round(value, 2) == value else f"{value:.4g}"
