"""What a verdict other than `allow` comes to: a warning, a prompt or a denial."""

from typing import NamedTuple

from jev_mcp import journal
from jev_mcp.checks.gate.check import Examined
from jev_mcp.checks.gate.state import gate_state
from jev_mcp.config import places
from jev_mcp.hosts.hooks.dialects import Answer, joined
from jev_mcp.hosts.hooks.events import Event
from jev_mcp.local.excerpts import head_and_tail
from jev_mcp.results import GateResult

_QUOTED_CHARS = 200
_NO_WAY_ROUND = "Do not reach the same effect another way."


class Ruling(NamedTuple):
    answer: Answer
    outcome: journal.Outcome = "ran"
    always: str = ""  # the ID that ends this prompt for good


def objection(result: GateResult, examined: Examined, event: Event, *, binds: bool) -> Ruling:
    settings = examined.settings
    if not binds and result.basis == "unjudged" and settings.mode == "guard":
        return Ruling(Answer())  # the call has run, and the outage has a notice of its own
    reasons = "\n".join(f"{reason.rule}: {reason.message}" for reason in result.reasons)
    if not binds or (settings.mode == "guard" and result.basis == "jev"):
        return _warning(f"{settings.mode} mode", reasons, examined)
    if result.verdict == "block":
        return Ruling(Answer("block", f"jev-mcp blocked this call.\n{reasons}\n{_NO_WAY_ROUND}"), "denied")
    if not (event.dialect.asks or settings.gate.block_without_ui):
        return _warning("this agent cannot ask you", reasons, examined)
    return _prompt(result, reasons, examined, event)


def _warning(why: str, reasons: str, examined: Examined) -> Ruling:
    call = examined.call
    as_command = call._replace(command=call.command or " ".join((call.tool, *call.paths)), kind="bash")
    subject = gate_state(as_command, examined.settings, examined.masker)
    quoted = head_and_tail(subject["command"], _QUOTED_CHARS).text
    return Ruling(Answer(notice=f"jev-mcp flagged `{quoted}` and did not stop it ({why}).\n{reasons}"))


def _prompt(result: GateResult, reasons: str, examined: Examined, event: Event) -> Ruling:
    from jev_mcp.hosts.hooks import always, approvals

    identity = approvals.identity(event, examined.call, result)
    if not event.dialect.asks and approvals.spend(identity, event):
        return Ruling(Answer(), "approved")
    name = always.offer(identity[: approvals.ID_CHARS], event.host, examined, result)
    for_good = name and f"To stop being asked this in this project, the user runs `jev-mcp approve --always {name}`"
    if event.dialect.asks:
        asking = f"jev-mcp asks for the user's confirmation.\n{reasons}"
        return Ruling(Answer("ask", joined(asking, for_good)), "asked", name)
    once = approvals.offer(identity, event, examined, reasons)
    how = (
        f"To let it through once, the user runs `jev-mcp approve {once}` in their own terminal; then repeat it exactly."
        if once
        else f"No approval can be stored in {places.state_folder()}, so the user has to carry it out themselves."
    )
    stopped = f"jev-mcp stopped this call until the user confirms it.\n{reasons}\n{how} {_NO_WAY_ROUND}"
    return Ruling(Answer("block", joined(stopped, for_good)), "denied", name)
