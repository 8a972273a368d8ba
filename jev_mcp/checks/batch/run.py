"""One inquiry on many states. The tool, the command line and calibration all run on this."""

import math
from collections.abc import Awaitable, Callable, Iterable, Iterator
from contextlib import aclosing
from functools import partial
from typing import TYPE_CHECKING, Generic, NamedTuple, Protocol, TypeVar

import anyio
from anyio.abc import TaskGroup

from jev_mcp.checks.batch.pace import Pacer
from jev_mcp.checks.batch.result import DEFAULT_CONCURRENCY
from jev_mcp.checks.evaluate import Inquiry, ask_masked, require_backend
from jev_mcp.checks.steps import Pending, settle
from jev_mcp.client.flights import Flight, Flights
from jev_mcp.config.settings import Settings
from jev_mcp.errors import BackendError, InputError
from jev_mcp.questions import Evaluation, Text, Usage, as_text
from jev_mcp.records.saved import state_key

if TYPE_CHECKING:
    from jev_mcp.client.client import Client

T = TypeVar("T")
Outcome = Evaluation | BackendError | InputError

_PLACES_PER_REQUEST = 32  # how far a batch reads past a slow record
_FEWEST_PLACES = 512
_CHARS_PER_PLACE = 8000
_PLACES_READ_AT_ONCE = 64  # a trip to the reading thread costs as much as a remembered answer


class Item(NamedTuple, Generic[T]):
    tag: T  # the caller's own, handed back with the outcome
    state: Text | InputError  # masked
    chars: int = 0  # in the tag and the state; fewer large items are held at once
    key: str = ""  # by which its answer is remembered; by default, a digest of what Jev sees
    before_pause: bool = False  # it is not to wait for the next


class Memory(Protocol):
    """Results by the digest of what Jev saw."""

    def get(self, key: str, /) -> Evaluation | None: ...
    def __setitem__(self, key: str, value: Evaluation, /) -> None: ...


class _Job(NamedTuple):
    key: str
    step: Pending[Evaluation]
    masked: int


class _Entry(NamedTuple, Generic[T]):
    tag: T
    places: int  # that it takes from when it is read until it is delivered
    job: _Job | InputError


class Batch(Generic[T]):
    """One run, on states and an inquiry that were masked together.

    `on_answer` gets each new answer the moment that it arrives, with its item's tag and its key.
    """

    def __init__(
        self,
        inquiry: Inquiry,
        settings: Settings,
        concurrency: int = DEFAULT_CONCURRENCY,
        memory: Memory | None = None,
        on_answer: Callable[[T, str, Evaluation], None] | None = None,
    ) -> None:
        require_backend(settings)
        self.usage = Usage(0, 0)
        self._inquiry = inquiry
        self._settings = settings
        self._concurrency = concurrency
        self._memory: Memory = {} if memory is None else memory
        self._on_answer = on_answer
        self._places = max(_FEWEST_PLACES, _PLACES_PER_REQUEST * concurrency)
        self._asking = Flights[Outcome]()

    def run(self, items: Iterable[Item[T]], deliver: Callable[[T, Outcome], None]) -> None:
        """For a caller with no event loop. Raises the BackendError that ends a run early."""
        from jev_mcp.client.client import Client

        async def unless_stopped(tag: T, outcome: Outcome) -> None:
            if outcome is self._pacer.stopped:
                raise outcome
            deliver(tag, outcome)

        async def main() -> None:
            async with aclosing(Client()) as client:
                await self.run_with(client, items, unless_stopped)

        anyio.run(main)

    async def run_with(
        self, client: "Client", items: Iterable[Item[T]], deliver: Callable[[T, Outcome], Awaitable[None]]
    ) -> None:
        """Delivers in the items' order, each as soon as it and those before it are ready."""
        self._pacer = Pacer(client, self._concurrency)
        room, unread = anyio.Semaphore(self._places, fast_acquire=True), iter(items)
        back, front = anyio.create_memory_object_stream[tuple[_Entry[T], Flight[Outcome]] | Exception](math.inf)

        async def start_each(tasks: TaskGroup) -> None:
            while read := await anyio.to_thread.run_sync(self._read, unread, abandon_on_cancel=True):
                for entry in read:
                    if isinstance(entry, Exception):
                        back.send_nowait(entry)  # the items before it are still delivered
                        return
                    for _ in range(entry.places):
                        await room.acquire()
                    flight = Flight[Outcome]()
                    tasks.start_soon(flight.make, partial(self._outcome, entry.tag, entry.job))
                    back.send_nowait((entry, flight))
            back.close()

        try:
            with back, front:
                async with anyio.create_task_group() as tasks:
                    tasks.start_soon(start_each, tasks)
                    async for started in front:
                        if isinstance(started, Exception):
                            raise started
                        entry, flight = started
                        if (outcome := await flight.wait()) is None:
                            break  # its task raised, and the group passes that on
                        await deliver(entry.tag, outcome)
                        for _ in range(entry.places):
                            room.release()
        except BaseExceptionGroup as group:
            raise group.exceptions[0] from None

    def _read(self, items: Iterator[Item[T]]) -> list[_Entry[T] | Exception]:
        """The next few, and then the error that ends them, if one does. This may wait on a pipe."""
        read: list[_Entry[T] | Exception] = []
        taken = 0
        try:
            for item in items:
                places = min(1 + item.chars // _CHARS_PER_PLACE, self._places)
                read.append(_Entry(item.tag, places, self._job(item.state, item.key)))
                if item.before_pause or (taken := taken + places) >= _PLACES_READ_AT_ONCE:
                    break
        except Exception as error:
            read.append(error)
        return read

    def _job(self, state: Text | InputError, key: str) -> _Job | InputError:
        if isinstance(state, InputError):
            return state
        masked = as_text(state).count("[masked:")
        try:
            step = ask_masked(state, self._inquiry, self._settings, masked)
        except InputError as error:
            return error
        return _Job(key or state_key([request.state for request in step.requests]), step, masked)

    async def _outcome(self, tag: T, job: _Job | InputError) -> Outcome:
        if isinstance(job, InputError):
            return job
        known: Outcome | None = self._memory.get(job.key)
        if known is None:
            known, shared = await self._asking.join(job.key, partial(self._ask, tag, job))
            if not shared:
                return known
        return self._reused(known)._replace(masked=job.masked) if isinstance(known, Evaluation) else known

    async def _ask(self, tag: T, job: _Job) -> Outcome:
        try:
            result: Evaluation = await settle(job.step, self._pacer)
        except BackendError as error:
            return error
        if self._on_answer:
            self._on_answer(tag, job.key, result)
        self._memory[job.key] = result
        if result.usage and not result.cached:
            self.usage = Usage(*map(sum, zip(self.usage, result.usage, strict=True)))
        return result

    def _reused(self, result: Evaluation) -> Evaluation:
        """Under today's cuts, which may not be those that it was saved with."""
        verdict, reasons = self._inquiry.policy.decide(result.answers) if self._inquiry.policy else (None, ())
        return result._replace(verdict=verdict, reasons=reasons, cached=True)
