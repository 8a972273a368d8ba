"""Saved answers, with the fingerprints that say whether each still holds."""

import hashlib
import json
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from typing import Any, NamedTuple

from jev_mcp.config.settings import Settings
from jev_mcp.local.secrets import renumbered
from jev_mcp.questions import Answer, Evaluation, Question
from jev_mcp.records.ledger import Ledger
from jev_mcp.results import to_json


class Saved(NamedTuple):
    id: str | int  # of the record that it was first asked for
    state: str  # a digest of the masked state
    questions: dict[str, str]  # a digest of each
    backend: str
    asked: str  # the model that was asked for, which may be an alias
    model: str  # the model that answered
    answers: dict[str, Answer]
    elided_chars: int = 0


class AnswerStore:
    """The answers that a batch or a calibration has saved in a ledger. Read `answers` to the end before `save`."""

    def __init__(self, ledger: Ledger) -> None:
        self.path = ledger.path
        self._ledger = ledger

    def answers(self, on_row: Callable[[str], None] = lambda _: None) -> Iterator[Saved]:
        """`on_row` gets the mark of each row that a batch wrote."""
        for line, entry in self._ledger.entries():
            if "wrote" in entry:
                on_row(str(entry["wrote"]))
            elif saved := _read(entry):
                yield saved
            else:
                raise self._ledger.damaged(line)

    def save(
        self, id: str | int, state: str, questions: dict[str, str], result: Evaluation, settings: Settings
    ) -> Saved:
        asked = next(backend.model for backend in settings.backends if backend.name == result.backend)
        saved = Saved(id, state, questions, result.backend, asked, result.model, result.answers, result.elided_chars)
        self._ledger.append(to_json(saved))
        return saved

    def note_row(self, mark: str) -> None:
        self._ledger.append({"wrote": mark})


def digest(value: Any) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:24]


def state_key(masked: Any) -> str:
    """The same wherever a record stands in its file, although its placeholders' numbers depend on that."""
    text = json.dumps(masked)
    return digest(json.loads(renumbered(text)) if "[masked:" in text else masked)


def question_digests(questions: Iterable[Question]) -> dict[str, str]:
    """Of the wording alone, so that a cut or a message can change freely."""
    return {
        each.id: digest([each.type, each.instructions, each.options, each.levels, each.yes_means, each.no_means])[:12]
        for each in questions
    }


def changed_questions(before: dict[str, str], now: dict[str, str]) -> list[str]:
    return [
        f"question {name} {'is new' if name not in before else 'was reworded' if name in now else 'was removed'}"
        for name in now | before
        if before.get(name) != now.get(name)
    ]


def named_model(settings: Settings) -> str | None:
    """The model that the user chose, if they chose one."""
    first = settings.backends[0] if settings.backends else None
    return first.model if first and {"model", f"backends.{first.name}.model"} & settings.sources.keys() else None


def _read(entry: dict[str, Any]) -> Saved | None:
    with suppress(KeyError, TypeError, AttributeError):
        answers = {name: Answer(**fields) for name, fields in entry["answers"].items()}
        saved = Saved(**entry)._replace(answers=answers)
        texts = (saved.state, saved.backend, saved.asked, saved.model, *saved.questions.values())
        typed = isinstance(saved.id, str | int) and all(isinstance(text, str) for text in texts)
        if typed and answers and answers.keys() <= saved.questions.keys() and all(map(_whole, answers.values())):
            return saved
    return None


def _whole(answer: Answer) -> bool:
    shares = [answer.confidence or 0, *(answer.probabilities or {}).values()]
    if answer.type == "boolean":
        shares.append(-1 if answer.probability is None else answer.probability)
    elif answer.type == "score" and (answer.score is None or not answer.score >= 0):
        return False
    named = answer.type == "boolean" or isinstance(answer.choice or answer.level, str)
    return named and all(0 <= share <= 1 for share in shares)
