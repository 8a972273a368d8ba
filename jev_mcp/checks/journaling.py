"""Putting a check's result in the journal."""

import time
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from jev_mcp import journal
from jev_mcp.checks.steps import Outcome, Pending
from jev_mcp.config.settings import Settings
from jev_mcp.errors import BackendError
from jev_mcp.results import to_json

R = TypeVar("R")

_KEPT = ("verdict", "basis", "reasons", "leak", "injection", "failure_class", "scores", "backend", "model")


class Recorder:
    """Made when a check begins, so that its record has the whole latency."""

    def __init__(self, settings: Settings, check: str) -> None:
        self._settings = settings
        self._check = check
        self._began = time.perf_counter()

    def following(
        self, step: R | Pending[R], describe: Callable[[R], dict[str, Any] | None], seen: Sequence[Outcome] = ()
    ) -> R | Pending[R]:
        """The same step, journalled when it concludes. `describe` gives the masked call, or None for no record."""
        if not self._settings.journal:
            return step
        if isinstance(step, Pending):
            conclude = step.conclude
            return step._replace(
                conclude=lambda outcomes: self.following(conclude(outcomes), describe, [*seen, *outcomes])
            )
        milliseconds = round((time.perf_counter() - self._began) * 1000, 2)
        if call := describe(step):
            self._write(call, to_json(step), milliseconds, seen)
        return step

    def _write(
        self, call: dict[str, Any], result: dict[str, Any], milliseconds: float, outcomes: Sequence[Outcome]
    ) -> None:
        record = {"check": self._check, "via": self._settings.origin.via, "mode": self._settings.mode, **call}
        record |= {name: result[name] for name in _KEPT if name in result} | {"latency_ms": milliseconds}
        if "degraded" in result:
            record["degraded"] = result["degraded"]["kind"]
        replies = (outcome for outcome in outcomes if not isinstance(outcome, BackendError))
        if paid := [reply.usage for reply in replies if reply.usage and not reply.cached]:
            record["tokens"] = sum(map(sum, paid))
        journal.append(record)
