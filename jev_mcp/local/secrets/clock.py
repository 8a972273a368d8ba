"""A bound on the time that one call may spend on masking. Time is linear, but each credential has its cost."""

import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeVar

from jev_mcp.errors import InputError

T = TypeVar("T")

SECONDS = 8.0

_deadline = ContextVar("deadline", default=float("inf"))


class OutOfTime(InputError):
    pass


@contextmanager
def time_limit() -> Iterator[None]:
    """Within it, masking that is still going on after `SECONDS` raises OutOfTime. Also a decorator."""
    token = _deadline.set(time.monotonic() + SECONDS)
    try:
        yield
    finally:
        _deadline.reset(token)


def in_time(steps: Iterable[T]) -> Iterator[T]:
    deadline = _deadline.get()
    for step in steps:
        if time.monotonic() > deadline:
            raise OutOfTime(f"The input could not be masked within the limit of {SECONDS:g} s. Check it in parts.")
        yield step
