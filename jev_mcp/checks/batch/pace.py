"""How fast a batch may ask: it waits for the cap, slows down for a 429 and sits out a short outage."""

import logging
import math
import time
from typing import TYPE_CHECKING

import anyio

from jev_mcp.client.backoff import backoff
from jev_mcp.config.settings import Settings
from jev_mcp.errors import BackendError
from jev_mcp.questions import Reply, Request

if TYPE_CHECKING:
    from jev_mcp.client.client import Client

TRIES = 4  # of one request; a timeout counts as two, and a 429 as none
FIRST_PAUSE_SECONDS = 0.5
LONGEST_PAUSE_SECONDS = 4.0
OUTAGE_PATIENCE_SECONDS = 30.0
RATE_LIMIT_PATIENCE_SECONDS = 60.0
LONGEST_RETRY_AFTER_SECONDS = 300
WIDEST_GAP_SECONDS = 0.005
WITNESSES = 10  # fewer failing requests than this may be bad records rather than a dead backend

_log = logging.getLogger("jev_mcp")


class Pacer:
    """Stands in for the client. A request that failed goes to the back of the line, so others test the backend."""

    def __init__(self, client: "Client", concurrency: int) -> None:
        self.stopped: BackendError | None = None  # once set, every request fails with it, unsent
        self._client = client
        self._most = concurrency
        self._limit = float(concurrency)
        self._active = 0
        self._line = anyio.Lock(fast_acquire=True)
        self._freed = anyio.Event()
        self._resume_at = 0.0
        self._told: set[bool] = set()  # of our cap, and of the backend's
        self._quickest = 0.0  # reply so far, in seconds
        self._replies = 0
        self._setbacks = 0  # requests that fail side by side make one setback
        self._streak = 0  # setbacks since the last reply
        self._streak_began = 0.0
        self._witnesses = 0

    async def ask(self, request: Request, settings: Settings, timeout: float) -> Reply:
        """Each try has the settings' whole timeout, since waiting in line is no fault of the backend's."""
        if not self._active and not self._line.locked():
            self._streak = self._witnesses = 0  # a stream's idle time is not the backend's silence
        tries, replies_then = 0, 0
        while True:
            await self._turn()
            # If others were answered since it failed, another failure says more about it than about the backend.
            suspect = bool(tries) and self._replies > replies_then
            try:
                return await self._try(request, settings, first=not tries, suspect=suspect)
            except BackendError as error:
                replies_then = replies_then if tries else self._replies
                tries += {"rate_limit": 0, "timeout": 2}.get(error.kind, 1)
                if error.lasting or not error.passing or tries >= TRIES:
                    raise
            if suspect:
                await anyio.sleep(FIRST_PAUSE_SECONDS)

    async def _try(self, request: Request, settings: Settings, *, first: bool, suspect: bool) -> Reply:
        setbacks, began = self._setbacks, time.monotonic()
        try:
            reply = await self._under_cap(request, settings)
        except BackendError as error:
            if error.lasting:
                self.stopped = self.stopped or error
                raise self.stopped from None
            if error.kind == "rate_limit" or (error.passing and not suspect):
                self._witnesses += first
                if setbacks == self._setbacks:
                    self._back_off(error)
                self._wait_or_stop(error)
            raise
        finally:
            self._active -= 1
            self._freed.set()
        self._replies += 1
        self._streak = self._witnesses = 0
        self._quickest = min(time.monotonic() - began, self._quickest or math.inf)
        self._limit = min(self._most, self._limit + 1 / self._limit)
        return reply

    async def _turn(self) -> None:
        async with self._line:
            while not self.stopped:
                if (pause := self._resume_at - time.monotonic()) > 0:
                    await anyio.sleep(pause)
                elif self._active >= int(self._limit):
                    self._freed = anyio.Event()
                    await self._freed.wait()
                else:
                    self._active += 1
                    self._space_out()
                    return
            raise self.stopped.with_traceback(None)

    def _space_out(self) -> None:
        """Requests that leave together return together, and each then waits while the others are read."""
        gap = min(self._quickest / self._limit, WIDEST_GAP_SECONDS)
        self._resume_at = max(self._resume_at + gap, time.monotonic())

    async def _under_cap(self, request: Request, settings: Settings) -> Reply:
        while True:
            try:
                return await self._client.ask(request, settings, settings.evaluate.timeout_seconds, paced=True)
            except BackendError as error:
                # Only our own cap is a rate limit with no HTTP status.
                own = error.kind == "rate_limit" and not error.status
                if error.kind == "rate_limit" and own not in self._told:
                    self._told.add(own)
                    _log.warning("jev-mcp: The batch is waiting. %s", error)
                if not own:
                    raise
                await anyio.sleep(error.retry_after or 0)

    def _back_off(self, error: BackendError) -> None:
        limited = error.kind == "rate_limit"
        if limited:
            self._limit = max(1, self._limit / 2)
        if not self._streak:
            self._streak_began = time.monotonic()
        # One failure among replies is no reason to hold everyone up.
        if error.retry_after is None and (self._streak or limited):
            self._pause(backoff(FIRST_PAUSE_SECONDS, self._streak - 1, LONGEST_PAUSE_SECONDS))
        elif self._streak:
            self._pause(FIRST_PAUSE_SECONDS)  # even if told to retry at once
        self._setbacks += 1
        self._streak += 1

    def _wait_or_stop(self, error: BackendError) -> None:
        silence = time.monotonic() - self._streak_began if self._streak else 0
        if error.kind == "rate_limit":
            hopeless = silence > RATE_LIMIT_PATIENCE_SECONDS
        else:
            hopeless = silence > OUTAGE_PATIENCE_SECONDS and self._witnesses >= WITNESSES
        wait = error.retry_after or 0
        if not hopeless and wait <= LONGEST_RETRY_AFTER_SECONDS:
            self._pause(wait)
        elif not self.stopped:
            cause = f"Nothing was answered for {silence:.0f} s" if hopeless else f"It asks for a wait of {wait:.0f} s"
            self.stopped = BackendError(error.kind, f"{error} {cause}, so the batch stops.", status=error.status)

    def _pause(self, seconds: float) -> None:
        self._resume_at = max(self._resume_at, time.monotonic() + seconds)
