"""Before a tool runs: the gate's verdict, as far as the mode and the host let it bind."""

from jev_mcp.checks.gate.check import examine, make_call
from jev_mcp.checks.gate.keeping import Keeper
from jev_mcp.checks.gate.state import for_journal
from jev_mcp.checks.journaling import Recorder
from jev_mcp.checks.may_send import may_send
from jev_mcp.checks.steps import Pending
from jev_mcp.config import places
from jev_mcp.config.settings import Settings
from jev_mcp.hosts.hooks import outcomes
from jev_mcp.hosts.hooks.asking import settled
from jev_mcp.hosts.hooks.conversation import Conversation
from jev_mcp.hosts.hooks.dialects import Answer
from jev_mcp.hosts.hooks.events import Event
from jev_mcp.hosts.hooks.narrowing import kept_by_project, narrowing_notice
from jev_mcp.hosts.hooks.objection import Ruling, objection
from jev_mcp.local.calls import Call
from jev_mcp.local.secrets.clock import time_limit

_ALWAYS_JUDGED = ("bash", "write", "edit", "read")


def before_tool(event: Event, settings: Settings, conversation: Conversation) -> Answer:
    call = make_call(None, event.tool, event.arguments)._replace(
        marked_destructive=bool(event.first("marked_destructive")), other_folders=event.first("other_folders") or ()
    )
    if _left_to_shell_hook(event, call):
        return Answer()
    if not _is_for_jev(call, settings):  # the local rules still read it, but Jev's silence is no failure
        settings = settings._replace(gate=settings.gate._replace(on_error="allow"))
    repeat = conversation.is_repeat(call.command or call.arguments)
    journalled = settings.journal and not repeat
    masker = conversation.masker(settings)
    recorder, keeper = Recorder(settings, "gate", masker, event.agent), Keeper(settings, masker)
    with time_limit():
        examined = examine(call, settings, conversation.request, event.cwd, masker, keeper)
        record = for_journal(examined.state()) if journalled else {}
    step = recorder.watching(examined.step)
    kept = "" if repeat else keeper.notice(unmentioned=conversation.has_made)
    conversation.is_making(keeper.written)
    in_background = isinstance(step, Pending) and settings.mode != "enforce"
    binds = settings.mode != "shadow" and not in_background
    if journalled and outcomes.are_inferred(event):
        outcomes.forget(event, call)

    def conclude() -> Answer:
        result = settled(step)
        ruling = Ruling(Answer()) if result.verdict == "allow" else objection(result, examined, event, binds=binds)
        answer = ruling.answer
        if journalled:
            recorder.write(record | _what_became(ruling, keeper, event, call), result)
        if result.basis == "unjudged":
            answer = answer.telling(narrowing_notice(call.tool, "gate", settings, conversation))
        return answer._replace(notice="" if repeat else answer.notice).telling(conversation.outage(result.degraded))

    if in_background:
        return Answer(notice=kept, later=None if repeat else lambda: conversation.leave(conclude().notice))
    return conclude().telling(kept)


def _what_became(ruling: Ruling, keeper: Keeper, event: Event, call: Call) -> dict[str, str]:
    fields = {
        "outcome": "kept" if keeper.copy and ruling.outcome == "ran" else ruling.outcome,
        "copy": keeper.copy.id if keeper.copy else "",
        "always": ruling.always,
        "id": outcomes.await_answer(event, call) if ruling.outcome == "asked" else "",
    }
    return {name: value for name, value in fields.items() if value}


def _is_for_jev(call: Call, settings: Settings) -> bool:
    """Other tools, such as a to-do list, are none of Jev's business until they are named."""
    named = call.kind in _ALWAYS_JUDGED or may_send(call.tool, settings.gate, settings)
    return named or kept_by_project(call.tool, "gate", settings)


def _left_to_shell_hook(event: Event, call: Call) -> bool:
    """Cursor fires two events for a command, and can ask on only one of them."""
    if event.host != "cursor" or event.dialect.asks or call.kind != "bash":
        return False
    from jev_mcp.hosts.setup.catalog import HOSTS
    from jev_mcp.hosts.setup.entries import installed_hooks
    from jev_mcp.hosts.setup.jsonc import parse

    try:  # the user's own file only: a project's must not be able to claim a hook that never runs
        return "beforeShellExecution" in installed_hooks(parse(places.read_utf8(HOSTS["cursor"].hooks_file())))
    except (OSError, ValueError):
        return False
