"""output_check: the local scan reads everything, and Jev is asked only about what it leaves open."""

from typing import Any

from jev_mcp.bounds import MAX_COMMAND_CHARS, require_within
from jev_mcp.checks.journaling import Recorder
from jev_mcp.checks.may_send import may_send
from jev_mcp.checks.output.masking import MaskedOutput
from jev_mcp.checks.output.result import with_class, with_leak
from jev_mcp.checks.steps import Pending, no_backend
from jev_mcp.config.settings import Settings
from jev_mcp.errors import BackendError
from jev_mcp.local.calls import Call
from jev_mcp.local.excerpts import head_and_tail
from jev_mcp.local.failures import classify_failure
from jev_mcp.local.secrets import Document, Masker
from jev_mcp.local.secrets.clock import time_limit
from jev_mcp.results import Degraded, OutputResult


@time_limit()
def start_output_check(
    output: str, settings: Settings, command: str = "", exit_code: int | None = None, untrusted: bool = False
) -> OutputResult | Pending[OutputResult]:
    """Check what a command printed."""
    require_within("output", output)
    require_within("command", command, MAX_COMMAND_CHARS)
    masker = Masker(settings.secrets)
    recorder = Recorder(settings, "output", masker)
    call = Call("bash", "bash", {}, command)
    masked = MaskedOutput(Document(output, printed_by=command), call, settings, masker)
    return judge_output(masked, settings, recorder, exit_code, untrusted)


def judge_output(
    masked: MaskedOutput, settings: Settings, recorder: Recorder, exit_code: int | None, untrusted: bool
) -> OutputResult | Pending[OutputResult]:
    """Check what any tool gave back."""
    output, command, secrets = masked.output.body, masked.call.command, masked.secrets
    has_worked = exit_code == 0 and masked.call.kind != "bash"  # only a shell hides a failure behind its status
    failure = "no_failure" if has_worked else classify_failure(output, command, exit_code)
    result = with_class(OutputResult(False, "unknown", warnings=settings.problems), failure)
    if any(secret.sure for secret in secrets):
        result = with_leak(result, masked)

    screen = untrusted and bool(output.strip())
    doubtful = bool(secrets) and not result.leak
    unclassed = result.failure_class == "unknown" and bool(output.strip())
    step: OutputResult | Pending[OutputResult] = result
    if not (screen or doubtful or unclassed):
        pass
    elif not settings.backends:
        step = result._replace(degraded=Degraded.by(no_backend(settings)))
    elif may_send(masked.call.tool, settings.output, settings):
        from jev_mcp.checks.output.jev import Doubts, ask_about

        step = ask_about(Doubts(masked, exit_code, doubtful, unclassed, screen), result, settings)
    elif screen:
        step = result._replace(
            degraded=Degraded.by(BackendError("no_backend", "output.tools keeps this text from Jev."))
        )

    def describe(final: OutputResult) -> dict[str, Any] | None:
        if not (final.leak or final.backend):
            return None
        tool = masked.quote(masked.call.tool)
        call = {"tool": tool, "command": head_and_tail(masked.quote(command), settings.gate.argument_chars).text}
        return {"tool": tool, "call": call, "secrets": sorted({secret.kind for secret in final.secrets})}

    return recorder.following(step, describe)
