"""A batch's limits and results. The server loads these without the engine."""

from collections.abc import Awaitable, Callable
from typing import NamedTuple

from jev_mcp.errors import BackendError, JevError
from jev_mcp.questions import Answer, Evaluation, Usage
from jev_mcp.verdicts import Reason, Verdict

MAX_ITEMS = 200
DEFAULT_CONCURRENCY = 8
MAX_CONCURRENCY = 128  # the client's connections to one backend

Progress = Callable[[int, int], Awaitable[None]]  # given the items done, and their total


class ItemError(NamedTuple):
    kind: str  # "input", or the kind of a BackendError
    message: str

    @classmethod
    def of(cls, error: JevError) -> "ItemError":
        return cls(error.kind if isinstance(error, BackendError) else "input", str(error))


class ItemResult(NamedTuple):
    id: str | int
    answers: dict[str, Answer] | None = None
    verdict: Verdict | None = None
    reasons: tuple[Reason, ...] = ()
    masked: int = 0
    elided_chars: int = 0
    error: ItemError | None = None

    @classmethod
    def of(cls, id: str | int, outcome: Evaluation | JevError) -> "ItemResult":
        if isinstance(outcome, Evaluation):
            return cls(id, outcome.answers, outcome.verdict, outcome.reasons, outcome.masked, outcome.elided_chars)
        return cls(id, error=ItemError.of(outcome))


class BatchResult(NamedTuple):
    results: tuple[ItemResult, ...]
    failed: int = 0
    backend: str = ""
    model: str = ""
    usage: Usage | None = None
