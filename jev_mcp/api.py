"""The checks as plain functions, for code with no event loop. `Judge` is their async form, which keeps connections."""

from typing import Any

from jev_mcp.checks.evaluate import make_inquiry, start_evaluation
from jev_mcp.checks.gate.check import make_call, start_gate
from jev_mcp.checks.output.check import start_output_check
from jev_mcp.checks.setup import load_settings
from jev_mcp.checks.steps import finish
from jev_mcp.client.limits import Limits
from jev_mcp.questions import Evaluation, Text
from jev_mcp.results import GateResult, OutputResult

_limits = Limits()


def gate_check(
    command: str | None = None,
    *,
    tool: str | None = None,
    arguments: dict[str, Any] | None = None,
    request: str = "",
    cwd: str = "",
) -> GateResult:
    """Judge a shell command, or any tool's call, before it runs."""
    return finish(start_gate(make_call(command, tool, arguments), load_settings(cwd=cwd), request, cwd), _limits)


def output_check(
    output: str, *, command: str = "", exit_code: int | None = None, untrusted: bool = False
) -> OutputResult:
    """Look for credentials in a tool's output, and class its failure."""
    return finish(start_output_check(output, load_settings(), command, exit_code, untrusted), _limits)


def evaluate(state: Text, questions: object = None, *, policy: str | None = None) -> Evaluation:
    """Ask Jev questions, or a policy's, about a state. Raises BackendError without a usable answer."""
    settings = load_settings()
    return finish(start_evaluation(state, make_inquiry(questions, policy, settings), settings), _limits)
