"""Taking a check to its result. A local verdict loads nothing of the client's."""

from jev_mcp.checks.steps import Pending, R, finish
from jev_mcp.hosts.hooks.deadline import seconds_to_wait

_SHORTEST_WAIT_SECONDS = 3  # or padding a call until it is slow to read would keep it from Jev


def settled(step: R | Pending[R]) -> R:
    if not isinstance(step, Pending):
        return step
    from jev_mcp.hosts.hooks.limits import SharedLimits

    # A backend that hangs is a failure, which fails open, and must not run into the deadline, which denies.
    timeout = min(step.timeout, max(seconds_to_wait(), _SHORTEST_WAIT_SECONDS))
    return finish(step._replace(timeout=timeout), SharedLimits())
