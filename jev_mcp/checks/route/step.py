"""Deciding one step. Whatever is in doubt goes back to the main model, with the reason."""

import time
from collections.abc import Sequence
from typing import Any

from jev_mcp.bounds import require_within
from jev_mcp.checks.route.closed_tools import call_risk, closed_tools
from jev_mcp.checks.route.irreversible import click_risk
from jev_mcp.checks.route.offer import SNAPSHOT, Offer, ToolOffer, make_offer
from jev_mcp.checks.route.recent import read_steps, repeats
from jev_mcp.checks.route.result import RouteResult
from jev_mcp.checks.route.snapshot import Page, parse_snapshot
from jev_mcp.checks.route.view import Element
from jev_mcp.checks.route.wide_choice import count, least
from jev_mcp.checks.steps import Outcome, Pending, no_backend
from jev_mcp.config.settings import Settings
from jev_mcp.errors import BackendError, InputError
from jev_mcp.local.secrets.clock import OutOfTime, time_limit
from jev_mcp.questions import Answer
from jev_mcp.results import Degraded

MAX_CHARS = 1 << 20  # for each argument


def start_route(
    goal: str, snapshot: str, tools: Any, recent: Any, direct_calls: int, settings: Settings
) -> RouteResult | Pending[RouteResult]:
    """Raises InputError for a wrong call. Nothing that a page or a backend does is an error."""
    began = time.monotonic()
    _check(goal, snapshot, tools, recent, direct_calls)
    callable_tools = closed_tools(tools)
    router = settings.router
    if direct_calls >= router.max_direct_calls:
        return defer(f"{direct_calls} direct calls in a row reach router.max_direct_calls ({router.max_direct_calls}).")
    if not settings.backends:
        return _unanswered(no_backend(settings))
    if len(snapshot) > MAX_CHARS:
        return defer(f"The snapshot is longer than the limit of {MAX_CHARS:,} characters.")
    page = parse_snapshot(snapshot)
    if page.modal:
        return defer("One of the browser's own dialogs is open.")
    steps = read_steps(recent, {tool.name for tool in callable_tools})
    try:
        with time_limit():
            offer = make_offer(goal, page, callable_tools, steps, settings)
    except OutOfTime:
        return defer("The page could not be masked in time.")

    def conclude(outcomes: Sequence[Outcome]) -> RouteResult:
        if isinstance(outcome := outcomes[0], BackendError):
            return _unanswered(outcome)
        result = _chosen(offer, page, outcome.answers)
        if result.action == "defer":
            return result
        if result.confidence is None:
            return defer("Jev's answer came without a probability.")
        if result.confidence < router.min_confidence:
            reason = f"Jev is unsure: {result.confidence:g} is under router.min_confidence ({router.min_confidence:g})."
            return defer(reason, result.confidence)
        return (
            defer("Jev's choice would repeat the last step.", result.confidence) if repeats(result, steps) else result
        )

    remaining = router.timeout_seconds - (time.monotonic() - began)
    if remaining <= 0:
        return defer(f"Reading the page took all of router.timeout_seconds ({router.timeout_seconds:g}).")
    return Pending((offer.request,), conclude, settings, remaining)


def defer(reason: str, confidence: float | None = None) -> RouteResult:
    return RouteResult("defer", reason, confidence=confidence)


def _check(goal: str, snapshot: str, tools: Any, recent: Any, direct_calls: int) -> None:
    if not isinstance(goal, str) or not goal.strip():
        raise InputError("goal is blank. Say what the user wants done.")
    if not isinstance(snapshot, str):
        raise InputError("snapshot must be the text of the browser's snapshot.")
    if not isinstance(direct_calls, int) or direct_calls < 0:
        raise InputError("direct_calls must be a whole number, 0 or more.")
    for name, value in (("goal", goal), ("tools", tools), ("recent", recent)):
        require_within(name, value, MAX_CHARS)


def _unanswered(error: BackendError) -> RouteResult:
    return RouteResult("defer", f"Jev did not answer ({error.kind}).", degraded=Degraded.by(error))


def _chosen(offer: Offer, page: Page, answers: dict[str, Answer]) -> RouteResult:
    picks, confidence = count(offer.step, answers)
    if not picks:
        unseen = f" The page is so large that {offer.left_out:,} elements were not offered." if offer.left_out else ""
        return defer(
            "Jev chose no step: it needs typing, navigation or thought, or the goal is reached." + unseen, confidence
        )
    if len(picks) > 1:
        return defer(f"Jev is torn between {', '.join(picks[:5])}.")
    if picks[0] == SNAPSHOT:
        return RouteResult("snapshot", "Jev wants a fresh snapshot.", confidence=confidence)
    if picks[0] in offer.tools:
        return _call(offer.tools[picks[0]], answers, confidence)
    return _click(offer.elements[picks[0]], page, confidence)


def _click(element: Element, page: Page, confidence: float | None) -> RouteResult:
    ref, title = element.node.ref, element.title()
    if element.takes_typing:
        return defer(f"The next step is typing, in {title} ({ref}).", confidence)
    if risk := click_risk(element.node, page):
        return defer(f"A click on {title} ({ref}) may be irreversible: {risk}.", confidence)
    return RouteResult("click", "Jev chose this element.", ref, title, confidence=confidence)


def _call(offer: ToolOffer, answers: dict[str, Answer], confidence: float | None) -> RouteResult:
    tool = offer.tool
    arguments: dict[str, Any] = {}
    for name, _, values, required in tool.parameters:
        picks = list(values)
        if name in offer.questions:
            picks, own = count(offer.questions[name], answers)
            confidence = least([confidence, own])
        if len(picks) > 1 or (required and not picks):
            return defer(f"Jev chose {tool.name}, but no one value for its argument {name}.")
        if picks:
            arguments[name] = values[picks[0]]
    if risk := call_risk(arguments):
        return defer(f"This call of {tool.name} is not for Jev to make: {risk}.", confidence)
    return RouteResult("call", "Jev chose this call.", tool=tool.name, arguments=arguments, confidence=confidence)
