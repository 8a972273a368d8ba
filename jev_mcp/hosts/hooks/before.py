"""Before a tool runs: the gate's verdict, as far as the mode and the host let it bind."""

from jev_mcp.checks.gate.check import make_call, start_gate
from jev_mcp.checks.gate.keeping import Keeper
from jev_mcp.checks.gate.state import gate_state
from jev_mcp.checks.may_send import may_send
from jev_mcp.checks.steps import Pending
from jev_mcp.config import places
from jev_mcp.config.settings import Settings
from jev_mcp.hosts.hooks.asking import settled
from jev_mcp.hosts.hooks.conversation import Conversation
from jev_mcp.hosts.hooks.dialects import Answer, joined
from jev_mcp.hosts.hooks.events import Event
from jev_mcp.hosts.hooks.narrowing import kept_by_project, narrowing_notice
from jev_mcp.local.calls import Call
from jev_mcp.local.excerpts import head_and_tail
from jev_mcp.results import GateResult

_ALWAYS_JUDGED = ("bash", "write", "edit", "read")
_QUOTED_CHARS = 200
_NO_WAY_ROUND = "Do not reach the same effect another way."


def before_tool(event: Event, settings: Settings, conversation: Conversation) -> Answer:
    call = make_call(None, event.tool, event.arguments)._replace(
        marked_destructive=bool(event.first("marked_destructive")), other_folders=event.first("other_folders") or ()
    )
    if _left_to_shell_hook(event, call):
        return Answer()
    if not _is_for_jev(call, settings):  # the local rules still read it, but Jev's silence is no failure
        settings = settings._replace(gate=settings.gate._replace(on_error="allow"))
    repeat = conversation.is_repeat(call.command or call.arguments)
    journalled = settings._replace(journal=settings.journal and not repeat)
    masker = conversation.masker(settings)
    keeper = Keeper(settings, masker)
    step = start_gate(call, journalled, conversation.request, event.cwd, masker, keeper)
    kept = "" if repeat else keeper.notice(unmentioned=conversation.has_made)
    conversation.is_making(keeper.written)
    in_background = isinstance(step, Pending) and settings.mode != "enforce"
    binds = settings.mode != "shadow" and not in_background

    def conclude() -> Answer:
        result = settled(step)
        answer = Answer() if result.verdict == "allow" else _objection(result, call, event, settings, binds=binds)
        if result.basis == "unjudged":
            answer = answer.telling(narrowing_notice(call.tool, "gate", settings, conversation))
        return answer._replace(notice="" if repeat else answer.notice).telling(conversation.outage(result.degraded))

    if in_background:
        return Answer(notice=kept, later=None if repeat else lambda: conversation.leave(conclude().notice))
    return conclude().telling(kept)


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


def _objection(result: GateResult, call: Call, event: Event, settings: Settings, *, binds: bool) -> Answer:
    if not binds and result.basis == "unjudged" and settings.mode == "guard":
        return Answer()  # the call has run, and the outage has a notice of its own
    reasons = "\n".join(f"{reason.rule}: {reason.message}" for reason in result.reasons)
    asks_nobody = result.verdict == "ask" and not event.dialect.asks
    if not binds or (settings.mode == "guard" and result.basis == "jev"):
        return _warning(f"{settings.mode} mode", reasons, call, event, settings)
    if asks_nobody and not settings.gate.block_without_ui:
        return _warning("this agent cannot ask you", reasons, call, event, settings)
    if asks_nobody:
        return _until_approved(result, reasons, call, event, settings)
    if result.verdict == "ask":
        lasting = _for_good(result, call, event, settings)
        return Answer("ask", joined(f"jev-mcp asks for the user's confirmation.\n{reasons}", lasting))
    return Answer("block", f"jev-mcp blocked this call.\n{reasons}\n{_NO_WAY_ROUND}")


def _warning(why: str, reasons: str, call: Call, event: Event, settings: Settings) -> Answer:
    as_command = call._replace(command=call.command or " ".join((call.tool, *call.paths)), kind="bash")
    subject = gate_state(as_command, settings, Conversation(event).masker(settings))
    quoted = head_and_tail(subject["command"], _QUOTED_CHARS).text
    return Answer(notice=f"jev-mcp flagged `{quoted}` and did not stop it ({why}).\n{reasons}")


def _until_approved(result: GateResult, reasons: str, call: Call, event: Event, settings: Settings) -> Answer:
    from jev_mcp.hosts.hooks import approvals

    identity = approvals.identity(event, result)
    if approvals.spend(identity, event):
        return Answer()
    name = approvals.offer(identity, event, call, reasons, settings)
    how = (
        f"To let it through once, the user runs `jev-mcp approve {name}` in their own terminal; then repeat it exactly."
        if name
        else f"No approval can be stored in {places.state_folder()}, so the user has to carry it out themselves."
    )
    stopped = f"jev-mcp stopped this call until the user confirms it.\n{reasons}\n{how} {_NO_WAY_ROUND}"
    return Answer("block", joined(stopped, _for_good(result, call, event, settings)))


def _for_good(result: GateResult, call: Call, event: Event, settings: Settings) -> str:
    from jev_mcp.hosts.hooks import always, approvals

    name, masker = approvals.identity(event, result)[: approvals.ID_CHARS], Conversation(event).masker(settings)
    return always.offer(name, event.host, call, result, settings, masker, event.cwd)
