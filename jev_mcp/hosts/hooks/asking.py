"""Taking a check to its result. A local verdict loads nothing of the client's."""

from jev_mcp.checks.steps import Pending, R, finish


def settled(step: R | Pending[R]) -> R:
    if not isinstance(step, Pending):
        return step
    from jev_mcp.hosts.hooks.limits import SharedLimits

    return finish(step, SharedLimits())
