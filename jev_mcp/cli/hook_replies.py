"""What a hook's worker sends: lines that each hold a reply for the host and, after a tab, any record still to make."""

import io
import json
import sys
from collections.abc import Callable
from contextlib import redirect_stderr
from typing import cast

from jev_mcp.config.layers import load_layers
from jev_mcp.config.settings import Origin, Settings
from jev_mcp.hosts.hooks import deadline
from jev_mcp.hosts.hooks.dialects import DIALECTS, Answer
from jev_mcp.hosts.hooks.events import Event, arriving, tool_event_name
from jev_mcp.hosts.hooks.respond import respond
from jev_mcp.hosts.hooks.unchecked import Unchecked
from jev_mcp.local.controls import plain


def answer_stdin(hint: str, send: deadline.Send) -> Callable[[], None] | None:
    """Sends a refusal for as much of the event as is known, and last the true reply. Returns any job for later."""
    known = not hint or hint in DIALECTS
    hint = hint if known else ""
    users_own = load_layers(Origin("hook"))  # no project can change the mode or switch the journal off
    stdin = io.BytesIO() if sys.stdin is None or sys.stdin.isatty() else sys.stdin.buffer
    for event in arriving(cast(io.BufferedIOBase, stdin), hint):
        send(if_cut_short(event, hint, users_own))
    with redirect_stderr(io.StringIO()):  # the client logs each outage, but the user is to hear of it once
        answer = respond(
            event, "" if known else f"the hook takes only --env, and --host with one of {', '.join(DIALECTS)}"
        )
    send(_reply(answer, event))
    return answer.later


def if_cut_short(event: Event, hint: str, settings: Settings | None) -> bytes:
    why = f"the check did not finish within {deadline.SECONDS:g} s"
    if event.fault:
        why = f"no whole event could be read within {deadline.SECONDS:g} s"
        if event.phase == "unknown" and not event.name:  # it may be a call
            event = event._replace(name=tool_event_name(hint), phase="before")
    unchecked = Unchecked(event, settings, why)
    record = unchecked.record()
    return _reply(unchecked.answer(), event) + (b"\t" + json.dumps(record).encode() if record else b"")


def _reply(answer: Answer, event: Event) -> bytes:
    shown = answer._replace(reason=plain(answer.reason), notice=plain(answer.notice))
    return json.dumps(event.dialect.reply(shown, event.name, event.phase)).encode()
