"""The labelled records, read and checked before anything is asked."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from jev_mcp.calibration.labels import Label, read_label
from jev_mcp.calibration.states import require_gate_fields, state_for_gate
from jev_mcp.checks.gate.state import too_long
from jev_mcp.config.settings import Settings
from jev_mcp.errors import InputError
from jev_mcp.local.excerpts import head_and_tail
from jev_mcp.local.secrets import Masker
from jev_mcp.local.syntax.words import and_more
from jev_mcp.policies.policy import Policy
from jev_mcp.questions import Question, Text, as_text
from jev_mcp.records.masking import RecordMasker, in_blocks
from jev_mcp.records.reading import Source, open_records
from jev_mcp.records.record import Expected, Record, find_name, listed
from jev_mcp.records.saved import digest, question_digests, state_key

_PROBLEMS_SHOWN = 10
_EXCERPT_CHARS = 160


class Case(NamedTuple):
    id: str | int
    state: Text  # masked, as it is sent
    labels: dict[str, Label]
    key: str  # the state's digest
    questions: dict[str, str]  # the digest of each that applies

    @property
    def excerpt(self) -> str:
        shown = self.state.get("command", self.state) if isinstance(self.state, dict) else self.state
        return head_and_tail(" ".join(as_text(shown).split()), _EXCERPT_CHARS).text


class Columns(NamedTuple):
    state: Sequence[str]
    labels: dict[str, str]  # by question
    id: str | None = None


class Sample(NamedTuple):
    cases: list[Case]
    unasked: int  # records that Jev is never asked about: too long for the gate, or with no question that applies


def read_sample(source: Source, columns: Columns, policy: Policy, settings: Settings, *, gate: bool) -> Sample:
    """Raises InputError with the line number of each bad row."""
    _check(columns, gate)
    renamed = (field for name, field in columns.labels.items() if field != name)
    expected = Expected([*columns.state, columns.id, *renamed])
    cases: list[Case] = []
    problems: list[str] = []
    lines: dict[str | int, int] = {}
    with open_records(source, expected.names) as stream:
        records = list(stream)
    masker = Masker(settings.secrets)
    for position, (raw, record) in enumerate(zip(records, _masked(records, columns, masker, gate), strict=True), 1):
        expected.look_in(raw)
        try:
            if (earlier := lines.setdefault(raw.id(columns.id, -position), raw.line)) != raw.line:
                raise InputError(f"its id is also that of line {earlier}.")
            state = record.state(columns.state)  # its complaint names fields, so it must come from the masked copy
            call = state_for_gate(raw, columns.state, settings, masker) if gate else None
            questions = policy.questions_for(state := call or state)
            labels = _labels(raw, questions, columns, masker)
            if questions and not (call and too_long(call)):
                # Placeholders that came with the record, as in an exported call, are part of its text.
                key = digest(state) if record.fields.items() <= raw.fields.items() else state_key(state)
                cases.append(Case(record.id(columns.id, position), state, labels, key, question_digests(questions)))
        except InputError as error:
            problems.append(masker.text(f"line {raw.line}: {error}"))
    if expected.unseen and not all(record.problem for record in records):
        fields = listed(masker.value(records[-1].fields))
        raise InputError(f"{source.name}: no record has the field {listed(expected.unseen)}; the last has {fields}.")
    if problems:
        more = and_more(len(problems) - _PROBLEMS_SHOWN)
        raise InputError("\n  ".join([f"{source.name} has bad rows:", *problems[:_PROBLEMS_SHOWN], *more]))
    if not cases:
        raise InputError(f"{source.name}: every record is too long, or lacks a field that {policy.name} needs.")
    return Sample(cases, len(records) - len(cases))


def _check(columns: Columns, gate: bool) -> None:
    if not columns.state:
        raise InputError("Name what Jev sees with --state FIELD, so that it never sees the labels.")
    for name in columns.state:
        if find_name(name, columns.labels.values()):
            raise InputError(f"--state {name} is a label column: Jev would be shown the answer.")
    if gate:
        require_gate_fields(columns.state)


def _masked(records: list[Record], columns: Columns, masker: Masker, gate: bool) -> Iterator[Record]:
    """Without their labels, so that nothing in those, not even a seeming credential, can alter a state."""
    labels = columns.labels.values()
    unlabelled = [
        record._replace(fields={name: value for name, value in record.fields.items() if not find_name(name, labels)})
        for record in records
    ]
    id_field = None if find_name(columns.id or "", columns.state) else columns.id
    whole = RecordMasker(masker, None if gate else "", id_field)
    whole.read(in_blocks(unlabelled))
    return whole.masked(in_blocks(unlabelled))


def _labels(raw: Record, questions: Sequence[Question], columns: Columns, masker: Masker) -> dict[str, Label]:
    labels = {}
    for question in questions:
        field = columns.labels[question.id]
        if (value := raw.get(field)) is not None:
            try:
                labels[question.id] = read_label(value, question)
            except InputError as expected:
                (masked,) = masker.value({field: value}).values()
                shown = head_and_tail(as_text(masked), 60).text
                raise InputError(f"{field} is {shown!r}; expected {expected}, or a blank.") from None
    return labels
