"""The client that a server keeps for hooks, so that they share its connection and its cache."""

import math
from functools import cached_property
from typing import TYPE_CHECKING, Any

import anyio

from jev_mcp.checks.steps import Pending, settle
from jev_mcp.config.settings import Settings
from jev_mcp.errors import BackendError
from jev_mcp.hosts.hooks.deadline import seconds_to_wait
from jev_mcp.questions import Reply, Request

if TYPE_CHECKING:
    from jev_mcp.client.client import Client

LAST_SECONDS = 0.25  # that Jev has to answer once the host has gone, which may soon kill the server


class HandedBack(BaseException):
    """The server is closing, so the hook that waits is to ask Jev itself. It is no failure, which would fail open."""


class WarmClient:
    def __init__(self) -> None:
        self._asking: set[anyio.CancelScope] = set()
        self._ends = math.inf
        self._has_given_up = False

    async def aclose(self) -> None:
        if "_client" in self.__dict__:
            await self._client.aclose()

    def finish(self, step: Pending[Any]) -> Any:
        """Call it from one of anyio's worker threads."""
        result = anyio.from_thread.run(settle, step, self)
        if self._has_given_up and seconds_to_wait() < math.inf:
            raise HandedBack
        return result

    def wind_down(self) -> None:
        """A background question that Jev leaves open ends as a failure, so that its call still gets journalled."""
        self._ends = anyio.current_time() + LAST_SECONDS
        for scope in self._asking:
            scope.deadline = self._ends

    async def ask(self, request: Request, settings: Settings, timeout: float) -> Reply:
        with anyio.CancelScope(deadline=self._ends) as scope:
            self._asking.add(scope)
            try:
                return await self._client.ask(request, settings, timeout)
            finally:
                self._asking.remove(scope)
        self._has_given_up = True
        raise BackendError("timeout", "the agent closed before an answer came.")

    @cached_property
    def _client(self) -> "Client":
        from jev_mcp.client.client import Client
        from jev_mcp.hosts.hooks.limits import SharedLimits

        return Client(SharedLimits())
