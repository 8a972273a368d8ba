"""One question's scores as SVG: a row for each label, a dot for each score, and the cuts drawn in."""

import math
from collections import defaultdict
from collections.abc import Iterator
from html import escape
from typing import NamedTuple

from jev_mcp.calibration.booleans import BooleanFigures
from jev_mcp.calibration.labels import short_name
from jev_mcp.calibration.measures import Figures
from jev_mcp.calibration.sample import Case
from jev_mcp.records.record import listed

_WIDTH, _LEFT, _RIGHT = 860, 130, 30
_LINE = 15  # of a cut's name
_ROW = 56
_STEPS = 100  # scores within a hundredth of the axis share a dot


class _Strip(NamedTuple):
    name: str
    style: str
    scores: list[tuple[Case, float]]


class _Mark(NamedTuple):
    name: str
    style: str
    at: float
    strip: str = ""  # the one label that it is drawn for


def chart(figures: Figures) -> str:
    question = figures.criterion.question
    strips = [strip for strip in _strips(figures) if strip.scores]
    if not strips:
        return ""
    most = len(question.levels) - 1 if question.levels else 1
    marks = sorted(_marks(figures), key=lambda mark: mark.at)
    top = _LINE * len(marks) + 10
    bottom = top + _ROW * len(strips)

    def x(score: float) -> float:
        return round(_LEFT + score / most * (_WIDTH - _LEFT - _RIGHT), 1)

    parts = []
    for tick in range(most + 1) if question.levels else (step / 10 for step in range(11)):
        parts.append(f'<path class="grid" d="M{x(tick)} {top}V{bottom}"/>')
        parts.append(_text(x(tick), bottom + 16, f"{tick:g}", "middle"))
    rows = {strip.name: top + _ROW * row for row, strip in enumerate(strips)}
    for row, mark in enumerate(marks, 1):
        y = _LINE * row
        span = f"{rows[mark.strip]}v{_ROW}" if mark.strip in rows else f"{y - 10}V{bottom}"
        if mark.strip in rows or not mark.strip:
            parts.append(f'<path class="cut {mark.style}" d="M{x(mark.at)} {span}"/>')
            # To the left of its line, a name would cross the lines of the lower cuts.
            parts.append(_text(x(mark.at) + 5, y, f"{mark.name} {mark.at:g}", "start", mark.style))
    for strip in strips:
        y = rows[strip.name] + _ROW // 2
        parts.append(_text(_LEFT - 26, y + 4, f"{short_name(strip.name)[:12]} ({len(strip.scores)})", "end"))
        for score, ids, radius in _dots(strip, most):
            title = escape(f"{score:.2f}: {listed(ids)}")
            place = f'cx="{x(score)}" cy="{y}" r="{radius:.1f}"'
            parts.append(f'<circle class="{strip.style}" {place}><title>{title}</title></circle>')
    axis = {"boolean": "probability of yes", "score": "score", "choice": "probability of the labelled option"}
    caption = f"{axis[question.type]}, by label; a larger dot is more records"
    parts.append(_text((_LEFT + _WIDTH - _RIGHT) / 2, bottom + 34, caption, "middle"))
    label = escape(f"{question.id}: {caption}")
    return f'<svg role="img" aria-label="{label}" viewBox="0 0 {_WIDTH + 70} {bottom + 42}">{"".join(parts)}</svg>'


def _strips(figures: Figures) -> Iterator[_Strip]:
    if isinstance(figures, BooleanFigures):
        for name, wanted in (("yes", True), ("no", False)):
            yield _Strip(name, name, [(case, score) for case, label, score in figures.points if label == wanted])
        return
    for name in figures.outcomes:
        picks = (pick for pick in figures.picks if pick.label == name)
        yield _Strip(name, "no", [(pick.case, pick.value) for pick in picks if pick.value is not None])


def _marks(figures: Figures) -> Iterator[_Mark]:
    for cut in figures.criterion.cuts:
        yield _Mark(f"{cut.option} {cut.verdict}".strip(), cut.verdict, cut.at, cut.option)
    if isinstance(figures, BooleanFigures):
        yield from (_Mark("suggested", "suggested", at) for at in set(figures.suggested_cuts().values()))


def _dots(strip: _Strip, most: int) -> Iterator[tuple[float, list[str], float]]:
    groups = defaultdict(list)
    for case, score in strip.scores:
        groups[round(score / most * _STEPS)].append((score, str(case.id)))
    crowd = max(20, *map(len, groups.values()))
    for group in sorted(groups.values(), key=len, reverse=True):
        radius = max(4, 18 * math.sqrt(len(group) / crowd))
        yield sum(score for score, _ in group) / len(group), [name for _, name in group], radius


def _text(x: float, y: float, text: str, anchor: str, style: str = "") -> str:
    return f'<text class="{style}" x="{x}" y="{y}" text-anchor="{anchor}">{escape(text)}</text>'
