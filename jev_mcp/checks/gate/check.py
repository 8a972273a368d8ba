"""gate_check: the local judge first, and Jev only for what it can neither flag, prove harmless nor take for routine."""

import os
import sys
from collections.abc import Callable, Sequence
from functools import cache
from typing import TYPE_CHECKING, Any, NamedTuple

from jev_mcp.bounds import MAX_COMMAND_CHARS, require_within
from jev_mcp.checks.gate.exact import under_exact_exceptions
from jev_mcp.checks.gate.keeping import Keeper
from jev_mcp.checks.gate.lost_rules import held_for_lost_rules
from jev_mcp.checks.gate.state import MAX_CALL_CHARS, for_journal, gate_state, too_long
from jev_mcp.checks.gate.this_machine import open_workspace, read_script
from jev_mcp.checks.journaling import Recorder
from jev_mcp.checks.may_send import may_send
from jev_mcp.checks.steps import Outcome, Pending, no_backend, scores
from jev_mcp.config import places
from jev_mcp.config.settings import GateSettings, Settings
from jev_mcp.errors import BackendError, InputError
from jev_mcp.local.calls import Call, parse_call, tool_kind
from jev_mcp.local.judge import judge_call
from jev_mcp.local.judge.findings import Assessment
from jev_mcp.local.scene import Scene
from jev_mcp.local.secrets import Masker
from jev_mcp.local.secrets.clock import time_limit
from jev_mcp.results import Degraded, GateResult
from jev_mcp.verdicts import SEVERITY, Reason, strictest

if TYPE_CHECKING:
    from jev_mcp.policies.policy import Policy

MOST_REASONS = 20

_TOO_LONG = Reason(
    "input.too-long",
    f"This call is too long for Jev to read (over {MAX_CALL_CHARS:,} characters of code). Split it, or confirm it.",
)
_REFUSED = Reason("judge.refused", "Jev's host refused to read this call, which its text can provoke. Confirm it.")


class Examined(NamedTuple):
    """A call on its way to a verdict, with all that was learnt of it."""

    call: Call
    settings: Settings
    scene: Scene
    masker: Masker
    state: Callable[[], dict[str, Any]]  # gives the masked call
    assessment: Assessment  # not masked, and without the findings that a kept copy answers
    step: GateResult | Pending[GateResult]


def make_call(command: str | None = None, tool: str | None = None, arguments: dict[str, Any] | None = None) -> Call:
    """The call that a caller means by a command, or by a tool and its arguments."""
    if command and command.strip():
        if arguments:
            raise InputError("Give either command, or tool with arguments, not both.")
        tool, arguments = tool if tool and tool_kind(tool) == "bash" else "bash", {"command": command}
    elif not tool or arguments is None:
        raise InputError("Nothing to judge: give a command that is not blank, or a tool with its arguments.")
    require_within("tool", tool, 1000)
    require_within("arguments", arguments)
    call = parse_call(tool, arguments)
    require_within("command", call.command, MAX_COMMAND_CHARS)
    return call


@time_limit()
def start_gate(
    call: Call, settings: Settings, request: str = "", cwd: str = "", masker: Masker | None = None
) -> GateResult | Pending[GateResult]:
    """Judge a call, and journal the verdict once there is one."""
    masker = masker or Masker(settings.secrets)
    recorder = Recorder(settings, "gate", masker)
    examined = examine(call, settings, request, cwd, masker)
    return recorder.following(examined.step, lambda _: for_journal(examined.state()))


def examine(
    call: Call, settings: Settings, request: str, cwd: str, masker: Masker, keeper: Keeper | None = None
) -> Examined:
    """The `masker` may know secrets from before the call. A `keeper` first copies what the call would destroy."""
    require_within("request", request)
    require_within("cwd", cwd, 32_768)
    state = cache(lambda: gate_state(call, settings, masker, request, cwd))
    scene = scene_of(settings, cwd)
    assessment = assess(call, settings, scene)
    if keeper:
        keeper.keep(call, assessment, state)
        assessment = keeper.cleared(assessment)
    assessment = under_exact_exceptions(call, assessment, scene, masker, state)
    local = held_for_lost_rules(_local_result(assessment, settings), settings)
    reaches_jev = bool(settings.backends) and may_send(call.tool, settings.gate, settings)
    if local and local.reasons:
        state()  # a reason may quote a secret without the surroundings that give it away
        local = local._replace(reasons=tuple(Reason(rule, masker.text(message)) for rule, message in local.reasons))
    step: GateResult | Pending[GateResult]
    if local is None:
        step = _ask_jev(state(), settings) if reaches_jev else _without_jev(settings)
    elif reaches_jev and _may_hide_a_block(local, call, settings, scene, keeper):
        step = _at_least(local, _ask_jev(state(), settings))
    else:
        step = local
    return Examined(call, settings, scene, masker, state, assessment, step)


def assess(call: Call, settings: Settings, scene: Scene) -> Assessment:
    """The local judge's view, not masked."""
    workspace = None if settings.origin.via == "http" else open_workspace
    return judge_call(call, scene, workspace, settings.mode == "shadow")


