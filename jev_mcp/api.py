"""The checks as plain functions, which work anywhere. `Judge` is their async form, which keeps connections."""

from collections.abc import Iterable

from jev_mcp.checks import starts
from jev_mcp.checks.batch.result import BatchResult
from jev_mcp.checks.evaluate import make_inquiry, start_evaluation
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
    arguments: starts.Arguments = None,
    request: str | None = None,
    cwd: starts.Folder = None,
) -> GateResult:
    """Judge a shell command, or any tool's call, before it runs."""
    step = starts.gate(lambda folder: load_settings(cwd=folder), command, tool, arguments, request, cwd)
    return finish(step, _limits)


def output_check(
    output: str, *, command: str | None = None, exit_code: int | None = None, untrusted: bool = False
) -> OutputResult:
    """Look for credentials in a tool's output, and class its failure."""
    return finish(starts.output(load_settings(), output, command, exit_code, untrusted), _limits)


def evaluate(state: Text, questions: object = None, *, policy: str | None = None) -> Evaluation:
    """Ask Jev questions, or a policy's, about a state. Raises BackendError without a usable answer."""
    settings = load_settings()
    return finish(start_evaluation(state, make_inquiry(questions, policy, settings), settings), _limits)


def batch(items: Iterable[object], questions: object = None, *, policy: str | None = None) -> BatchResult:
    """`evaluate` on each string or record. An item that fails has an `error` in place of answers."""
    from jev_mcp.checks.batch.items import evaluate_plain
    from jev_mcp.checks.batch.plain import named_states
    from jev_mcp.client.client import with_client

    settings = load_settings()
    inquiry = make_inquiry(questions, policy, settings)
    states = named_states(items)  # on the caller's thread, which a database's cursor may insist on
    return with_client(lambda client: evaluate_plain(states, inquiry, settings, client), _limits)
