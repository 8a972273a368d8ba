"""Asking the user about a call, in the forms of both protocol eras."""

import os
import threading
import time
from typing import Any

from jev_mcp.hosts.hooks import store
from jev_mcp.hosts.hooks.dialects import Json
from jev_mcp.proxy.messages import Message, table

ROUND_FIELDS = ("requestState", "inputResponses")  # what a client adds when it repeats a call
QUESTION = "jev-mcp"

_OURS = "jev-mcp-proxy-"
# Some clients accept a form that has no field without showing it.
_FORM = {"type": "object", "properties": {"run": {"type": "boolean", "title": "Run this call", "default": True}}}


def new_name() -> str:
    """For a request or a `requestState` of the proxy's own. Neither side can guess it, or hit on it by chance."""
    return _OURS + os.urandom(16).hex()


def is_ours(name: Any) -> bool:
    return isinstance(name, str) and name.startswith(_OURS)


def shows_forms(capabilities: Json) -> bool:
    modes = capabilities.get("elicitation")
    return isinstance(modes, dict) and ("form" in modes or "url" not in modes)


def elicitation(text: str) -> Json:
    return {"method": "elicitation/create", "params": {"message": text, "requestedSchema": _FORM}}


def is_yes(reply: Json) -> bool:
    return reply.get("action") == "accept" and table(reply, "content").get("run", True) is True


class Rounds:
    """The calls that a client may repeat with a `requestState`: each once, for a while, and with the same arguments."""

    def __init__(self) -> None:
        self._open: dict[str, tuple[float, Json]] = {}
        self._lock = threading.Lock()

    def expect(self, call: Message, state: Any) -> None:
        carried = {name: call.params[name] for name in ROUND_FIELDS if name in call.params}
        with self._lock:
            self._open = {key: each for key, each in self._open.items() if each[0] > time.time()}
            self._open[_key(call, state)] = time.time() + store.LIFETIMES["approved"], carried

    def take(self, call: Message) -> Json | None:
        """If this repeat was expected, the `ROUND_FIELDS` that the call had before."""
        with self._lock:
            expires, carried = self._open.pop(_key(call, call.params.get("requestState")), (0, None))
        return carried if expires > time.time() else None


def _key(call: Message, state: Any) -> str:
    return store.digest(call.params.get("name"), call.params.get("arguments") or {}, state)
