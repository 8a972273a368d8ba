"""A policy, and the verdict that it draws from Jev's answers."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from jev_mcp.questions import Answer, Question, Text
from jev_mcp.verdicts import SEVERITY, Reason, Verdict, strictest

BUILT_IN = "built-in"


class Cut(NamedTuple):
    verdict: Verdict
    at: float
    option: str = ""  # a choice is cut on one option's own probability


class Criterion(NamedTuple):
    """One question of a policy, with what its answer sets off."""

    question: Question
    cuts: tuple[Cut, ...] = ()
    min_confidence: float = 0
    needs: str = ""
    message: str = ""

    def trusts(self, answer: Answer) -> bool:
        return answer.confidence is None or answer.confidence >= self.min_confidence

    def fired(self, answer: Answer) -> Cut | None:
        """The strictest cut that this answer reaches."""
        reached = [cut for cut in self.cuts if _measure(answer, cut) >= cut.at] if self.trusts(answer) else []
        return max(reached, key=lambda cut: (SEVERITY[cut.verdict], _measure(answer, cut)), default=None)

    def rank(self, answer: Answer) -> tuple[int, float]:
        cut = self.fired(answer)
        return (SEVERITY[cut.verdict], _measure(answer, cut)) if cut else (0, answer.value or 0)


class Policy(NamedTuple):
    name: str
    source: str  # a file's path, or BUILT_IN
    description: str
    criteria: dict[str, Criterion]

    def questions_for(self, state: Text) -> tuple[Question, ...]:
        fields = state if isinstance(state, dict) else {}
        return tuple(each.question for each in self.criteria.values() if not each.needs or fields.get(each.needs))

    def decide(self, answers: Mapping[str, Answer]) -> tuple[Verdict, tuple[Reason, ...]]:
        flags = sorted(self._flags(answers), key=lambda flag: -SEVERITY[flag[0]])
        return strictest(verdict for verdict, _ in flags), tuple(reason for _, reason in flags)

    def worst(self, windows: Sequence[Mapping[str, Answer]]) -> dict[str, Answer]:
        """For each question, the answer with the strictest outcome among the windows of one text."""
        return {name: max((answers[name] for answers in windows), key=self.criteria[name].rank) for name in windows[0]}

    def _flags(self, answers: Mapping[str, Answer]) -> Iterator[tuple[Verdict, Reason]]:
        for name, answer in answers.items():
            criterion = self.criteria[name]
            if cut := criterion.fired(answer):
                if cut.option and answer.probabilities is None:
                    figure = f"Jev chose {cut.option}"
                else:
                    figure = f"Jev: {cut.option or name} {_measure(answer, cut):.2f}, {cut.verdict} at {cut.at:g}"
                yield cut.verdict, Reason(name, f"{criterion.message or criterion.question.instructions} ({figure})")


def _measure(answer: Answer, cut: Cut) -> float:
    if answer.probabilities is not None and cut.option:
        return answer.probabilities.get(cut.option, 0)
    value = answer.value
    # Some gateways send a choice with no probabilities; the chosen option then reaches its cuts.
    return float(answer.choice == cut.option) if value is None else value
