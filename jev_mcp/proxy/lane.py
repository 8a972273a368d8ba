"""Checks that run in the order of their arrival, until a slow one would hold up those behind it."""

import queue
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Generic, TypeVar

from jev_mcp.hosts.hooks import deadline

PATIENCE_SECONDS = 0.1
MOST_AT_ONCE = 32  # on a slow machine, more would starve each other until their time ran out

T = TypeVar("T")


def in_background(job: Callable[[], object]) -> threading.Thread:
    thread = threading.Thread(target=job, daemon=True)
    thread.start()
    return thread


class Job(Generic[T]):
    """`then` is given one outcome: that of `work`, or else that of `instead`, which is told why."""

    def __init__(self, work: Callable[[], T], instead: Callable[[str], T], then: Callable[[T], None]) -> None:
        self.work, self.instead, self.then = work, instead, then


class Lane(Generic[T]):
    def __init__(self) -> None:
        self._waiting: queue.Queue[Job[T]] = queue.Queue()
        self._began: dict[Job[T], float] = {}  # whoever takes a job out of this concludes it
        self._last_began = 0.0
        self._busy = threading.Event()
        in_background(self._serve)
        in_background(self._watch)

    def add(self, job: Job[T]) -> None:
        self._waiting.put(job)
        self._busy.set()

    def drain(self) -> None:
        self._waiting.join()

    def _serve(self) -> None:
        while job := self._waiting.get():
            self._run(job)

    def _help(self) -> None:
        """With one job only, so that the checks go back to taking turns once the slow one is over."""
        with suppress(queue.Empty):
            self._run(self._waiting.get_nowait())

    def _run(self, job: Job[T]) -> None:
        self._began[job] = self._last_began = time.monotonic()
        try:
            outcome = job.work()
        except Exception as error:  # its own words may quote the input
            self._give_up(job, f"it failed with {type(error).__name__}")
        else:
            self._conclude(job, lambda: outcome)

    def _give_up(self, job: Job[T], why: str) -> None:
        in_background(lambda: self._conclude(job, lambda: job.instead(why)))

    def _conclude(self, job: Job[T], outcome: Callable[[], T]) -> None:
        if self._began.pop(job, None) is not None:
            try:
                job.then(outcome())
            finally:
                self._waiting.task_done()

    def _watch(self) -> None:
        while self._busy.wait():
            self._busy.clear()
            time.sleep(PATIENCE_SECONDS / 2)
            for job, began in self._began.copy().items():
                if time.monotonic() - began > deadline.SECONDS:
                    self._give_up(job, f"the check did not finish within {deadline.SECONDS:g} s")
            if self._waiting.unfinished_tasks:
                self._busy.set()
            if time.monotonic() - self._last_began > PATIENCE_SECONDS:
                for _ in range(min(self._waiting.qsize(), MOST_AT_ONCE - len(self._began))):
                    in_background(self._help)
