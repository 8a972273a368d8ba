"""Taking a check to its result. A local verdict loads nothing of the client's."""

from collections.abc import Callable
from contextvars import ContextVar
from typing import Any

from jev_mcp.checks.steps import Pending, R
from jev_mcp.hosts.hooks.deadline import seconds_to_wait

_SHORTEST_WAIT_SECONDS = 3  # or padding a call until it is slow to read would keep it from Jev


def _on_a_new_connection(step: Pending[Any]) -> Any:
    from jev_mcp.hosts.hooks import own_client

    return own_client.finish(step)


# A server that answers for a hook puts its own client here.
FINISH: ContextVar[Callable[[Pending[Any]], Any]] = ContextVar("finish", default=_on_a_new_connection)


def settled(step: R | Pending[R]) -> R:
    if not isinstance(step, Pending):
        return step
    # A backend that hangs is a failure, which fails open, and must not run into the deadline, which denies.
    timeout = min(step.timeout, max(seconds_to_wait(), _SHORTEST_WAIT_SECONDS))
    result: R = FINISH.get()(step._replace(timeout=timeout))
    return result
