"""A check's pending requests, and how they get answered. Nothing here touches the network until one exists."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Generic, NamedTuple, Protocol, TypeVar, Union

from jev_mcp.config.settings import Settings
from jev_mcp.errors import BackendError

if TYPE_CHECKING:
    from jev_mcp.client.limits import Limits
    from jev_mcp.questions import Answer, Reply, Request

R = TypeVar("R")
Outcome = Union["Reply", BackendError]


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
    import asyncio

    clock = asyncio.get_running_loop().time
    began, spent = clock(), 0.0
    while isinstance(step, Pending):
        asks = [_outcome(client, request, step.settings, step.timeout - spent) for request in step.requests]
        step = step.conclude([await asks[0]] if len(asks) == 1 else await asyncio.gather(*asks))
        spent = clock() - began
    return step


def finish(step: R | Pending[R], limits: "Limits | None" = None) -> R:
    """`settle` for a caller with no event loop."""
    if not isinstance(step, Pending):
        return step
    from jev_mcp.client.client import with_client

    return with_client(lambda client: settle(step, client), limits)


def no_backend(settings: Settings) -> BackendError:
    return BackendError("no_backend", settings.why)


def scores(answers: dict[str, "Answer"]) -> dict[str, float] | None:
    return {name: answer.value for name, answer in answers.items() if answer.value is not None} or None


async def _outcome(client: Asker, request: "Request", settings: Settings, timeout: float) -> Outcome:
    try:
        return await client.ask(request, settings, timeout)
    except BackendError as error:
        return error
