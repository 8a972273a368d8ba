"""What a reply other than a 200 means."""

import json
import time
from collections.abc import Mapping
from contextlib import suppress
from email.utils import parsedate_to_datetime
from typing import Any

from jev_mcp.errors import BackendError, FailureKind

_BY_STATUS: dict[int, FailureKind] = {401: "auth", 402: "billing", 403: "auth", 408: "timeout", 429: "rate_limit"}
_BY_WORDS: dict[str, FailureKind] = {
    "refused to answer": "refused",
    "flagged": "refused",
    "billing_error": "billing",
    "customer_verification_required": "billing",
    "no_providers_available": "billing",
    "authentication_error": "auth",
    "Authentication error": "auth",
    "Authentication failed": "auth",
}
_ADVICE = {"auth": " Check the key.", "billing": " Check the account's credit."}
_TOO_LONG = ("max_tokens_exceeded", "never truncated")  # TypeSafe's words, and Ollama's
_NO_SUCH_SERVICE = (404, 405, 501)  # a wrong address, an old server or a missing model
NO_DECISION_MODEL = "does not support decision"  # Ollama's words
_EXPLAINING = ("detail", "error", "errors", "error_type", "type", "loc", "path", "message", "msg")


def rejection(status: int, headers: Mapping[str, str], body: bytes, url: str) -> BackendError:
    """The error for a reply. Its message is not yet masked or cut."""
    if 300 <= status < 400:
        message = f"{url} redirects, and a key never follows a redirect."
        return BackendError("response", message, status=status, lasting=True)
    try:
        explanation = _explanation(json.loads(body))
    except (ValueError, RecursionError):
        if status == 403:
            ray = f" (cf-ray {headers['cf-ray']})" if "cf-ray" in headers else ""
            return BackendError("refused", f"the firewall refused this content{ray}.", status=status)
        explanation = ""
    kind = next((kind for words, kind in _BY_WORDS.items() if words in explanation), None)
    kind = kind or _BY_STATUS.get(status, "server" if status >= 500 else "response")
    message = f"HTTP {status} from {url}{': ' if explanation else ''}{explanation.rstrip('.')}.{_ADVICE.get(kind, '')}"
    too_long = any(words in explanation for words in _TOO_LONG)
    lasting = status in _NO_SUCH_SERVICE or NO_DECISION_MODEL in explanation
    status = 413 if too_long else status
    return BackendError(kind, message, status=status, retry_after=_retry_after(headers), lasting=lasting)


def _explanation(value: Any) -> str:
    """The words of an error body. Fields that echo the caller's data, such as `input`, are left out."""
    if isinstance(value, dict):
        return ": ".join(filter(None, (_explanation(value.get(field)) for field in _EXPLAINING)))
    if isinstance(value, list):
        return " ".join(filter(None, map(_explanation, value)))
    if not isinstance(value, str):
        return ""
    # Gateways pass the vendor's JSON on inside a string.
    with suppress(ValueError):
        return _explanation(json.loads(value[min(value.index(mark) for mark in "[{" if mark in value) :])) or value
    return value


def _retry_after(headers: Mapping[str, str]) -> float | None:
    for name, seconds in (
        ("retry-after-ms", lambda text: float(text) / 1000),
        ("retry-after", float),
        ("retry-after", lambda text: parsedate_to_datetime(text).timestamp() - time.time()),
    ):
        with suppress(KeyError, ValueError):
            return max(0.0, seconds(headers[name]))
    return None
