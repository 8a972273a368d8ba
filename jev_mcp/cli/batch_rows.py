"""A batch's output: each record's outcome as a line of JSON, or as the record's own row with more columns."""

import csv
import io
import json
import re
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from jev_mcp.checks.batch.result import ItemError, ItemResult
from jev_mcp.checks.batch.run import Outcome
from jev_mcp.local.controls import plain
from jev_mcp.questions import Evaluation, Question, as_text
from jev_mcp.records.record import Record, find_name
from jev_mcp.results import to_json

ROW_VERSION = 1

_MOST_WAITING = 1000
_MOST_LEFT_OUT = 20
_ANSWER_PARTS = {
    "boolean": {"": "probability"},
    "choice": {"": "choice", ".probability": "value", ".confidence": "confidence"},
    "score": {"": "score", ".level": "level", ".confidence": "confidence"},
}
_FORMULA = re.compile(r"\t|\s*[=+\-@\uff1d\uff0b\uff0d\uff20]")
_NUMBER = re.compile(r"[+-]?\d+([.,]\d+)?([eE][+-]?\d+)?")


class Row(NamedTuple):
    id: str | int
    record: Record  # masked


def json_lines(row: Row, outcome: Outcome) -> Iterator[str]:
    fields = {"v": ROW_VERSION, **to_json(ItemResult.of(row.id, outcome))}
    if isinstance(outcome, Evaluation):
        fields |= {"backend": outcome.backend, "model": outcome.model}
    else:
        fields["line"] = row.record.line
    yield json.dumps(fields) + "\n"


class Table:
    """The columns are those of the first record that could be read, any others that are `named`, and the answers."""

    def __init__(self, separator: str, named: Sequence[str], questions: Sequence[Question], *, verdicts: bool) -> None:
        self.left_out: set[str] = set()  # fields that only later records have
        self._separator = separator
        self._named = named
        self._parts = {question.id: _ANSWER_PARTS[question.type] for question in questions}
        # A policy reads a long record in windows, so only bare questions cut one.
        self._closing = ["verdict", "model", "error"] if verdicts else ["model", "error", "elided_chars"]
        self._copied: list[str] | None = None
        self._waiting: list[tuple[Row, Outcome]] = []

    def lines(self, row: Row, outcome: Outcome) -> Iterator[str]:
        self._waiting.append((row, outcome))
        if self._copied is not None or row.record.fields or len(self._waiting) > _MOST_WAITING:
            yield from self.rest()

    def rest(self) -> Iterator[str]:
        """The rows that waited for a header."""
        if self._copied is None and self._waiting:
            fields = self._waiting[-1][0].record.fields
            self._copied = [*fields, *(name for name in self._named if not find_name(name, fields))]
            yield self._line(self._header(self._copied))
        while self._waiting:
            yield self._line(self._cells(self._copied or [], *self._waiting.pop(0)))

    def _header(self, copied: list[str]) -> list[str]:
        names = list(copied)
        for name, suffixes in [*self._parts.items(), *((name, [""]) for name in self._closing)]:
            while any(find_name(name + suffix, names) for suffix in suffixes):
                name = f"jev.{name}"
            names += [name + suffix for suffix in suffixes]
        return names

    def _cells(self, copied: list[str], row: Row, outcome: Outcome) -> list[Any]:
        if len(self.left_out) < _MOST_LEFT_OUT:
            self.left_out.update(name for name in row.record.fields.keys() - copied if not find_name(name, copied))
        if isinstance(outcome, Evaluation):
            answers = outcome.answers
            closing = {"verdict": outcome.verdict, "model": outcome.model, "elided_chars": outcome.elided_chars or None}
        else:
            answers, closing = {}, {"error": f"{ItemError.of(outcome).kind}: {outcome}"}
        return [
            *map(row.record.get, copied),
            *(getattr(answers.get(name), part, None) for name, parts in self._parts.items() for part in parts.values()),
            *map(closing.get, self._closing),
        ]

    def _line(self, values: Sequence[Any]) -> str:
        line = io.StringIO()
        csv.writer(line, delimiter=self._separator, lineterminator="\n").writerow(map(_cell, values))
        return line.getvalue()


def _cell(value: Any) -> str:
    """Text that neither a spreadsheet nor a terminal will act on."""
    text = "" if value is None else plain(as_text(value))
    return f"'{text}" if _FORMULA.match(text) and not _NUMBER.fullmatch(text) else text
