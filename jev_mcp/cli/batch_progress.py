"""What a batch says on stderr: a bar while it runs, if that is a terminal, and a closing line."""

import logging
import sys
import time
from collections import Counter
from typing import Self

from jev_mcp.checks.batch.run import Outcome
from jev_mcp.cli.terminal import complain
from jev_mcp.local.syntax.words import counted
from jev_mcp.questions import Evaluation, Usage
from jev_mcp.verdicts import SEVERITY

_BAR_WIDTH = 24
SECONDS_BETWEEN_DRAWS = 0.1


class Progress(logging.Handler):
    """Also shows the client's warnings, which explain why the bar stands still."""

    def __init__(self, *, bar: bool) -> None:
        super().__init__()
        self.counts: Counter[str] = Counter()
        self._bar = bar
        self._began = time.monotonic()
        self._next_draw = 0.0
        self._drawn = 0

    def __enter__(self) -> Self:
        logging.getLogger("jev_mcp").addHandler(self)
        self._draw(None)
        return self

    def __exit__(self, *_: object) -> None:
        logging.getLogger("jev_mcp").removeHandler(self)
        self._erase()

    def emit(self, record: logging.LogRecord) -> None:
        self._erase()
        complain(record.getMessage().removeprefix("jev-mcp: "))

    def count(self, outcome: Outcome, share: float | None) -> None:
        """`share` is how much of the input is done, if its length is known."""
        self.counts["records"] += 1
        if isinstance(outcome, Evaluation):
            self.counts["reused" if outcome.cached else "asked"] += 1
            self.counts[outcome.verdict or "no verdict"] += 1
            self.counts["cut"] += bool(outcome.elided_chars)
        else:
            self.counts["failed"] += 1
        if time.monotonic() >= self._next_draw:
            self._draw(share)

    def summary(self, usage: Usage, *, verdicts: bool = True) -> str:
        counts = self.counts
        parts = [
            f"{counted(counts['records'], 'record')} in {time.monotonic() - self._began:.1f} s: "
            + ", ".join(f"{counts[name]:,} {name}" for name in ("asked", "reused", "failed"))
        ]
        if counts["cut"]:
            parts.append(f"{counts['cut']:,} too long for Jev, which saw only both ends")
        if verdicts and any(counts[verdict] for verdict in SEVERITY):
            parts.append(", ".join(f"{counts[verdict]:,} {verdict}" for verdict in SEVERITY))
        return "; ".join([*parts, f"{sum(usage):,} tokens ({usage.input_tokens:,} in, {usage.output_tokens:,} out)."])

    def _draw(self, share: float | None) -> None:
        self._next_draw = time.monotonic() + SECONDS_BETWEEN_DRAWS
        if not self._bar:
            return
        rate = self.counts["asked"] / max(time.monotonic() - self._began, 0.001)
        bar = "" if share is None else f"[{'#' * int(share * _BAR_WIDTH):{_BAR_WIDTH}}] {share:4.0%}  "
        text = f"{bar}{self.counts['records']:,} done, {self.counts['failed']:,} failed, {rate:.0f}/s"
        print(f"\r{text:{self._drawn}}", end="", file=sys.stderr, flush=True)
        self._drawn = len(text)

    def _erase(self) -> None:
        if self._drawn:
            print(f"\r{'':{self._drawn}}\r", end="", file=sys.stderr, flush=True)
        self._drawn = 0
