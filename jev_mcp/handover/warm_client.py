"""The client that a server keeps for hooks, so that they share its connection and its cache."""

import math
from functools import cached_property
from typing import TYPE_CHECKING, Any

import anyio

from jev_mcp.checks.steps import Pending, settle
from jev_mcp.hosts.hooks.closable import Closable
from jev_mcp.hosts.hooks.deadline import seconds_to_wait

if TYPE_CHECKING:
    from jev_mcp.client.client import Client


class HandedBack(BaseException):
    """The server is closing, so the hook that waits is to ask Jev itself. It is no failure, which would fail open."""


class WarmClient(Closable):
    def __init__(self) -> None:
        super().__init__(lambda: self._warm)

    async def aclose(self) -> None:
        if "_warm" in self.__dict__:
            await self._warm.aclose()

    def finish(self, step: Pending[Any]) -> Any:
        """Call it from one of anyio's worker threads."""
        result = anyio.from_thread.run(settle, step, self)
        if self.has_given_up and seconds_to_wait() < math.inf:
            raise HandedBack
        return result

    @cached_property
    def _warm(self) -> "Client":
        from jev_mcp.client.client import Client
        from jev_mcp.hosts.hooks.limits import SharedLimits

        return Client(SharedLimits())
