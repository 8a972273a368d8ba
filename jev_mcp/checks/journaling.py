"""Putting a check's result in the journal."""

import time
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from jev_mcp import journal
from jev_mcp.checks.steps import Outcome, Pending
from jev_mcp.config import places
from jev_mcp.config.settings import Settings
from jev_mcp.errors import BackendError
from jev_mcp.local.secrets import Masker
from jev_mcp.results import to_json

R = TypeVar("R")

_KEPT = ("verdict", "basis", "reasons", "leak", "injection", "failure_class", "scores", "backend", "model")


class Recorder:
    """Made when a check begins, so that its record has the whole latency. The `masker` is the call's own."""

    def __init__(self, settings: Settings, check: str, masker: Masker, host: str = "") -> None:
        self._settings, self._check, self._masker, self._host = settings, check, masker, host
        self._began = time.perf_counter()
        self._outcomes: list[Outcome] = []

    def following(self, step: R | Pending[R], describe: Callable[[R], dict[str, Any] | None]) -> R | Pending[R]:
        """The same step, journalled when it concludes. `describe` gives the masked call, or None for no record."""
        if not self._settings.journal:
            return step
        if isinstance(step, Pending):
            ask = step.conclude

            def conclude(outcomes: Sequence[Outcome]) -> R | Pending[R]:
                self._outcomes += outcomes
                return self.following(ask(outcomes), describe)

            return step._replace(conclude=conclude)
        if call := describe(step):
            self.write(call, step)
        return step

    def watching(self, step: R | Pending[R]) -> R | Pending[R]:
        """For a caller that will `write` the record itself, once it knows what became of the call."""
        return self.following(step, lambda _: None)

    def write(self, call: dict[str, Any], concluded: object) -> None:
        milliseconds = round((time.perf_counter() - self._began) * 1000, 2)
        origin, result = self._settings.origin, to_json(concluded)
        project = places.project_of(origin.folder)
        if call["call"].get("cwd") != origin.folder:  # or else the masker has read it, and found nothing
            project = self._masker.text(project)
        record: dict[str, Any] = {"check": self._check, "via": origin.via, "mode": self._settings.mode}
        record |= {name: text for name, text in (("host", self._host), ("project", project)) if text} | call
        record |= {name: result[name] for name in _KEPT if name in result} | {"latency_ms": milliseconds}
        if "degraded" in result:
            record["degraded"] = result["degraded"]["kind"]
        replies = (outcome for outcome in self._outcomes if not isinstance(outcome, BackendError))
        if paid := [reply.usage for reply in replies if reply.usage and not reply.cached]:
            record["tokens"] = sum(map(sum, paid))
        journal.append(record)
