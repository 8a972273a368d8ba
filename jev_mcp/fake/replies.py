"""The HTTP reply that a behaviour calls for."""

import json
from typing import Any

from jev_mcp.fake.script import Behaviour, wire_answer

_ERROR_TYPES = {401: "authentication_error", 402: "billing_error", 403: "authentication_error"}
_WRONG_ANSWERS: dict[object, dict[str, Any]] = {
    "refusal": {"type": "refusal"},
    "out-of-range": {"noul": -3, "score": -3, "choice": "-3"},
}
_PAGE = "<!doctype html><html><title>Scripted page</title></html>"


def reply_to(payload: dict[str, Any], behaviour: Behaviour, authorization: str) -> bytes:
    status, body = _content(payload, behaviour, authorization)
    return http_reply(status, body if behaviour.body is None else behaviour.body, behaviour.headers)


def http_reply(status: int, body: Any, headers: dict[str, str] | None = None) -> bytes:
    data = (body if isinstance(body, str) else json.dumps(body)).encode()
    fields = {"Content-Type": "text/html" if data.startswith(b"<") else "application/json", "Content-Length": len(data)}
    lines = [f"HTTP/1.1 {status} Scripted", *(f"{name}: {value}" for name, value in (fields | (headers or {})).items())]
    return "\r\n".join([*lines, "", ""]).encode() + data


def _content(payload: dict[str, Any], behaviour: Behaviour, authorization: str) -> tuple[int, Any]:
    fault = behaviour.fault
    if isinstance(fault, int):
        return fault, {
            "detail": {"error_type": _ERROR_TYPES.get(fault, "scripted_error"), "message": "A scripted fault"}
        }
    if fault == "echo-key":
        return 401, {"detail": f"Cannot authenticate with {authorization.removeprefix('Bearer ')}"}
    if fault in ("html", "firewall"):
        return 200 if fault == "html" else 403, _PAGE
    if fault == "huge":
        return 200, " " * (16 << 20)
    answers = {name: wire_answer(each, behaviour.answers.get(name)) for name, each in payload["questions"].items()}
    last = next(reversed(answers))
    if fault == "partial":
        del answers[last]
    elif fault in _WRONG_ANSWERS:
        answers[last] |= _WRONG_ANSWERS[fault]
    usage = {"input_tokens": len(str(payload)) // 4, "output_tokens": 20 * len(answers)}
    return 200, {"model": behaviour.model, "answers": answers, "usage": usage}
