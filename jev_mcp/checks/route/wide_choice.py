"""A choice among any number of options, as questions that each fit a backend's limits."""

from typing import Any, NamedTuple

from jev_mcp.compact import compact_json
from jev_mcp.local.excerpts import size_in_bytes
from jev_mcp.questions import Answer, Question

Option = tuple[str, str | None]

_QUESTION_BYTES = 30_000  # so that the state and any one question fit Jev's 32,000 tokens
_FRAME_BYTES = 60  # the keys and brackets around a question


class Vote(NamedTuple):
    picks: list[str]  # at most one from each question
    confidence: float | None  # the least probability among the answers; None if one came without


class WideChoice(NamedTuple):
    """Jev leans towards the first option, so each question opens with the way out."""

    id: str
    instructions: str
    way_out: Option
    most_options: int

    def questions(self, options: list[Option]) -> list[Question]:
        groups: list[list[Option]] = []
        room = 0
        for option in options:
            size = wire_size(option)
            if size > room or len(groups[-1]) == self.most_options:
                groups.append([self.way_out])
                room = _QUESTION_BYTES
            groups[-1].append(option)
            room -= size
        return [
            Question(f"{self.id}#{number}" if number > 1 else self.id, "choice", self.instructions, tuple(group))
            for number, group in enumerate(groups, 1)
        ]

    def cost(self, option: Option) -> float:
        """An option's bytes, with its share of a question's own."""
        size = wire_size(option)
        frame = len(self.id) + len(self.instructions) + sum(len(part or "") for part in self.way_out) + _FRAME_BYTES
        return size + frame * max(1 / (self.most_options - 1), size / _QUESTION_BYTES)


def count(questions: list[Question], answers: dict[str, Answer]) -> Vote:
    given = [(answers[question.id], question.options[0][0]) for question in questions]
    picks = [answer.choice for answer, way_out in given if answer.choice and answer.choice != way_out]
    return Vote(picks, least([answer.value for answer, _ in given]))


def least(probabilities: list[float | None]) -> float | None:
    known = [each for each in probabilities if each is not None]
    return min(known) if len(known) == len(probabilities) else None


def size_of_questions(questions: list[Question]) -> int:
    return sum(wire_size([each.id, each.instructions, dict(each.options)]) + _FRAME_BYTES for each in questions)


def wire_size(value: Any) -> int:
    return size_in_bytes(compact_json(value))
