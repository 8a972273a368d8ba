"""One inquiry on many states. The tool, the command line and calibration all run on this."""

import asyncio
import threading
from collections.abc import AsyncGenerator, Callable, Iterable
from contextlib import aclosing, suppress
from typing import TYPE_CHECKING, Generic, NamedTuple, Protocol, TypeVar

from jev_mcp.checks.batch.pace import Pacer
from jev_mcp.checks.batch.result import DEFAULT_CONCURRENCY
from jev_mcp.checks.evaluate import Inquiry, ask_masked, require_backend
from jev_mcp.checks.steps import Pending, settle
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


class Item(NamedTuple, Generic[T]):
    tag: T  # the caller's own, handed back with the outcome
    state: Text | InputError  # masked
    chars: int = 0  # in the tag and the state; fewer large items are held at once
    key: str = ""  # by which its answer is remembered; by default, a digest of what Jev sees


class Memory(Protocol):
    """Results by the digest of what Jev saw."""

    def get(self, key: str, /) -> Evaluation | None: ...
    def __setitem__(self, key: str, value: Evaluation, /) -> None: ...


class _Job(NamedTuple):
    key: str
    step: Pending[Evaluation]
    masked: int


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
        self._asking: dict[str, asyncio.Task[Outcome]] = {}

    def run(self, items: Iterable[Item[T]], deliver: Callable[[T, Outcome], None]) -> None:
        """For a caller with no event loop. Raises the BackendError that ends a run early."""
        from jev_mcp.client.client import with_client

        async def main(client: "Client") -> None:
            async with aclosing(self.outcomes(items, client)) as outcomes:
                async for tag, outcome in outcomes:
                    if outcome is self._pacer.stopped:
                        raise outcome
                    deliver(tag, outcome)

        with_client(main)

    async def outcomes(self, items: Iterable[Item[T]], client: "Client") -> AsyncGenerator[tuple[T, Outcome], None]:
        """In the items' order, each as soon as it and those before it are ready. Items are read on a thread."""
        self._pacer = Pacer(client, self._concurrency)
        loop, closed = asyncio.get_running_loop(), threading.Event()
        places = max(_FEWEST_PLACES, _PLACES_PER_REQUEST * self._concurrency)
        room = threading.Semaphore(places)
        line: asyncio.Queue[tuple[T, int, asyncio.Task[Outcome]] | Exception | None] = asyncio.Queue()

        def admit(tag: T, size: int, job: _Job | InputError) -> None:
            if not closed.is_set():
                line.put_nowait((tag, size, loop.create_task(self._outcome(tag, job))))

        def read() -> None:
            ending = None
            try:
                for item in items:
                    size = min(1 + item.chars // _CHARS_PER_PLACE, places)
                    for _ in range(size):
                        room.acquire()
                    if closed.is_set():
                        return
                    loop.call_soon_threadsafe(admit, item.tag, size, self._job(item.state, item.key))
            except Exception as error:
                ending = error
            with suppress(RuntimeError):  # the run is over and its loop has closed
                loop.call_soon_threadsafe(line.put_nowait, ending)

        # A daemon, since it may be waiting on a pipe when the run ends.
        threading.Thread(target=read, daemon=True).start()
        try:
            while isinstance(entry := await line.get(), tuple):
                tag, size, task = entry
                yield tag, await task
                room.release(size)
            if entry:
                raise entry
        finally:
            closed.set()
            room.release(places)
            left = [each[2] for _ in range(line.qsize()) if isinstance(each := line.get_nowait(), tuple)]
            for task in left:
                task.cancel()
            await asyncio.gather(*left, return_exceptions=True)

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
        known = await self._asking[job.key] if job.key in self._asking else self._memory.get(job.key)
        if known is not None:
            return self._reused(known)._replace(masked=job.masked) if isinstance(known, Evaluation) else known
        self._asking[job.key] = asyncio.create_task(self._ask(tag, job))
        try:
            return await self._asking[job.key]
        finally:
            del self._asking[job.key]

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