def scene_of(settings: Settings, cwd: str = "") -> Scene:
    gate, folder = settings.gate, settings.origin.folder
    if settings.origin.via == "http":
        return Scene(cwd, wrappers=gate.wrappers, rules=gate.rules)
    # A desktop host starts its servers in home or the root, which says nothing of where a call would run.
    if settings.origin.via in ("stdio", "proxy") and not cwd and folder in (places.home(), os.path.dirname(folder)):
        folder = ""
    if sys.platform != "win32" and Scene(cwd).on_windows:  # as a host on Windows tells a server in WSL
        folder = cwd
    guarded = places.guarded()
    return Scene(folder, places.home(), read_script, gate.wrappers, gate.rules, guarded, sys.platform)


def _local_result(assessment: Assessment, settings: Settings) -> GateResult | None:
    """Its reasons are not masked yet."""
    if findings := sorted(assessment.findings, key=lambda finding: -SEVERITY[finding.verdict])[:MOST_REASONS]:
        # On Windows, the readings of two shells may give the same one.
        reasons = tuple(dict.fromkeys(Reason(finding.rule, finding.message) for finding in findings))
        return GateResult(
            strictest(finding.verdict for finding in findings), "rule", reasons, warnings=settings.problems
        )
    if assessment.harmless or assessment.excepted:
        return GateResult("allow", "harmless" if assessment.harmless else "rule", warnings=settings.problems)
    if assessment.routine and _skips_routine(settings):
        return GateResult("allow", "routine", warnings=settings.problems)
    return None


def _skips_routine(settings: Settings) -> bool:
    """Not for a user who has said how Jev is to judge, or may have in settings that cannot be read."""
    gate = settings.gate
    return gate.policy == GateSettings().policy and not (gate.cuts or gate.on_error == "ask" or settings.errors)


def _may_hide_a_block(local: GateResult, call: Call, settings: Settings, scene: Scene, keeper: Keeper | None) -> bool:
    """Whether only an added `ask` rule, perhaps a project's, keeps a call from a policy that could block it."""
    gate = settings.gate
    if local.verdict != "ask" or not gate.rules or (settings.origin.intercepts and settings.mode != "enforce"):
        return False
    from jev_mcp.policies.library import gate_policy

    if not any(cut.verdict == "block" for each in gate_policy(settings)[0].criteria.values() for cut in each.cuts):
        return False
    others = scene._replace(rules=tuple(rule for rule in gate.rules if rule.verdict != "ask"))
    without = assess(call, settings, others)
    return _local_result(keeper.cleared(without) if keeper else without, settings) is None


def _at_least(local: GateResult, step: GateResult | Pending[GateResult]) -> GateResult | Pending[GateResult]:
    if isinstance(step, Pending):
        return step._replace(conclude=lambda outcomes: _at_least(local, step.conclude(outcomes)))
    return step._replace(reasons=step.reasons + local.reasons) if step.verdict == "block" else local


def _without_jev(settings: Settings) -> GateResult:
    if not settings.backends:
        return _unjudged(no_backend(settings), settings)
    source = settings.sources.get("gate.tools", "the defaults")
    withheld = BackendError("no_backend", f"gate.tools, from {source}, keeps this kind of call from Jev.")
    # A project may keep calls from Jev, but that must not open a gate that its user has closed.
    if source.endswith(places.PROJECT_FILE):
        return _unjudged(withheld, settings)
    return GateResult("allow", "unjudged", degraded=Degraded.by(withheld), warnings=settings.problems)


def _ask_jev(state: dict[str, Any], settings: Settings) -> GateResult | Pending[GateResult]:
    from jev_mcp.policies.library import gate_policy
    from jev_mcp.questions import Request

    if too_long(state):
        return GateResult("ask", "jev", (_TOO_LONG,), warnings=settings.problems)
    policy = gate_policy(settings)[0]
    questions = policy.questions_for(state)
    if not questions:
        return _unjudged(BackendError("no_backend", f"No question of {policy.name} applies to this call."), settings)
    request = Request(state, questions)
    return Pending(
        (request,), lambda outcomes: _conclude(outcomes, policy, settings), settings, settings.gate.timeout_seconds
    )


def _conclude(outcomes: Sequence[Outcome], policy: "Policy", settings: Settings) -> GateResult:
    (reply,) = outcomes
    if not isinstance(reply, BackendError):
        verdict, reasons = policy.decide(reply.answers)
        return GateResult(
            verdict, "jev", reasons, scores(reply.answers), reply.backend, reply.model, None, settings.problems
        )
    if reply.kind == "refused" or reply.too_long:
        reason = _TOO_LONG if reply.too_long else _REFUSED
        return GateResult("ask", "jev", (reason,), degraded=Degraded.by(reply), warnings=settings.problems)
    return _unjudged(reply, settings)


def _unjudged(error: BackendError, settings: Settings) -> GateResult:
    result = GateResult("allow", "unjudged", degraded=Degraded.by(error), warnings=settings.problems)
    if settings.gate.on_error == "allow":
        return result
    message = f'Jev could not judge this call ({error.kind}), and gate.on_error is "ask". Confirm it.'
    return result._replace(verdict="ask", reasons=(Reason("judge.unavailable", message),))
