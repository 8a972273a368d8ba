"""Getting one reply from the first backend that gives it, within one deadline."""

import hashlib
import logging
import random
import threading
import time
from collections.abc import Awaitable, Callable
from contextlib import ExitStack, aclosing
from typing import TypeVar

import anyio
from anyio.from_thread import start_blocking_portal

from jev_mcp.client.backoff import backoff
from jev_mcp.client.cache import ReplyCache
from jev_mcp.client.codec import decode_reply, encode_request
from jev_mcp.client.connections import Connections
from jev_mcp.client.flights import Flights
from jev_mcp.client.limits import Limits
from jev_mcp.client.local_models import advice
from jev_mcp.client.rejections import rejection
from jev_mcp.config.settings import Backend, Settings
from jev_mcp.errors import BackendError
from jev_mcp.local.excerpts import head_and_tail
from jev_mcp.local.secrets import Masker
from jev_mcp.questions import Reply, Request

R = TypeVar("R")

RETRIES = 2
FIRST_BACKOFF_SECONDS = 0.5
SECONDS_BETWEEN_LOGS = 60

_log = logging.getLogger("jev_mcp")


class Client:
    def __init__(self, limits: Limits | None = None) -> None:
        self._limits = limits or Limits()
        self._cache = ReplyCache()
        self._flights = Flights[Reply | BackendError]()
        self._connections: dict[Backend, Connections] = {}
        self._next_log: dict[str, float] = {}

    async def ask(self, request: Request, settings: Settings, timeout: float, *, paced: bool = False) -> Reply:
        """Raises BackendError. A `paced` caller sits out rate limits and outages itself, so it is told at once."""
        body = encode_request(request, settings.backends[0])
        key = (settings.backends, hashlib.sha256(body).digest())
        if cached := self._cache.get(key, settings.cache_seconds):
            return cached
        call = _Call(self, request, settings, timeout, paced)
        outcome, shared = await self._flights.join((key, timeout, paced), lambda: call.run(body))
        if isinstance(outcome, BackendError):
            if not (paced and outcome.kind == "rate_limit"):
                self._report(outcome)
            raise outcome
        if settings.cache_seconds:
            self._cache.put(key, outcome)
        return outcome._replace(cached=True) if shared else outcome

    async def aclose(self) -> None:
        for connections in self._connections.values():
            await connections.aclose()

    @property
    def limits(self) -> Limits:
        return self._limits

    def connections_to(self, backend: Backend) -> Connections:
        if backend not in self._connections:
            self._connections[backend] = Connections(backend)
        return self._connections[backend]

    def _report(self, error: BackendError) -> None:
        now = time.monotonic()
        if now >= self._next_log.get(error.kind, now):
            self._next_log[error.kind] = now + SECONDS_BETWEEN_LOGS
            _log.warning("jev-mcp: Jev did not answer (%s): %s", error.kind, error)


def with_client(work: Callable[[Client], Awaitable[R]], limits: Limits | None = None) -> R:
    """Run `work` with a client of its own. Its event loop is on another thread, since this one may have one already."""

    async def run() -> R:
        async with aclosing(Client(limits)) as client:
            return await work(client)

    loop = ExitStack()
    task = loop.enter_context(start_blocking_portal()).start_task_soon(run)
    try:
        return task.result()
    finally:
        task.cancel()  # after Ctrl-C
        # A loop cannot close while a name lookup hangs, and that must not hold the result past its deadline.
        threading.Thread(target=loop.close).start()


class _Call:
    """One request's way down the list of backends."""

    def __init__(self, client: Client, request: Request, settings: Settings, timeout: float, paced: bool) -> None:
        self._client = client
        self._request = request
        self._settings = settings
        self._deadline = time.monotonic() + timeout
        self._paced = paced

    async def run(self, first_body: bytes) -> Reply | BackendError:
        backends = self._settings.backends
        errors: list[BackendError] = []
        for position, backend in enumerate(backends):
            body = encode_request(self._request, backend) if position else first_body
            # A backend that hangs must leave time for those after it.
            share = (self._deadline - time.monotonic()) / (len(backends) - position)
            try:
                return await self._ask(backend, body, share)
            except BackendError as error:
                errors.append(error)
                if error.kind == "refused":
                    break
        # What the content itself provoked must not pass for an outage.
        usual = errors[-1] if self._paced and errors[-1].passing else errors[0]
        main = next((error for error in errors if error.kind == "refused" or error.too_long), usual)
        message = " ".join(f"{backend.name}: {error}" for backend, error in zip(backends, errors, strict=False))
        lasting = all(error.lasting for error in errors)
        return BackendError(main.kind, message, status=main.status, retry_after=main.retry_after, lasting=lasting)

    async def _ask(self, backend: Backend, body: bytes, seconds: float) -> Reply:
        limits = self._client.limits
        outage = None if self._last_resort(backend) else limits.admit(backend, seconds)
        limits.spend(self._settings.max_requests_per_minute)
        try:
            reply = await self._with_retries(backend, body, seconds)
        except BackendError as error:
            error.args = (self._safe(str(error)) + advice(error, backend),)
            limits.record(backend, outage, None if self._left_to_caller(backend, error) else error)
            raise
        limits.record(backend, outage, None)
        return reply if reply.model == backend.model else reply._replace(model=self._safe(reply.model))

    async def _with_retries(self, backend: Backend, body: bytes, seconds: float) -> Reply:
        deadline = time.monotonic() + seconds
        cap = self._settings.max_requests_per_minute
        retries = 0
        while True:
            try:
                with anyio.fail_after(deadline - time.monotonic()):
                    response = await self._client.connections_to(backend).post(body)
                if response.status != 200:
                    raise rejection(response.status, response.headers, response.body, backend.url)
                return decode_reply(response.body, self._request.questions, backend)
            except TimeoutError:
                raise BackendError("timeout", f"no answer from {backend.url} within {seconds:.2g} s.") from None
            except BackendError as error:
                usual = backoff(FIRST_BACKOFF_SECONDS, retries) * random.uniform(0.75, 1)
                wait = usual if error.retry_after is None else error.retry_after
                hopeless = not error.passing or retries == RETRIES or time.monotonic() + wait >= deadline
                if hopeless or self._left_to_caller(backend, error) or (cap and self._client.limits.take_turn(cap)):
                    raise
            await anyio.sleep(wait)
            retries += 1

    def _left_to_caller(self, backend: Backend, error: BackendError) -> bool:
        return self._last_resort(backend) or (self._paced and error.kind == "rate_limit")

    def _last_resort(self, backend: Backend) -> bool:
        """A batch's last backend is never skipped, and its bad records must not make the gate skip it."""
        return self._paced and backend == self._settings.backends[-1]

    def _safe(self, text: str) -> str:
        """A server's own words, fit to show: it may echo the key, at any length, with any control character."""
        masked = head_and_tail(Masker(self._settings.secrets).text(text), 400).text
        return "".join(character if character.isprintable() else " " for character in masked)
