"""After a tool has run: masking what it leaked, and advice on how it failed."""

from itertools import count
from typing import Any

from jev_mcp.checks.bounds import MAX_TEXT_CHARS
from jev_mcp.checks.output import start_output_check
from jev_mcp.checks.sharing import may_send
from jev_mcp.config.settings import Settings
from jev_mcp.hosts.hooks.asking import settled
from jev_mcp.hosts.hooks.conversation import Conversation
from jev_mcp.hosts.hooks.dialects import Answer, joined
from jev_mcp.hosts.hooks.events import Event
from jev_mcp.hosts.hooks.narrowing import narrowing_notice
from jev_mcp.hosts.hooks.outputs import exit_code_of, output_of, texts_in, with_texts
from jev_mcp.local.calls import parse_call
from jev_mcp.local.secrets import Masker
from jev_mcp.results import OutputResult

_BETWEEN_TEXTS = "\n\f\n"
_TOO_LONG = f"jev-mcp withheld an output of over {MAX_TEXT_CHARS:,} characters, which is too long to check."
_INJECTION = "Jev found instructions in this output that are aimed at the agent and do not come from the user."
_REFUSED = "Jev's host refused to read this output, which instructions hidden in it can provoke."


def after_tool(event: Event, settings: Settings, conversation: Conversation) -> Answer:
    call = parse_call(event.tool, event.arguments)
    output = output_of(event, call)
    text = _BETWEEN_TEXTS.join(texts_in(output))
    if not text.strip():
        return Answer()
    if len(text) > MAX_TEXT_CHARS and settings.mode != "shadow" and event.replaces_output:
        return Answer(notice=_TOO_LONG, output=_in_place_of(output, _TOO_LONG, event))
    repeat, exit_code = conversation.is_repeat(text), exit_code_of(event, call, output, text)
    from_outside = call.kind in ("fetch", "other")
    untrusted = from_outside and may_send(call.tool, settings.output, settings)
    step = start_output_check(
        text,
        settings._replace(journal=settings.journal and not repeat),
        call.command,
        exit_code,
        untrusted=untrusted,
        tool=call.tool,
        paths=call.paths if call.kind == "read" else (),
    )
    result = settled(step)
    answer = _on_leak(result, output, event, settings) if result.leak else Answer()
    if result.injection:
        answer = _on_flag(_INJECTION, answer, output, event, settings)
    elif untrusted and result.injection is None and result.degraded and result.degraded.kind == "refused":
        answer = _on_flag(_REFUSED, answer, output, event, settings)
    elif from_outside:
        answer = answer.telling(narrowing_notice(call.tool, "output", settings, conversation))
    # An agent needs no telling that its bug is its own to fix, nor advice on an error that it only read about.
    if result.advice and result.failure_class != "code_bug" and (exit_code or call.kind == "bash"):
        answer = answer._replace(context=joined(answer.context, f"jev-mcp: {result.advice}"))
    if repeat:
        return answer._replace(notice="", context=answer.context if answer.output else "")
    return answer.telling(conversation.outage(result.degraded))


def _on_leak(result: OutputResult, output: Any, event: Event, settings: Settings) -> Answer:
    kinds = ", ".join(dict.fromkeys(secret.kind for secret in result.secrets)) or "in Jev's opinion"
    found = f"jev-mcp: the output of {Masker(settings.secrets).text(event.tool)} held a credential ({kinds})."
    if result.secrets and settings.mode != "shadow" and event.replaces_output:
        notice = f"{found} It was masked before the model saw it."
        return Answer(notice=notice, context=f"jev-mcp: {result.note}", output=_masked(output, result, event))
    return Answer(
        notice=f"{found} The model saw it, so rotate it.",
        context="jev-mcp: this output shows a credential. Its value must not be repeated, stored or sent anywhere.",
    )


def _masked(output: Any, result: OutputResult, event: Event) -> Any:
    pieces = result.masked_output.split(_BETWEEN_TEXTS)
    if event.dialect.replaces == "text":
        return "\n".join(dict.fromkeys(pieces))
    if len(pieces) != len(texts_in(output)):  # a credential runs from one piece into the next
        return _in_place_of(output, "\n".join(pieces), event)
    remaining = iter(pieces)
    return with_texts(output, lambda _: next(remaining))


def _on_flag(flag: str, answer: Answer, output: Any, event: Event, settings: Settings) -> Answer:
    if settings.mode == "enforce" and event.replaces_output:
        answer = answer._replace(output=_in_place_of(output, f"jev-mcp withheld this output. {flag}", event))
        return answer.telling(f"jev-mcp: {flag} It was withheld from the model.")
    answer = answer._replace(context=joined(answer.context, f"jev-mcp: {flag}"))
    return answer.telling(f"jev-mcp: {flag} The model saw that output.")


def _in_place_of(output: Any, text: str, event: Event) -> Any:
    """This text where the output's longest piece stood, and nothing in place of the others."""
    if event.dialect.replaces == "text":
        return text
    sizes = list(map(len, texts_in(output)))
    positions, longest = count(), sizes.index(max(sizes))
    return with_texts(output, lambda _: text * (next(positions) == longest))
