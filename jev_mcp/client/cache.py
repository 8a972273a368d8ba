"""Asking once: recent replies are kept, and identical requests in flight share one call."""

import asyncio
import time
from collections import Counter, OrderedDict
from collections.abc import Callable, Coroutine, Hashable
from typing import Any

from jev_mcp.questions import Reply

MAX_FIGURES = 20_000  # bounds memory, whether replies are small or hold hundreds of options


class ReplyCache:
    def __init__(self) -> None:
        self._replies: OrderedDict[Hashable, tuple[float, Reply]] = OrderedDict()
        self._figures = 0

    def get(self, key: Hashable, max_age: float) -> Reply | None:
        stored_at, reply = self._replies.get(key, (0, None))
        return reply._replace(cached=True) if reply and time.monotonic() - stored_at < max_age else None

    def put(self, key: Hashable, reply: Reply) -> None:
        if replaced := self._replies.pop(key, None):
            self._figures -= _figures(replaced[1])
        self._replies[key] = (time.monotonic(), reply)
        self._figures += _figures(reply)
        while self._figures > MAX_FIGURES:
            self._figures -= _figures(self._replies.popitem(last=False)[1][1])


class Flights:
    """A shared call is cancelled when its last caller is."""

    def __init__(self) -> None:
        self._calls: dict[Hashable, asyncio.Task[Reply]] = {}
        self._callers: Counter[Hashable] = Counter()

    async def join(self, key: Hashable, start: Callable[[], Coroutine[Any, Any, Reply]]) -> Reply:
        shared = key in self._calls
        if not shared:
            self._calls[key] = asyncio.create_task(start())
        self._callers[key] += 1
        try:
            reply = await asyncio.shield(self._calls[key])
        finally:
            self._callers[key] -= 1
            if not self._callers[key]:
                del self._callers[key]
                self._calls.pop(key).cancel()
        return reply._replace(cached=True) if shared else reply


def _figures(reply: Reply) -> int:
    return 4 + sum(1 + len(answer.probabilities or ()) for answer in reply.answers.values())
