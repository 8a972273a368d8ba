"""The System One wire format: requests out, validated answers in."""

import json
from typing import Any

from jev_mcp.compact import compact_json
from jev_mcp.config.settings import Backend
from jev_mcp.config.vendors import OLLAMA
from jev_mcp.errors import BackendError
from jev_mcp.questions import Answer, Question, Reply, Request, Usage, as_text

_WIRE_TYPES = {"boolean": "noul", "choice": "choice", "score": "score"}
_ROUNDING = 0.05  # answers have two decimals, and near ties can name the option that is just behind


def encode_request(request: Request, backend: Backend) -> bytes:
    questions = map(_in_strings, request.questions) if backend.name == OLLAMA else request.questions
    payload = {"state": request.state, "questions": {each.id: _wire_question(each) for each in questions}}
    body = {"model": backend.model} | ({"input": payload} if backend.name == "cloudflare" else payload)
    return compact_json(body).encode("utf-8", "replace")


def decode_reply(body: bytes, questions: tuple[Question, ...], backend: Backend) -> Reply:
    """Raises BackendError unless every question has a usable answer."""
    try:
        document = _unwrapped(json.loads(body))
    except (ValueError, RecursionError):
        raise BackendError("response", f"{backend.url} did not answer in JSON. Is the base URL right?") from None
    given = _table(document, "answers")
    if not given:
        raise BackendError("response", f"{backend.url} sent no answers. Is the base URL right?")
    if any(_table(given, question.id).get("type") == "refusal" for question in questions):
        raise BackendError("refused", "the model refused to answer.")
    confidences = _table(document, "provider_metadata", "typesafe", "confidence")
    answers = {}
    for question in questions:
        try:
            answers[question.id] = _answer(question, _table(given, question.id), confidences.get(question.id))
        except ValueError as fault:
            raise BackendError("response", f"the answer to {question.id!r} is unusable: {fault}.") from None
    model, usage = document.get("model"), _table(document, "usage")
    tokens = [usage.get(field, 0) for field in Usage._fields]
    counted = usage and all(type(count) is int for count in tokens)
    return Reply(
        answers, backend.name, model if isinstance(model, str) else backend.model, Usage(*tokens) if counted else None
    )


def _in_strings(question: Question) -> Question:
    """Ollama takes no object or list as a criterion."""
    return question._replace(
        instructions=as_text(question.instructions),
        options=tuple((name, as_text(description or name)) for name, description in question.options),
        levels=tuple(map(as_text, question.levels)),
        yes_means=as_text(question.yes_means or ""),
        no_means=as_text(question.no_means or ""),
    )


def _wire_question(question: Question) -> dict[str, Any]:
    wire: dict[str, Any] = {"type": _WIRE_TYPES[question.type], "instructions": question.instructions}
    if question.options or question.levels:
        wire["criteria"] = dict(question.options) or question.levels
    elif question.yes_means or question.no_means:
        # Some hosts refuse one side without the other.
        wire["criteria"] = {"true": question.yes_means or "Otherwise.", "false": question.no_means or "Otherwise."}
    return wire


def _unwrapped(document: Any) -> dict[str, Any]:
    """Cloudflare wraps a reply in `result`, once or twice."""
    while _table(document, "result"):
        if document.get("success") is False or document.get("state", "Completed") != "Completed":
            raise BackendError("response", "the run did not complete.")
        document = document["result"]
    return _table(document)


def _table(value: Any, *path: str) -> dict[str, Any]:
    for key in path:
        value = value.get(key) if isinstance(value, dict) else None
    return value if isinstance(value, dict) else {}


def _answer(question: Question, given: dict[str, Any], gateway_confidence: Any) -> Answer:
    if not given:
        raise ValueError("it is missing")
    if given.get("type", question.type) not in (question.type, _WIRE_TYPES[question.type]):
        raise ValueError(f"it is not a {question.type}")
    if question.type == "boolean":
        return Answer("boolean", probability=_number(given.get("noul", given.get("probability")), "its probability"))
    names = question.outcomes
    keys = names if question.options else [str(index) for index in range(len(names))]
    probabilities = _distribution(given.get("probabilities"), dict(zip(keys, names, strict=True)))
    confidence = gateway_confidence if given.get("confidence") is None else given["confidence"]
    # Zero beside an empty distribution is a gateway's way to say that it has neither.
    absent = confidence is None or (confidence == 0 and given.get("probabilities") == {})
    answer = Answer(
        question.type, probabilities=probabilities, confidence=None if absent else _number(confidence, "its confidence")
    )
    if question.levels:
        score = _number(given.get("score"), "its score", len(names) - 1)
        level = max(probabilities, key=probabilities.__getitem__) if probabilities else names[int(score + 0.5)]
        return answer._replace(score=score, level=level)
    choice = given.get("choice")
    if choice not in names:
        raise ValueError("it chose an option that was not offered")
    if probabilities and probabilities[choice] < max(probabilities.values()) - _ROUNDING:
        raise ValueError("its choice contradicts its probabilities")
    return answer._replace(choice=choice)


def _distribution(given: Any, names: dict[str, str]) -> dict[str, float] | None:
    if given is None or given == {}:
        return None
    if not isinstance(given, dict) or not given.keys() <= names.keys():
        raise ValueError("it has probabilities for outcomes that were not offered")
    probabilities = {name: _number(given.get(key, 0), "a probability") for key, name in names.items()}
    if abs(sum(probabilities.values()) - 1) > max(_ROUNDING, 0.005 * len(names)) + 1e-9:
        raise ValueError("its probabilities do not add up to 1")
    return probabilities


def _number(value: Any, what: str, most: int = 1) -> float:
    if type(value) not in (int, float) or not 0 <= value <= most:
        raise ValueError(f"{what} is not a number from 0 to {most}")
    return float(value)
