"""The client that a server keeps for hooks, so that they share its connection and its cache."""

from functools import cached_property
from typing import TYPE_CHECKING, Any, Self

import anyio

from jev_mcp.checks.steps import Pending, settle
from jev_mcp.config.settings import Settings
from jev_mcp.errors import BackendError
from jev_mcp.questions import Reply, Request

if TYPE_CHECKING:
    from jev_mcp.client.client import Client

LAST_SECONDS = 1.0  # that Jev has to answer once the host has gone


class WarmClient:
    def __init__(self) -> None:
        self._asking: set[anyio.CancelScope] = set()
        self._ends = float("inf")

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        if "_client" in self.__dict__:
            await self._client.aclose()

    def finish(self, step: Pending[Any]) -> Any:
        """Call it from one of anyio's worker threads."""
        return anyio.from_thread.run(settle, step, self)

    def wind_down(self) -> None:
        """What Jev leaves open then ends as a failure, so that each call still gets its line in the journal."""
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
        raise BackendError("timeout", "the agent closed before an answer came.")

    @cached_property
    def _client(self) -> "Client":
        from jev_mcp.client.client import Client
        from jev_mcp.hosts.hooks.limits import SharedLimits

        return Client(SharedLimits())
