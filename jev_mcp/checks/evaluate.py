"""jev_evaluate: free-form questions or a policy, on a state of any size."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from jev_mcp.bounds import require_within
from jev_mcp.checks.steps import Outcome, Pending, no_backend
from jev_mcp.config.settings import Settings
from jev_mcp.errors import BackendError, ConfigError, InputError
from jev_mcp.local.excerpts import size_in_bytes, windows, within_bytes
from jev_mcp.local.secrets import Document, Masker
from jev_mcp.local.secrets.clock import time_limit
from jev_mcp.policies.library import find_policy
from jev_mcp.policies.masking import masked_with
from jev_mcp.policies.policy import Policy
from jev_mcp.questions import Evaluation, Question, Reply, Request, Text, as_text, decoded, parse_questions, total_usage

# Jev reads 32,000 tokens of state and one question. Its tokenizer is not public; this allows two bytes to a token.
STATE_BYTES = 64_000
SMALLEST_STATE_BYTES = 2000
MAX_QUESTION_CHARS = 200_000


class Inquiry(NamedTuple):
    """What to ask of each state: a policy, or bare questions."""

    policy: Policy | None
    questions: tuple[Question, ...] = ()


def make_inquiry(questions: object, policy: str | None, settings: Settings) -> Inquiry:
    if not isinstance(policy, str | None):
        raise InputError(f"policy must be a name, not {type(policy).__name__}.")
    require_within("questions", questions := decoded(questions), MAX_QUESTION_CHARS)
    if bool(questions) == bool(policy):
        raise InputError("Give either questions (at least one) or the name of a policy, and not both.")
    if policy:
        found = find_policy(policy, settings)
        _require_room([criterion.question for criterion in found.criteria.values()], settings)
        return Inquiry(found)
    _require_room(parsed := parse_questions(questions), settings)
    return Inquiry(None, parsed)


def _require_room(questions: Sequence[Question], settings: Settings) -> None:
    widest = max(settings.backends, key=lambda backend: backend.max_options, default=None)
    for question in questions:
        if widest and len(question.options) > widest.max_options:
            raise InputError(
                f"Question {question.id!r}: it has {len(question.options)} options, and {widest.name} takes at most "
                f"{widest.max_options}. Merge some, or split the question."
            )


@time_limit()
def start_evaluation(state: Text, inquiry: Inquiry, settings: Settings) -> Evaluation | Pending[Evaluation]:
    """Raises BackendError when there is no backend, and so does the conclusion when Jev fails."""
    _questions_for(state, inquiry)
    require_backend(settings)
    masker = Masker(settings.secrets)
    # A policy was masked as it was read.
    questions, (state,) = masked_with(inquiry.questions, masker, Document(state, printed_by=""))
    return ask_masked(state, inquiry._replace(questions=questions), settings, masker.count)


def ask_masked(state: Text, inquiry: Inquiry, settings: Settings, masked: int) -> Pending[Evaluation]:
    """For a state and an inquiry in which that many credentials are masked already."""
    questions = _questions_for(state, inquiry)
    longest = max(len(str(question)) for question in questions)
    return _ask(Request(state, questions), inquiry.policy, masked, STATE_BYTES - longest, settings)


def require_backend(settings: Settings) -> None:
    if settings.errors:
        raise ConfigError(settings.why)
    if not settings.backends:
        raise no_backend(settings)


def window_requests(request: Request, budget: int = STATE_BYTES) -> tuple[Request, ...]:
    """The same questions on each window of the state, so that all of it is read."""
    text, room, rebuild = _bulk(request.state, budget)
    return tuple(request._replace(state=rebuild(window)) for window in windows(text, room))


def _questions_for(state: Text, inquiry: Inquiry) -> tuple[Question, ...]:
    """Raises InputError for a state that cannot be asked about."""
    if not isinstance(state, str | dict | list) or not (state.strip() if isinstance(state, str) else state):
        raise InputError("state is blank. Give the text, object or list that the questions are about.")
    require_within("state", state)
    policy = inquiry.policy
    questions = policy.questions_for(state) if policy else inquiry.questions
    if policy and not questions:
        needed = sorted({criterion.needs for criterion in policy.criteria.values()})
        raise InputError(f"Every question of {policy.name} needs a field that the state lacks: {', '.join(needed)}.")
    return questions


def _ask(request: Request, policy: Policy | None, masked: int, budget: int, settings: Settings) -> Pending[Evaluation]:
    budget = max(budget, SMALLEST_STATE_BYTES)
    size = size_in_bytes(as_text(request.state))
    requests: tuple[Request, ...] = (request,)
    elided = 0
    if size > budget and policy:
        requests = window_requests(request, budget)
    elif size > budget:
        text, room, rebuild = _bulk(request.state, budget)
        kept, elided = within_bytes(text, room)
        requests = (request._replace(state=rebuild(kept)),)

    def conclude(outcomes: Sequence[Outcome]) -> Evaluation | Pending[Evaluation]:
        errors = [outcome for outcome in outcomes if isinstance(outcome, BackendError)]
        if any(error.too_long for error in errors) and min(size, budget) > SMALLEST_STATE_BYTES:
            return _ask(request, policy, masked, min(size, budget) // 2, settings)
        replies = [outcome for outcome in outcomes if isinstance(outcome, Reply)]
        result = _evaluation(replies, policy) if replies else None
        # An unread window could only make the verdict stricter, so a block stands without it.
        if result is None or (errors and result.verdict != "block"):
            raise errors[0]
        return result._replace(masked=masked, elided_chars=elided, note=_note(masked, elided))

    return Pending(requests, conclude, settings, settings.evaluate.timeout_seconds)


def _bulk(state: Text, budget: int) -> tuple[str, int, Callable[[str], Text]]:
    """The part of a state to cut, the room for it, and how to put it back. An object keeps its small fields."""
    if isinstance(state, dict):
        name = max(state, key=lambda key: len(str(state[key])))
        rest = size_in_bytes(as_text(state | {name: ""}))
        if rest < budget // 2:
            return as_text(state[name]), budget - rest, lambda piece: state | {name: piece}
    return as_text(state), budget, lambda piece: piece


def _evaluation(replies: list[Reply], policy: Policy | None) -> Evaluation:
    first = replies[0]
    cached = all(reply.cached for reply in replies)
    result = Evaluation(first.answers, first.backend, first.model, usage=total_usage(replies), cached=cached)
    if policy is None:
        return result
    answers = policy.worst([reply.answers for reply in replies])
    verdict, reasons = policy.decide(answers)
    return result._replace(answers=answers, verdict=verdict, reasons=reasons)


def _note(masked: int, elided: int) -> str:
    notes = (
        masked and f"Jev saw a placeholder in place of {masked} credential{'s' * (masked > 1)}.",
        elided and f"The state was too long: Jev saw both ends, but not {elided:,} characters in the middle.",
    )
    return " ".join(note for note in notes if note)
