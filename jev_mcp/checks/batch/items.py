"""A list of items in, and a result for each out."""

from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

import anyio

from jev_mcp.bounds import require_within
from jev_mcp.checks.batch.result import MAX_ITEMS, BatchResult, ItemResult, Progress
from jev_mcp.checks.batch.run import Batch, Item, Outcome
from jev_mcp.checks.evaluate import Inquiry, require_backend
from jev_mcp.config.settings import Settings
from jev_mcp.errors import BackendError, InputError
from jev_mcp.local.secrets import Document, Masker
from jev_mcp.local.secrets.clock import time_limit
from jev_mcp.policies.masking import masked_with
from jev_mcp.questions import Evaluation, decoded

if TYPE_CHECKING:
    from jev_mcp.client.client import Client


async def evaluate_items(
    items: Sequence[Any], inquiry: Inquiry, settings: Settings, client: "Client", progress: Progress | None
) -> BatchResult:
    def masked() -> tuple[Inquiry, list[Item[str | int]]]:
        with time_limit():
            return _masked(list(_states(items).items()), inquiry, settings)

    return await _results(*await anyio.to_thread.run_sync(masked), settings, client, progress)


async def evaluate_plain(
    states: Sequence[tuple[str | int, Any]], inquiry: Inquiry, settings: Settings, client: "Client"
) -> BatchResult:
    """For any number of items, so with no limit on their size together or on the time to mask them."""
    require_backend(settings)
    return await _results(*_masked(states, inquiry, settings), settings, client, None)


async def _results(
    inquiry: Inquiry, checked: list[Item[str | int]], settings: Settings, client: "Client", progress: Progress | None
) -> BatchResult:
    batch = Batch[str | int](inquiry, settings)
    done: list[tuple[str | int, Outcome]] = []

    async def deliver(name: str | int, outcome: Outcome) -> None:
        done.append((name, outcome))
        if progress:
            await progress(len(done), len(checked))

    await batch.run_with(client, checked, deliver)
    answered = [outcome for _, outcome in done if isinstance(outcome, Evaluation)]
    # Answers that were paid for are returned even if the key gave out halfway.
    for _, outcome in () if answered else done:
        if isinstance(outcome, BackendError) and outcome.lasting:
            raise outcome
    return BatchResult(
        tuple(ItemResult.of(*pair) for pair in done),
        len(done) - len(answered),
        _joined(result.backend for result in answered),
        _joined(result.model for result in answered),
        batch.usage if any(batch.usage) else None,
    )


def _states(items: Sequence[Any]) -> dict[str | int, Any]:
    if not isinstance(items, list | tuple):
        raise InputError(f"items must be a list, not {type(items).__name__}.")
    if not 1 <= len(items) <= MAX_ITEMS:
        raise InputError(f"items holds {len(items)}, and a batch takes 1 to {MAX_ITEMS}. `jev-mcp batch` takes any.")
    require_within("items", items)
    states: dict[str | int, Any] = {}
    for position, item in enumerate(map(decoded, items), 1):
        if not isinstance(item, Mapping) or "state" not in item or not item.keys() <= {"id", "state"}:
            raise InputError(f'Item {position} must be {{"id": …, "state": …}}, with no other field.')
        name = position if item.get("id") in (None, "") else item["id"]
        if type(name) not in (str, int):
            raise InputError(f"Item {position}: its id must be text or a whole number.")
        if name in states:
            raise InputError(f"Item {position} repeats the id of item {list(states).index(name) + 1}.")
        states[name] = decoded(item["state"])
    return states


def _masked(
    states: Sequence[tuple[str | int, Any]], inquiry: Inquiry, settings: Settings
) -> tuple[Inquiry, list[Item[str | int]]]:
    # Each under a key, since in a bare list one item may name the next.
    readable = [{"state": None if isinstance(state, InputError) else state} for _, state in states]
    parts = Document(readable, printed_by=""), [{"id": id} for id, _ in states]
    questions, masked = masked_with(inquiry.questions, Masker(settings.secrets), *parts)
    items = [
        Item(name["id"], given if isinstance(given, InputError) else state["state"])
        for (_, given), state, name in zip(states, *masked, strict=True)
    ]
    return inquiry._replace(questions=questions), items


def _joined(names: Iterable[str]) -> str:
    return ", ".join(dict.fromkeys(names))
