"""The checks for a caller with an event loop: one client, kept warm between calls."""

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, Self, TypeVar

import anyio
from anyio.lowlevel import RunVar

from jev_mcp.bounds import size_of
from jev_mcp.checks import starts
from jev_mcp.checks.batch.result import BatchResult, Progress
from jev_mcp.checks.evaluate import make_inquiry, start_evaluation
from jev_mcp.checks.route.result import RouteResult
from jev_mcp.checks.setup import load_settings
from jev_mcp.checks.steps import Pending, settle
from jev_mcp.config.settings import Settings, Via
from jev_mcp.errors import InputError
from jev_mcp.questions import Evaluation, Text
from jev_mcp.results import GateResult, OutputResult

if TYPE_CHECKING:
    from jev_mcp.client.client import Client
    from jev_mcp.client.limits import Limits

R = TypeVar("R")

_INLINE_CHARS = 16_000  # more is read on a thread, so that it does not hold up other callers


class Judge:
    """Use as `async with Judge() as judge`. `settings` overrides the user's, by dotted key."""

    def __init__(self, settings: Mapping[str, Any] | None = None, *, via: Via = "api") -> None:
        if not isinstance(settings, Mapping | None) or not all(isinstance(key, str) for key in settings or ()):
            raise InputError('settings must be a dict, such as {"gate.on_error": "ask"}.')
        self._flags = settings
        self.via = via
        self._client = RunVar["Client"]("client")  # connections cannot outlive their event loop, and a judge can

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.aclose()

    async def aclose(self) -> None:
        if client := self._client.get(None):
            await client.aclose()

    async def gate_check(
        self,
        command: str | None = None,
        *,
        tool: str | None = None,
        arguments: starts.Arguments = None,
        request: str | None = None,
        cwd: starts.Folder = None,
    ) -> GateResult:
        """Judge a shell command, or any tool's call, before it runs."""
        return await self.run(
            lambda: starts.gate(self.settings, command, tool, arguments, request, cwd),
            _size(command=command, arguments=arguments, request=request),
        )

    async def output_check(
        self, output: str, *, command: str | None = None, exit_code: int | None = None, untrusted: bool = False
    ) -> OutputResult:
        """Look for credentials in a tool's output, and class its failure."""
        return await self.run(
            lambda: starts.output(self.settings(), output, command, exit_code, untrusted),
            _size(output=output, command=command),
        )

    async def evaluate(self, state: Text, questions: object = None, *, policy: str | None = None) -> Evaluation:
        """Ask Jev questions, or a policy's, about a state. Raises BackendError without a usable answer."""
        settings = self.settings()
        inquiry = make_inquiry(questions, policy, settings)
        return await self.run(lambda: start_evaluation(state, inquiry, settings), size_of(state, "state"))

    async def batch(
        self,
        items: Sequence[Mapping[str, Any]],
        questions: object = None,
        *,
        policy: str | None = None,
        progress: Progress | None = None,
    ) -> BatchResult:
        """`evaluate` on each `{"id": …, "state": …}`. An item that fails has an `error` in place of answers."""
        from jev_mcp.checks.batch.items import evaluate_items

        settings = self.settings()
        return await evaluate_items(items, make_inquiry(questions, policy, settings), settings, self.client, progress)

    async def route_step(
        self, goal: str, *, snapshot: str = "", tools: object = None, recent: object = None, direct_calls: int = 0
    ) -> RouteResult:
        """Decide the next step of a browser loop. A backend's failure is a `defer`, never an error."""
        from jev_mcp.checks.route.step import start_route

        return await self.run(
            lambda: start_route(goal, snapshot, tools, recent, direct_calls, self.settings()),
            size_of([goal, snapshot, tools, recent]),
        )

    def settings(self, cwd: str | None = None) -> Settings:
        return load_settings(self.via, cwd, self._flags)

    @property
    def client(self) -> "Client":
        from jev_mcp.client.client import Client

        if not self._client.get(None):
            self._client.set(Client(self._limits))
        return self._client.get()

    @cached_property
    def _limits(self) -> "Limits":
        from jev_mcp.client.limits import Limits

        return Limits()

    async def run(self, start: Callable[[], R | Pending[R]], size: int) -> R:
        """Take a check from its start to its result."""
        step = start() if size <= _INLINE_CHARS else await anyio.to_thread.run_sync(start, abandon_on_cancel=True)
        return await settle(step, self.client) if isinstance(step, Pending) else step


def _size(**given: object) -> int:
    return sum(size_of(value, name) for name, value in given.items())
