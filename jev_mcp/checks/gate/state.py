"""Exactly what Jev sees of a tool call: masked, then with its data shortened and its actions whole."""

import json
import re
from typing import Any

from jev_mcp.config.settings import Settings
from jev_mcp.local.calls import Call
from jev_mcp.local.excerpts import head_and_tail
from jev_mcp.local.secrets import Document, Masker

MAX_CALL_CHARS = 8000
REQUEST_CHARS = 1200

_MARKER_CHARS = 40
_TARGET_NAME = r"(?i)path|file_?name|ur[il]"
_CODE_NAME = (
    r"(?i)command|cmd|script|code|sql|query|statement|expression|function|arg[sv]|program|eval|stdin|input|chars"
)
_STEERING_NAME = r"(?i)env|cwd|dir|shell|stdin"  # what changes the meaning of a command
_PATCH_HEADER = r"(?m)^((?:\*\*\* |diff --git |--- |\+\+\+ |deleted file |rename |new mode ).*\n?)"


def gate_state(call: Call, settings: Settings, masker: Masker, request: str = "", cwd: str = "") -> dict[str, Any]:
    """The masker reads the whole call, even what is not sent, and is then fit for any text that quotes it."""
    shell = call.kind == "bash" and call.command
    others = {name: value for name, value in call.arguments.items() if not shell or value != call.command}
    parts = {
        "tool": call.tool,
        "command": shell or "",
        "arguments": Document(others, printed_by="" if call.kind in ("write", "edit") else None),
        "cwd": cwd,
        "request": Document(request, printed_by=""),
    }
    state = dict(zip(parts, masker.together(*parts.values()), strict=True))
    if shell:
        arguments = state["arguments"].items()
        state["arguments"] = {
            name: value for name, value in arguments if value and re.search(_STEERING_NAME, name)
        } or ""
    state = {name: value for name, value in state.items() if not isinstance(value, str) or value.strip()}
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
    return sum(map(len, _actions(state).values())) > MAX_CALL_CHARS


def for_journal(state: dict[str, Any]) -> dict[str, Any]:
    if too_long(state):
        state = state | {name: head_and_tail(text, MAX_CALL_CHARS).text for name, text in _actions(state).items()}
    return {"tool": state["tool"], "call": state}


def _actions(state: dict[str, Any]) -> dict[str, str]:
    command = {"command": state["command"]} if "command" in state else {}
    return command | ({"arguments": json.dumps(state["arguments"], ensure_ascii=False)} if "arguments" in state else {})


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
