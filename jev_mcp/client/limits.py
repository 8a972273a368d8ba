"""When a request may not be sent: the cap on requests, and the rest given to a backend that keeps failing."""

import math
import threading
import time
from collections import deque
from typing import NamedTuple

from jev_mcp.client.backoff import backoff
from jev_mcp.config.settings import Backend
from jev_mcp.errors import BackendError, FailureKind

FAILURES_BEFORE_REST = 2
FIRST_REST_SECONDS = 10
LONGEST_REST_SECONDS = 60


class Outage(NamedTuple):
    kind: FailureKind
    message: str
    failures: int
    rests_until: float


class Limits:
    """Kept in memory. A subclass can keep them where several processes see them."""

    def __init__(self) -> None:
        self._sent: deque[float] = deque()
        self._counting = threading.Lock()  # the plain functions share these limits between threads
        self._outages: dict[str, Outage | None] = {}

    def spend(self, cap: int) -> None:
        """Count one request, or raise if the cap is reached. A cap of 0 is no cap."""
        if cap and (wait := self.take_turn(cap)):
            message = f"max_requests_per_minute ({cap}) is reached; the next request can go in {math.ceil(wait)} s."
            raise BackendError("rate_limit", message, retry_after=wait)

    def admit(self, backend: Backend, timeout: float) -> Outage | None:
        """Raise while the backend rests. Returns its outage so far, for `record`."""
        outage = self.outage(backend)
        if outage and outage.failures >= FAILURES_BEFORE_REST:
            wait = outage.rests_until - time.time()
            if 0 < wait <= max(LONGEST_REST_SECONDS, timeout):
                message = f"{outage.message} It keeps failing, so it is skipped for {math.ceil(wait)} s more."
                raise BackendError(outage.kind, message, retry_after=wait)
            # This caller tries it alone; the others go on skipping it.
            self.set_outage(backend, outage._replace(rests_until=time.time() + timeout))
        return outage

    def record(self, backend: Backend, admitted: Outage | None, error: BackendError | None) -> None:
        """Calls that fail side by side count as one failure, since each builds on the outage it was admitted with."""
        if error is None or not error.passing:
            if admitted:
                self.set_outage(backend, None)
            return
        failures = admitted.failures + 1 if admitted else 1
        rest = backoff(FIRST_REST_SECONDS, failures - FAILURES_BEFORE_REST, LONGEST_REST_SECONDS)
        self.set_outage(backend, Outage(error.kind, str(error), failures, time.time() + rest))

    def take_turn(self, cap: int) -> float:
        """Seconds until there is room under the cap; 0 when this request has been counted."""
        with self._counting:
            now = time.monotonic()
            while self._sent and self._sent[0] <= now - 60:
                self._sent.popleft()
            if len(self._sent) >= cap:
                return self._sent[-cap] + 60 - now
            self._sent.append(now)
            return 0

    def outage(self, backend: Backend) -> Outage | None:
        return self._outages.get(backend.url)

    def set_outage(self, backend: Backend, outage: Outage | None) -> None:
        self._outages[backend.url] = outage
