"""Ending the open questions to Jev when the host has gone."""

import math
from collections.abc import Callable

import anyio

from jev_mcp.checks.steps import Asker
from jev_mcp.config.settings import Settings
from jev_mcp.errors import BackendError
from jev_mcp.questions import Reply, Request

LAST_SECONDS = 0.25  # that Jev has to answer once the host has gone, which may soon kill this process


class Closable:
    """Asks through a client, which is not made before the first question."""

    def __init__(self, client: Callable[[], Asker]) -> None:
        self._client = client
        self._asking: set[anyio.CancelScope] = set()
        self._ends = math.inf
        self.has_given_up = False

    def wind_down(self) -> None:
        """A question that Jev leaves open ends as a failure, so that its call still gets journalled."""
        self._ends = anyio.current_time() + LAST_SECONDS
        for scope in self._asking:
            scope.deadline = self._ends

    async def ask(self, request: Request, settings: Settings, timeout: float) -> Reply:
        with anyio.CancelScope(deadline=self._ends) as scope:
            self._asking.add(scope)
            try:
                return await self._client().ask(request, settings, timeout)
            finally:
                self._asking.remove(scope)
        self.has_given_up = True
        raise BackendError("timeout", "the agent closed before an answer came.")
