"""Recent replies, so that the same request is not sent twice."""

import time
from collections import OrderedDict
from collections.abc import Hashable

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


def _figures(reply: Reply) -> int:
    return 4 + sum(1 + len(answer.probabilities or ()) for answer in reply.answers.values())
