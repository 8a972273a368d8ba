"""What Jev is asked and what it answers."""

import json
from collections.abc import Iterable, Mapping
from typing import Any, Literal, NamedTuple

from jev_mcp.config.settings import MAX_OPTIONS
from jev_mcp.errors import InputError
from jev_mcp.verdicts import Reason, Verdict

QuestionType = Literal["boolean", "choice", "score"]
Text = str | dict[str, Any] | list[Any]  # wherever Jev reads text, it reads an object or a list too

MAX_LEVELS = 10

_TYPES: dict[str, QuestionType] = {"boolean": "boolean", "noul": "boolean", "choice": "choice", "score": "score"}
_OWN_FIELDS = {"boolean": ("yes_means", "no_means"), "choice": ("options",), "score": ("levels",)}


class Question(NamedTuple):
    id: str
    type: QuestionType
    instructions: Text
    options: tuple[tuple[str, Text | None], ...] = ()  # name and description
    levels: tuple[Text, ...] = ()
    yes_means: Text | None = None
    no_means: Text | None = None

    @property
    def outcomes(self) -> list[str]:
        """The names of a choice's options or a score's levels, in order."""
        return [name for name, _ in self.options] or [as_text(level) for level in self.levels]


class Answer(NamedTuple):
    type: QuestionType
    probability: float | None = None
    choice: str | None = None
    score: float | None = None
    level: str | None = None
    probabilities: dict[str, float] | None = None
    confidence: float | None = None

    @property
    def value(self) -> float | None:
        """The one number that stands for the answer: P(yes), the score, or the chosen option's probability."""
        if self.choice is not None:
            return (self.probabilities or {}).get(self.choice)
        return self.score if self.probability is None else self.probability


class Usage(NamedTuple):
    input_tokens: int
    output_tokens: int


class Request(NamedTuple):
    """One call to Jev, already masked and cut."""

    state: Text
    questions: tuple[Question, ...]


class Reply(NamedTuple):
    answers: dict[str, Answer]
    backend: str
    model: str
    usage: Usage | None = None
    cached: bool = False


class Evaluation(NamedTuple):
    answers: dict[str, Answer]
    backend: str
    model: str
    verdict: Verdict | None = None
    reasons: tuple[Reason, ...] = ()
    usage: Usage | None = None
    cached: bool = False
    masked: int = 0
    elided_chars: int = 0
    note: str = ""


def total_usage(replies: Iterable[Reply]) -> Usage | None:
    counts = [reply.usage for reply in replies if reply.usage]
    return Usage(*map(sum, zip(*counts, strict=True))) if counts else None


def as_text(value: Text) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def decoded(value: Any) -> Any:
    """The object or list that a JSON string holds, and any other value as it is."""
    if isinstance(value, str) and value.lstrip().startswith(("{", "[")):
        try:
            return json.loads(value, parse_constant=str, object_pairs_hook=_without_loss)
        except (ValueError, RecursionError):
            pass
    return value


def _without_loss(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(table := dict(pairs)) < len(pairs):
        raise ValueError("a repeated key would hide one of its values")
    return table


def parse_questions(given: object) -> tuple[Question, ...]:
    """Read a list of questions, or TypeSafe's map of id to question."""
    if isinstance(given, Mapping) and isinstance(given.get("type"), str):
        given = [given]
    elif isinstance(given, Mapping):
        given = [{**fields, "id": key} if isinstance(fields, Mapping) else fields for key, fields in given.items()]
    if not isinstance(given, list | tuple) or not given:
        raise InputError(
            'questions needs at least one, such as [{"id": "urgent", "type": "boolean", "instructions": "…"}].'
        )
    questions: dict[str, Question] = {}
    for position, fields in enumerate(given, 1):
        if not isinstance(fields, Mapping) or not isinstance(fields.get("id"), str) or not fields["id"].strip():
            raise InputError(f"Question {position} must be an object with an id (text), a type and instructions.")
        if fields["id"] in questions:
            raise InputError(f"Duplicate question id {fields['id']!r}: give each question its own id.")
        try:
            questions[fields["id"]] = _question(dict(fields))
        except InputError as error:
            raise InputError(f"Question {fields['id']!r}: {error}") from None
    return tuple(questions.values())


def _question(fields: dict[str, Any]) -> Question:
    fields = {key: value for key, value in fields.items() if value not in (None, "", [])}
    kind = _TYPES.get(str(fields.get("type")).lower())
    if kind is None:
        raise InputError("type must be boolean, choice or score.")
    if "criteria" in fields:
        fields = _from_criteria(kind, fields.pop("criteria")) | fields
    allowed = ("id", "type", "instructions", *_OWN_FIELDS[kind])
    if unknown := [key for key in fields if key not in allowed]:
        raise InputError(f"a {kind} question has no field {unknown[0]!r}; its fields are {', '.join(allowed)}.")
    question = Question(fields["id"], kind, _text(fields.get("instructions"), "instructions"))
    if kind == "boolean":
        yes, no = (_text(fields[side], side) if side in fields else None for side in _OWN_FIELDS[kind])
        return question._replace(yes_means=yes, no_means=no)
    if kind == "choice":
        return _counted(question._replace(options=_options(fields.get("options", []))), "options", MAX_OPTIONS)
    levels = fields.get("levels", [])
    if not isinstance(levels, list | tuple):
        raise InputError("levels must be a list of descriptions, lowest first.")
    return _counted(
        question._replace(levels=tuple(_text(level, "each level") for level in levels)), "levels", MAX_LEVELS
    )


def _from_criteria(kind: QuestionType, criteria: Any) -> dict[str, Any]:
    """TypeSafe's spelling, in which criteria may stand in for instructions."""
    fields: dict[str, Any] = {"instructions": "Which description fits best?"}
    if kind != "boolean":
        return fields | {_OWN_FIELDS[kind][0]: criteria}
    if not isinstance(criteria, Mapping) or not criteria.keys() <= {"true", "false"} or not any(criteria.values()):
        raise InputError('the criteria of a boolean are {"true": "…", "false": "…"}.')
    return fields | {"yes_means" if side == "true" else "no_means": text for side, text in criteria.items() if text}


def _options(given: Any) -> tuple[tuple[str, Text | None], ...]:
    if isinstance(given, Mapping):
        given = [{"name": name, "description": description} for name, description in given.items()]
    if not isinstance(given, list | tuple):
        raise InputError("options must be a list of names, or of {name, description}.")
    options = []
    for option in given:
        fields = option if isinstance(option, Mapping) else {"name": option}
        name, description = fields.get("name"), fields.get("description")
        if not isinstance(name, str) or not name.strip() or not fields.keys() <= {"name", "description"}:
            raise InputError("each option is a name (text), or {name, description}.")
        options.append((name, _text(description, "a description") if description else None))
    return tuple(options)


def _counted(question: Question, field: str, most: int) -> Question:
    names = question.outcomes
    if not 2 <= len(names) <= most:
        advice = "Add more, or ask a boolean" if len(names) < 2 else "Merge some, or split the question"
        raise InputError(f"it has {len(names)} {field}, and a {question.type} takes 2 to {most}. {advice}.")
    if len(set(names)) < len(names):
        twice = next(name for name in names if names.count(name) > 1)
        raise InputError(f"{twice!r} stands twice in its {field}; make them differ.")
    return question


def _text(value: object, field: str) -> Text:
    if not isinstance(value, str | dict | list) or not (value.strip() if isinstance(value, str) else value):
        raise InputError(f"{field} must be text that is not blank.")
    return value
