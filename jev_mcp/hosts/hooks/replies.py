"""A hook's reply as one line, which a worker or a server sends to the process that prints it."""

import json
from collections.abc import Callable

from jev_mcp.config.settings import Settings
from jev_mcp.hosts.hooks import deadline
from jev_mcp.hosts.hooks.dialects import DIALECTS, Answer
from jev_mcp.hosts.hooks.events import Event, tool_event_name
from jev_mcp.hosts.hooks.respond import respond
from jev_mcp.hosts.hooks.unchecked import Unchecked
from jev_mcp.local.controls import plain


def reply_to(event: Event, complaint: str = "") -> tuple[bytes, Callable[[], None] | None]:
    """The reply, and any job that the host need not wait for."""
    answer = respond(event, complaint)
    return _line(answer, event), answer.later


def known_host(hint: str) -> tuple[str, str]:
    """The host that the hook's flags name, or else a complaint about them."""
    if not hint or hint in DIALECTS:
        return hint, ""
    return "", f"the hook takes only --env, and --host with one of {', '.join(DIALECTS)}"


def if_cut_short(event: Event, hint: str, settings: Settings | None) -> bytes:
    """The refusal that stands unless a true reply follows. After a tab comes any record for the journal."""
    why = f"the check did not finish within {deadline.SECONDS:g} s"
    if event.fault:
        why = f"no whole event could be read within {deadline.SECONDS:g} s"
        if event.phase == "unknown" and not event.name:  # it may be a call
            event = event._replace(name=tool_event_name(hint), phase="before")
    unchecked = Unchecked(event, settings, why)
    record = unchecked.record()
    return _line(unchecked.answer(), event) + (b"\t" + json.dumps(record).encode() if record else b"")


def _line(answer: Answer, event: Event) -> bytes:
    """JSON; or, for a host that reads only an exit code and text, that code's digit and the escaped text."""
    shown = answer._replace(reason=plain(answer.reason), notice=plain(answer.notice))
    reply = event.dialect.reply(shown, event.name, event.phase)
    if "exit_code" in reply:
        return "{}{}".format(*reply.values()).encode("unicode_escape")
    return json.dumps(reply).encode()
