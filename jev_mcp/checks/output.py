"""output_check: the local scan reads everything, and Jev is asked only about what it leaves open."""

from collections.abc import Sequence
from typing import Any

from jev_mcp.checks.bounds import MAX_COMMAND_CHARS, require_within
from jev_mcp.checks.output_result import with_class, with_leak
from jev_mcp.checks.records import Recorder
from jev_mcp.checks.sharing import may_send
from jev_mcp.checks.steps import Pending, no_backend
from jev_mcp.config.settings import Settings
from jev_mcp.errors import BackendError
from jev_mcp.local.excerpts import head_and_tail
from jev_mcp.local.failures import classify_failure
from jev_mcp.local.secrets import Masker, Secret, find_secrets
from jev_mcp.results import Degraded, OutputResult


def start_output_check(
    output: str,
    settings: Settings,
    command: str = "",
    exit_code: int | None = None,
    untrusted: bool = False,
    *,
    tool: str = "bash",
    paths: Sequence[str] = (),
) -> OutputResult | Pending[OutputResult]:
    """Check what a tool printed. A hook also names the `tool`, and the `paths` that it read."""
    require_within("output", output)
    require_within("command", command, MAX_COMMAND_CHARS)
    recorder = Recorder(settings, "output")
    found = find_secrets(output, settings.secrets, command)
    secrets = reportable(found, output, command, paths, settings)
    result = with_class(
        OutputResult(False, "unknown", warnings=settings.problems), classify_failure(output, command, exit_code)
    )
    if any(secret.sure for secret in secrets):
        result = with_leak(result, output, secrets)

    screen = untrusted and bool(output.strip())
    doubtful = [] if result.leak else secrets
    unclassed = result.failure_class == "unknown" and bool(output.strip())
    step: OutputResult | Pending[OutputResult] = result
    if not (screen or doubtful or unclassed):
        pass
    elif not settings.backends:
        step = result._replace(degraded=Degraded.by(no_backend(settings)))
    elif may_send(tool, settings.output, settings):
        from jev_mcp.checks.output_jev import Doubts, ask_about

        step = ask_about(Doubts(output, command, exit_code, found, doubtful, unclassed, screen), result, settings)
    elif screen:
        step = result._replace(
            degraded=Degraded.by(BackendError("no_backend", "output.tools keeps this text from Jev."))
        )

    def describe(final: OutputResult) -> dict[str, Any] | None:
        if not (final.leak or final.backend):
            return None
        masker = Masker(settings.secrets)
        masker.replace(output, found)  # the command may hold a secret that only the output gives away
        call = {
            "tool": masker.text(tool),
            "command": head_and_tail(masker.text(command), settings.gate.argument_chars).text,
        }
        return {"tool": call["tool"], "call": call, "secrets": sorted({secret.kind for secret in final.secrets})}

    return recorder.following(step, describe)


def reportable(
    found: list[Secret], output: str, command: str, paths: Sequence[str], settings: Settings
) -> list[Secret]:
    if not (found and settings.output.ignore):
        return found
    from jev_mcp.checks.dummies import without_dummies

    return without_dummies(found, output, command, paths, settings)
