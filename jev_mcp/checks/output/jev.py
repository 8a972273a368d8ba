"""Asking Jev about what the local scan of an output left open."""

from collections.abc import Sequence
from itertools import islice
from re import finditer
from typing import Any, NamedTuple, cast

from jev_mcp.checks.evaluate import window_requests
from jev_mcp.checks.output.masking import MaskedOutput
from jev_mcp.checks.output.result import with_class, with_leak
from jev_mcp.checks.steps import Outcome, Pending, scores
from jev_mcp.config.settings import Settings
from jev_mcp.errors import BackendError
from jev_mcp.local.excerpts import head_and_tail
from jev_mcp.policies.library import built_in
from jev_mcp.questions import Answer, Reply, Request
from jev_mcp.results import Degraded, OutputResult
from jev_mcp.verdicts import FailureClass

# Smaller than Jev's limit, since a short order is easier to miss in a long text.
SCREENING_BYTES = 32_000


class Doubts(NamedTuple):
    output: MaskedOutput
    exit_code: int | None
    doubtful: bool  # whether it holds what may be a credential
    unclassed: bool
    untrusted: bool


def ask_about(doubts: Doubts, local: OutputResult, settings: Settings) -> Pending[OutputResult]:
    text, command = doubts.output.sent, doubts.output.quote(doubts.output.call.command)
    requests: tuple[Request, ...] = ()
    if doubts.doubtful or doubts.unclassed:
        placeholders = islice(finditer(r"\[masked:", text if doubts.doubtful else ""), 100)
        excerpt = head_and_tail(text, settings.output.chars, (match.start() for match in placeholders))
        state: dict[str, Any] = {
            "command": head_and_tail(command, settings.gate.argument_chars).text,
            "exit_code": doubts.exit_code,
            "output": excerpt.text,
        }
        # A placeholder for a secret that is already settled would only draw a yes.
        wanted = {"leaks_secret": doubts.doubtful or "[masked:" not in text, "failure_class": doubts.unclassed}
        questions = tuple(each for each in built_in("tool-output").questions_for(state) if wanted[each.id])
        requests = (Request({name: value for name, value in state.items() if value not in ("", None)}, questions),)
        local = local._replace(elided_chars=excerpt.elided)
    if doubts.untrusted:
        requests += window_requests(Request(text, built_in("prompt-injection").questions_for(text)), SCREENING_BYTES)
    return Pending(
        requests, lambda outcomes: _conclude(outcomes, doubts, local), settings, settings.output.timeout_seconds
    )


def _conclude(outcomes: Sequence[Outcome], doubts: Doubts, result: OutputResult) -> OutputResult:
    answers: dict[str, Answer] = {}
    screenings = outcomes[1:] if doubts.doubtful or doubts.unclassed else outcomes
    if len(screenings) < len(outcomes) and isinstance(outcomes[0], Reply):
        answers |= outcomes[0].answers
        result = _with_excerpt_answers(result, answers, doubts)
    if screened := [outcome.answers for outcome in screenings if isinstance(outcome, Reply)]:
        policy = built_in("prompt-injection")
        worst = policy.worst(screened)
        answers |= worst
        # Only a text that was read to its end is called clean.
        clean = False if len(screened) == len(screenings) else None
        result = result._replace(injection=policy.decide(worst)[0] == "block" or clean)
    for outcome in reversed(outcomes):
        if isinstance(outcome, BackendError):
            result = result._replace(degraded=Degraded.by(outcome))
        else:
            result = result._replace(backend=outcome.backend, model=outcome.model)
    return result._replace(scores=scores(answers))


def _with_excerpt_answers(result: OutputResult, answers: dict[str, Answer], doubts: Doubts) -> OutputResult:
    criteria = built_in("tool-output").criteria
    if (leak := answers.get("leaks_secret")) and criteria["leaks_secret"].fired(leak):
        result = with_leak(result, doubts.output)
    if (failure := answers.get("failure_class")) and criteria["failure_class"].trusts(failure):
        result = with_class(result, cast(FailureClass, failure.choice))
    return result
