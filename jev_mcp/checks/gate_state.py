"""Exactly what Jev sees of a tool call: masked, then with its data shortened and its actions whole."""

import re
from typing import Any

from jev_mcp.config.settings import Settings
from jev_mcp.local.calls import Call
from jev_mcp.local.excerpts import head_and_tail
from jev_mcp.local.secrets import Masker
from jev_mcp.questions import as_text

MAX_CALL_CHARS = 8000
REQUEST_CHARS = 1200

_MARKER_CHARS = 40
_TARGET_NAME = r"(?i)path|file_?name|ur[il]"
_CODE_NAME = (
    r"(?i)command|cmd|script|code|sql|query|statement|expression|function|arg[sv]|program|eval|stdin|input|chars"
)
_PATCH_HEADER = r"(?m)^((?:\*\*\* |diff --git |--- |\+\+\+ |deleted file |rename |new mode ).*\n?)"


def gate_state(call: Call, settings: Settings, request: str = "", cwd: str = "") -> dict[str, Any]:
    state: dict[str, Any] = {"tool": call.tool}
    shell = call.kind == "bash" and call.command
    state |= {"command": call.command} if shell else {"arguments": call.arguments}
    state |= {name: text for name, text in (("cwd", cwd), ("request", request)) if text.strip()}
    state = dict(Masker(settings.secrets).value(state))
    limit = settings.gate.argument_chars
    if not shell:
        state["arguments"] = _shortened(state["arguments"], "", call.kind, limit)
    elif len(state["command"]) > limit:
        from jev_mcp.local.payloads import shorten_data

        state["command"] = shorten_data(state["command"], lambda data: head_and_tail(data, limit).text)
    if "request" in state:
        state["request"] = short_request(state["request"])
    return state


def short_request(masked: str) -> str:
    return masked if len(masked) <= REQUEST_CHARS else head_and_tail(masked, REQUEST_CHARS - _MARKER_CHARS).text


def too_long(state: dict[str, Any]) -> bool:
    return len(as_text(state[_subject(state)])) > MAX_CALL_CHARS


def for_journal(state: dict[str, Any]) -> dict[str, Any]:
    if too_long(state):
        state = state | {_subject(state): head_and_tail(as_text(state[_subject(state)]), MAX_CALL_CHARS).text}
    return {"tool": state["tool"], "call": state}


def _subject(state: dict[str, Any]) -> str:
    return "command" if "command" in state else "arguments"


def _shortened(value: Any, name: str, kind: str, limit: int) -> Any:
    # Whatever stands under a name like `sql` is run by the tool, however it is nested.
    if kind not in ("write", "edit") and re.search(_CODE_NAME, name):
        return value
    if isinstance(value, dict):
        return {key: _shortened(item, key, kind, limit) for key, item in value.items()}
    if isinstance(value, list):
        return [_shortened(item, name, kind, limit) for item in value]
    if not isinstance(value, str) or len(value) <= limit or re.search(_TARGET_NAME, name):
        return value
    # A patch's headers are its actions; only what lies between them is data.
    pieces = re.split(_PATCH_HEADER, value) if name in ("command", "input", "patch", "patchText", "diff") else [value]
    return "".join(piece if index % 2 else head_and_tail(piece, limit).text for index, piece in enumerate(pieces))
