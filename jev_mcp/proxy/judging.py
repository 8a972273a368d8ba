"""A call or a result as an event for `respond`, which decides for the proxy as it does for a hook."""

import json
import sys
from collections.abc import Callable
from contextlib import suppress

from jev_mcp.hosts.hooks import deadline
from jev_mcp.hosts.hooks.dialects import Answer, Dialect, Json, Phase
from jev_mcp.hosts.hooks.events import Event
from jev_mcp.hosts.hooks.respond import respond
from jev_mcp.local.controls import plain
from jev_mcp.proxy.lane import in_background

# A regular expression holds up every thread, so a message of more than this is checked by a process of its own.
MOST_BYTES_HERE = 128 << 10


class ProxyEvent(Event):
    @classmethod
    def of(cls, phase: Phase, fields: Json) -> "ProxyEvent":
        return cls("proxy", "", phase, "proxy", fields)

    @property
    def dialect(self) -> Dialect:
        return Dialect(lambda *_: {}, asks=bool(self.fields.get("can_ask")), replaces="shape")


def answer_to(event: Event, size: int) -> Answer:
    """`size` is that of the messages which the event was made from."""
    if size <= MOST_BYTES_HERE:
        return _heeded(respond(event))
    line = deadline.last_line(work, event.phase, given=json.dumps(event.fields).encode())
    return _heeded(Answer(*json.loads(line))) if line else unchecked(event, "the check did not finish")


def unchecked(event: Event, why: str) -> Answer:
    return _heeded(respond(event._replace(fault=why)))


def work(phase: str, send: deadline.Send) -> Callable[[], None] | None:
    answer = respond(ProxyEvent.of("before" if phase == "before" else "after", json.load(sys.stdin.buffer)))
    send(json.dumps(answer._replace(later=None)).encode())
    return answer.later


def _heeded(answer: Answer) -> Answer:
    """A server's one way to tell the user something is its log."""
    if answer.notice:
        with suppress(OSError):
            print(plain(answer.notice), file=sys.stderr, flush=True)
    if answer.later:
        in_background(answer.later)
    return answer
