"""Saved answers: which of them still hold, and asking again for the rest."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import NamedTuple

from jev_mcp.calibration.sample import Case
from jev_mcp.checks.batch.run import Batch, Item, Outcome
from jev_mcp.checks.evaluate import Inquiry
from jev_mcp.config.settings import Settings
from jev_mcp.errors import InputError, JevError
from jev_mcp.policies.policy import Policy
from jev_mcp.questions import Evaluation, Usage
from jev_mcp.records.ledger import Ledger
from jev_mcp.records.record import listed
from jev_mcp.records.saved import AnswerStore, Saved, changed_questions

Run = list[tuple[Case, Saved]]


class Model(NamedTuple):
    """One whose answers are wanted. An alias means something only on its own backend."""

    name: str
    backend: str | None = None

    def gave(self, saved: Saved) -> bool:
        return self.name == saved.model or (self.name == saved.asked and self.backend in (None, saved.backend))


class Asked(NamedTuple):
    failures: dict[str, JevError]  # by the state's key
    usage: Usage


class Answers:
    """The answers in one file. With no `models`, any will do. Of each backend, only its latest model counts."""

    def __init__(self, ledger: Ledger, models: Sequence[Model] = ()) -> None:
        self._store = AnswerStore(ledger)
        self._models = models
        self._by_state: defaultdict[str, list[Saved]] = defaultdict(list)
        self._ids: set[str] = set()
        self._latest: dict[str, str] = {}  # each backend's model
        for saved in self._store.answers():
            self._add(saved)

    def run(self, cases: Sequence[Case]) -> Run:
        """The cases that have an answer that holds, each with it."""
        return [(case, saved) for case in cases if (saved := self._current(case))]

    def stale(self, cases: Sequence[Case]) -> list[Case]:
        return [case for case in cases if not self._current(case)]

    def explain(self, stale: Sequence[Case]) -> list[str]:
        """What changed, and for which records."""
        ids = defaultdict(list)
        for case in stale:
            ids[self._cause(case)].append(" ".join(str(case.id).split()))
        return [f"{cause}: {len(names)} ({listed(names)})" for cause, names in ids.items()]

    def require(self, cases: Sequence[Case]) -> Run:
        if stale := self.stale(cases):
            opening = f"{self._store.path} has no current answer for {len(stale)} of {len(cases)} records."
            closing = f"\nRun with --answers {self._store.path} and without --offline to ask for those alone."
            raise InputError("\n  ".join([opening, *self.explain(stale)]) + closing)
        return self.run(cases)

    def ask(
        self,
        cases: Sequence[Case],
        policy: Policy,
        settings: Settings,
        concurrency: int,
        watch: Callable[[Outcome, float], None],
    ) -> Asked:
        """Ask about these cases, and save each answer as it arrives."""
        failures: dict[str, JevError] = {}

        def save(position: int, _: str, result: Evaluation) -> None:
            case = cases[position]
            self._add(self._store.save(case.id, case.key, case.questions, result, settings))

        def deliver(position: int, outcome: Outcome) -> None:
            if isinstance(outcome, JevError):
                failures[cases[position].key] = outcome
            watch(outcome, (position + 1) / len(cases))

        batch = Batch[int](Inquiry(policy), settings, concurrency, on_answer=save)
        batch.run((Item(position, case.state, key=case.key) for position, case in enumerate(cases)), deliver)
        return Asked(failures, batch.usage)

    def _add(self, saved: Saved) -> None:
        self._by_state[saved.state].append(saved)
        self._ids.add(str(saved.id))
        if self._wanted(saved):
            self._latest[saved.backend] = saved.model

    def _wanted(self, saved: Saved) -> bool:
        return not self._models or any(model.gave(saved) for model in self._models)

    def _current(self, case: Case) -> Saved | None:
        for saved in reversed(self._by_state.get(case.key, [])):
            whole = saved.questions == case.questions and saved.answers.keys() == case.questions.keys()
            if whole and self._wanted(saved) and saved.model == self._latest[saved.backend]:
                return saved
        return None

    def _cause(self, case: Case) -> str:
        if case.key not in self._by_state:
            return "the record's state changed" if str(case.id) in self._ids else "no answer is saved yet"
        saved = self._by_state[case.key][-1]
        changes = changed_questions(saved.questions, case.questions)
        if not self._wanted(saved):
            wanted = " or ".join(
                f"{model.name}{f' on {model.backend}' * bool(model.backend)}" for model in self._models
            )
            changes.append(f"the model changed from {saved.model} on {saved.backend} to {wanted}")
        elif saved.model != self._latest[saved.backend]:
            changes.append(f"the model changed from {saved.model} to {self._latest[saved.backend]}")
        return ", ".join(changes) or "the answer is incomplete"
