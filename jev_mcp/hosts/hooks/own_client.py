"""A hook that no server answers asks Jev on a connection of its own, for as long as its host is there."""

from typing import Any

import anyio

from jev_mcp.checks.steps import Asker, Pending, settle
from jev_mcp.client.client import with_client
from jev_mcp.hosts.hooks.closable import Closable
from jev_mcp.hosts.hooks.deadline import HOST_IS_THERE
from jev_mcp.hosts.hooks.limits import SharedLimits

LOOK_EVERY_SECONDS = 0.1


def finish(step: Pending[Any]) -> Any:
    host_is_there = HOST_IS_THERE.get()

    async def close_with_the_host(asker: Closable) -> None:
        while host_is_there():
            await anyio.sleep(LOOK_EVERY_SECONDS)
        asker.wind_down()

    async def ask(client: Asker) -> Any:
        asker = Closable(lambda: client)
        async with anyio.create_task_group() as watching:
            watching.start_soon(close_with_the_host, asker)
            result = await settle(step, asker)
            watching.cancel_scope.cancel()
        return result

    try:
        return with_client(ask, SharedLimits())
    except ExceptionGroup as errors:  # the kind of error decides between asking and denying
        raise errors.exceptions[0] from None
