"""From an event to its answer, whatever goes wrong on the way."""

import re
import time
from collections.abc import Callable
from functools import partial

from jev_mcp import journal
from jev_mcp.config.settings import Settings
from jev_mcp.errors import InputError
from jev_mcp.hosts.hooks import store
from jev_mcp.hosts.hooks.conversation import Conversation
from jev_mcp.hosts.hooks.dialects import Answer
from jev_mcp.hosts.hooks.events import Event
from jev_mcp.hosts.hooks.unchecked import Unchecked

# Each host has its own way to join a server's name to a tool's. Cursor leaves the server out.
_OWN_SERVER = r"MCP:|(mcp_+)?(plugin_jev-mcp_)?jev([-_]mcp)?[-_/]+"
_OWN_TOOLS = ("jev_evaluate", "jev_batch", "gate_check", "output_check", "route_step")


def respond(
    event: Event, complaint: str = "", conversation: Conversation | None = None, settings: Settings | None = None
) -> Answer:
    """Never raises. A `complaint` about how the hook was started is passed on to the user."""
    conversation = conversation or Conversation(event)
    try:
        from jev_mcp.checks.setup import load_settings

        settings = settings or load_settings(event.via, event.cwd)
        if settings.mode == "off" or (event.phase == "unknown" and not event.fault):
            return Answer()
        answer = _judge(event, settings, conversation)
    except (InputError, RecursionError, MemoryError) as error:
        why = str(error) if isinstance(error, InputError) else "it is too large"
        answer = _journalled(Unchecked(event, settings, why))
    except Exception as error:
        # The error's own words may quote the input, and the masker may be what failed.
        answer = _journalled(Unchecked(event, settings, f"it failed with {type(error).__name__}", at_a_limit=False))
    if answer.later:
        answer = answer._replace(later=partial(_or_report, answer.later, conversation))
    for problem in (*(settings.problems if settings else ()), *filter(None, [complaint])):
        answer = answer.telling(conversation.once(problem, f"jev-mcp: {problem}. The built-in rules still apply."))
    if event.phase != "after":  # once for a call is enough
        store.sweep()
    if event.dialect.shows_notices or event.phase in ("after", "failed", "unknown"):
        return answer.telling(*conversation.collect())
    conversation.leave(answer.notice)
    return answer._replace(notice="")


def _judge(event: Event, settings: Settings, conversation: Conversation) -> Answer:
    if event.fault:
        raise InputError(event.fault)
    if event.phase == "prompt":
        store.write("heard", event.host, time=journal.timestamp(time.time()))
        conversation.remember(event.text("prompt"), settings)
        return Answer()
    if any(event.tool.endswith(own) and re.fullmatch(_OWN_SERVER, event.tool.removesuffix(own)) for own in _OWN_TOOLS):
        return Answer()
    if event.phase == "before":
        from jev_mcp.hosts.hooks.before import before_tool

        return before_tool(event, settings, conversation)
    from jev_mcp.hosts.hooks.after import after_tool

    return after_tool(event, settings, conversation)


def _or_report(job: Callable[[], None], conversation: Conversation) -> None:
    try:
        job()
    except Exception as error:
        conversation.leave(conversation.once("outage", f"jev-mcp failed with {type(error).__name__} in asking Jev."))


def _journalled(unchecked: Unchecked) -> Answer:
    if record := unchecked.record():
        journal.append(record)
    return unchecked.answer()
