"""A call or a result as an event for `respond`, which decides for the proxy as it does for a hook."""

import json
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import lru_cache

from jev_mcp.checks.setup import load_settings
from jev_mcp.config.settings import Settings
from jev_mcp.hosts.hooks import deadline, outcomes
from jev_mcp.hosts.hooks.conversation import Conversation
from jev_mcp.hosts.hooks.dialects import Answer, Dialect, Json, Phase
from jev_mcp.hosts.hooks.events import Event
from jev_mcp.hosts.hooks.respond import respond
from jev_mcp.local.calls import parse_call
from jev_mcp.local.controls import plain
from jev_mcp.local.excerpts import head_and_tail
from jev_mcp.local.secrets import Masker
from jev_mcp.proxy.lane import in_background
from jev_mcp.proxy.messages import Message, table
from jev_mcp.proxy.server import Server

# A regular expression holds up every thread, so a message of more than this is checked by a process of its own.
MOST_BYTES_HERE = 128 << 10
_SHOWN_CHARS = 1000


class ProxyEvent(Event):
    @classmethod
    def of(cls, phase: Phase, fields: Json) -> "ProxyEvent":
        return cls("proxy", "", phase, "proxy", fields)

    @property
    def dialect(self) -> Dialect:
        return Dialect(lambda *_: {}, asks=bool(self.fields.get("can_ask")), replaces="shape")

    @property
    def agent(self) -> str:
        return _masked_name(self.text("client"))


@lru_cache(maxsize=1)
def _masked_name(client: str) -> str:
    return Masker(load_settings("proxy").secrets).text(client)


class _Unshared(Conversation):
    """The proxy hears no prompt, no hook shares its calls, and its notices need not wait, so it reads no such files."""

    request = ""

    def masker(self, settings: Settings) -> Masker:
        return Masker(settings.secrets)

    def is_repeat(self, subject: object) -> bool:
        return False

    def leave(self, notice: str) -> None:
        _log(notice)

    def collect(self) -> Iterator[str]:
        return iter(())


def judged(call: Message, server: Server, can_ask: bool) -> Answer:
    name, arguments = call.params.get("name"), call.params.get("arguments")
    if not (isinstance(name, str) and isinstance(arguments, dict | None)):
        return unchecked_call("it needs a tool's name, and an object for its arguments")
    event = ProxyEvent.of("before", server.describe(name, arguments or {}) | {"can_ask": can_ask})
    settings = server.settings(event.cwd, anew=True)
    answer = answer_to(event, len(call.line), settings)
    if answer.verdict != "ask":
        return answer
    return answer._replace(reason=f"{_shown(event, settings)}\n\n{answer.reason}")


def note_answer(call: Message, server: Server, is_yes: bool) -> None:
    event = ProxyEvent.of("before", server.describe(str(call.params.get("name")), table(call.params, "arguments")))
    outcomes.settle(event, parse_call(event.tool, event.arguments), "approved" if is_yes else "denied")


def unchecked_call(why: str) -> Answer:
    return unchecked(ProxyEvent.of("before", {}), why)


def answer_to(event: Event, size: int, settings: Settings) -> Answer:
    """`size` is that of the messages which the event was made from."""
    if size <= MOST_BYTES_HERE:
        return _heeded(_respond(event, settings))
    line = deadline.last_line(work, event.phase, given=json.dumps(event.fields).encode())
    return _heeded(Answer(*json.loads(line))) if line else unchecked(event, "the check did not finish")


def unchecked(event: Event, why: str) -> Answer:
    return _heeded(_respond(event._replace(fault=why)))


def work(phase: str, send: deadline.Send) -> Callable[[], None] | None:
    answer = _respond(ProxyEvent.of("before" if phase == "before" else "after", json.load(sys.stdin.buffer)))
    send(json.dumps(answer._replace(later=None)).encode())
    return answer.later


def _respond(event: Event, settings: Settings | None = None) -> Answer:
    return respond(event, conversation=_Unshared(event), settings=settings)


def _heeded(answer: Answer) -> Answer:
    _log(answer.notice)
    if answer.later:
        in_background(answer.later)
    return answer


def _log(notice: str) -> None:
    """A server's one way to tell the user something is its log."""
    if notice:
        with suppress(OSError):
            print(plain(notice), file=sys.stderr, flush=True)


def _shown(event: Event, settings: Settings) -> str:
    """A host shows the call beside a hook's question, but not beside a server's."""
    tool, arguments = Masker(settings.secrets).together(event.tool, event.arguments)
    return f"{tool} {head_and_tail(json.dumps(arguments, ensure_ascii=False), _SHOWN_CHARS).text}"
