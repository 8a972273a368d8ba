"""A check's pending requests, and how they get answered. Nothing here touches the network until one exists."""

import time
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Generic, NamedTuple, Protocol, TypeAlias, TypeVar

from jev_mcp.config.settings import Settings
from jev_mcp.errors import BackendError

if TYPE_CHECKING:
    from jev_mcp.client.limits import Limits
    from jev_mcp.questions import Answer, Reply, Request

R = TypeVar("R")
Outcome: TypeAlias = "Reply | BackendError"


class Pending(NamedTuple, Generic[R]):
    requests: tuple["Request", ...]
    conclude: Callable[[Sequence[Outcome]], "R | Pending[R]"]  # given an outcome for each request, in order
    settings: Settings
    timeout: float


class Asker(Protocol):
    """The client, or something that paces it."""

    async def ask(self, request: "Request", settings: Settings, timeout: float) -> "Reply": ...


async def settle(step: R | Pending[R], client: Asker) -> R:
    """Ask until the check concludes, under the one deadline that it began with."""
    began, spent = time.monotonic(), 0.0
    while isinstance(step, Pending):
        step = step.conclude(await _outcomes(client, step.requests, step.settings, step.timeout - spent))
        spent = time.monotonic() - began
    return step


def finish(step: R | Pending[R], limits: "Limits | None" = None) -> R:
    """`settle` as a plain function."""
    if not isinstance(step, Pending):
        return step
    from jev_mcp.client.client import with_client

    return with_client(lambda client: settle(step, client), limits)


def no_backend(settings: Settings) -> BackendError:
    return BackendError("no_backend", settings.why)


def scores(answers: dict[str, "Answer"]) -> dict[str, float] | None:
    return {name: answer.value for name, answer in answers.items() if answer.value is not None} or None


async def _outcomes(client: Asker, requests: Sequence["Request"], settings: Settings, timeout: float) -> list[Outcome]:
    import anyio

    outcomes: dict[int, Outcome] = {}

    async def ask(position: int) -> None:
        try:
            outcomes[position] = await client.ask(requests[position], settings, timeout)
        except BackendError as error:
            outcomes[position] = error

    if len(requests) == 1:
        await ask(0)
    else:
        async with anyio.create_task_group() as tasks:
            for position in range(len(requests)):
                tasks.start_soon(ask, position)
    return [outcomes[position] for position in range(len(requests))]
