"""After a tool has run: masking what it leaked, and advice on how it failed."""

import json
from typing import Any

from jev_mcp.bounds import MAX_COMMAND_CHARS, require_within
from jev_mcp.checks.journaling import Recorder
from jev_mcp.checks.may_send import may_send
from jev_mcp.checks.output.check import judge_output
from jev_mcp.checks.output.masking import MaskedOutput
from jev_mcp.config.settings import Settings
from jev_mcp.hosts.hooks import outcomes
from jev_mcp.hosts.hooks.asking import settled
from jev_mcp.hosts.hooks.conversation import Conversation
from jev_mcp.hosts.hooks.dialects import Answer, joined
from jev_mcp.hosts.hooks.events import Event
from jev_mcp.hosts.hooks.narrowing import narrowing_notice
from jev_mcp.hosts.hooks.outputs import as_document, exit_code_of, output_of
from jev_mcp.local.calls import parse_call
from jev_mcp.local.secrets import Document
from jev_mcp.results import OutputResult

_INJECTION = "Jev found instructions in this output that are aimed at the agent and do not come from the user."
_REFUSED = "Jev's host refused to read this output, which instructions hidden in it can provoke."


def after_tool(event: Event, settings: Settings, conversation: Conversation) -> Answer:
    call = parse_call(event.tool, event.arguments)
    if event.phase == "after" and outcomes.are_inferred(event):  # some hosts report a refusal as a failure
        outcomes.settle(event, call, "approved")
    output = as_document(output_of(event, call), call)
    if not output.text:
        return Answer()
    require_within("output", output.text)
    require_within("command", call.command, MAX_COMMAND_CHARS)
    masker = conversation.masker(settings)
    masked = MaskedOutput(output, call, settings, masker)
    if not (output.body.strip() or masked.secrets):
        return Answer()
    repeat, exit_code = conversation.is_repeat(output.body), exit_code_of(event, call, output.data, output.body)
    from_outside = call.kind in ("fetch", "other")
    untrusted = from_outside and may_send(call.tool, settings.output, settings)
    recorder = Recorder(settings._replace(journal=settings.journal and not repeat), "output", masker, event.agent)
    result = settled(judge_output(masked, settings, recorder, exit_code, untrusted))
    answer = _on_leak(result, masked, event, settings) if result.leak else Answer()
    if result.injection:
        answer = _on_flag(_INJECTION, answer, masked.shown, event, settings)
    elif untrusted and result.injection is None and result.degraded and result.degraded.kind == "refused":
        answer = _on_flag(_REFUSED, answer, masked.shown, event, settings)
    elif from_outside:
        answer = answer.telling(narrowing_notice(call.tool, "output", settings, conversation))
    # An agent needs no telling that its bug is its own to fix, nor advice on an error that it only read about.
    if result.advice and result.failure_class != "code_bug" and (exit_code or call.kind == "bash"):
        answer = answer._replace(context=joined(answer.context, f"jev-mcp: {result.advice}"))
    if repeat:
        return answer._replace(notice="", context=answer.context if answer.output else "")
    return answer.telling(conversation.outage(result.degraded))


def _on_leak(result: OutputResult, masked: MaskedOutput, event: Event, settings: Settings) -> Answer:
    kinds = ", ".join(dict.fromkeys(secret.kind for secret in result.secrets)) or "in Jev's opinion"
    found = f"jev-mcp: the output of {masked.quote(event.tool)} held a credential ({kinds})."
    if not result.secrets or settings.mode == "shadow" or not event.replaces_output:
        return Answer(
            notice=f"{found} The model saw it, so rotate it.",
            context="jev-mcp: this output shows a credential. Its value must not be repeated, stored or sent anywhere.",
        )
    if not masked.is_whole:
        outcome = "The model saw it where it stands without its name, so rotate it."
    elif masked.is_news:
        outcome = "It was masked before the model saw it."
    else:
        outcome = "It was masked there, but the model knows it from your prompt or from its own call."
    shown = masked.shown
    output = _as_text(shown) if event.dialect.replaces == "text" else shown.data
    return Answer(notice=f"{found} {outcome}", context=f"jev-mcp: {result.note}", output=output)


def _as_text(output: Document) -> str:
    """Several values mean little without their keys, so they are given as JSON."""
    texts = list(dict.fromkeys(output.texts))
    data = output.data
    is_listed = isinstance(data, list) and all(isinstance(item, str | None) for item in data)
    if texts and (is_listed or output.has_media or (len(texts) == 1 and "[masked:" in texts[0])):
        return "\n".join(texts)
    return json.dumps(data, ensure_ascii=False)


def _on_flag(flag: str, answer: Answer, output: Document, event: Event, settings: Settings) -> Answer:
    if settings.mode == "enforce" and event.replaces_output:
        answer = answer._replace(output=_in_place_of(output, f"jev-mcp withheld this output. {flag}", event))
        return answer.telling(f"jev-mcp: {flag} It was withheld from the model.")
    answer = answer._replace(context=joined(answer.context, f"jev-mcp: {flag}"))
    return answer.telling(f"jev-mcp: {flag} The model saw that output.")


def _in_place_of(output: Document, text: str, event: Event) -> Any:
    """This text where the output's longest piece stood, and nothing in place of the others."""
    if event.dialect.replaces == "text":
        return text
    sizes = list(map(len, output.texts))
    longest = sizes.index(max(sizes)) if sizes else 0
    return output.with_texts([text * (position == longest) for position in range(len(sizes))]) if sizes else text
