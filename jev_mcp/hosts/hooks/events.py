"""One shape for the events of every host."""

import io
import json
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, Literal, NamedTuple

from jev_mcp.config import caller
from jev_mcp.hosts.hooks.dialects import DIALECTS, Dialect, Json, Phase

MAX_EVENT_BYTES = 64 << 20

_CHUNK_BYTES = 64 << 10

_OPENCODE: dict[str, Phase] = {"tool.execute.before": "before", "tool.execute.after": "after", "chat.message": "prompt"}
_WINDSURF: dict[str, Phase] = {
    "pre_run_command": "before",
    "pre_write_code": "before",
    "pre_read_code": "before",
    "pre_mcp_tool_use": "before",
    "post_mcp_tool_use": "after",
    "pre_user_prompt": "prompt",
}
PHASES: dict[str, Phase] = {
    "pretooluse": "before",
    "beforetool": "before",
    "beforeshellexecution": "before",
    "posttooluse": "after",
    "aftertool": "after",
    "posttoolusefailure": "failed",
    "userpromptsubmit": "prompt",
    "userpromptsubmitted": "prompt",
    "beforeagent": "prompt",
    "beforesubmitprompt": "prompt",
    "preskillshellcommand": "before",
    **_OPENCODE,
    **_WINDSURF,
}
# Copilot CLI does not name its events. The first of these fields that is there tells which it is.
_UNNAMED: dict[str, Phase] = {"toolResult": "after", "error": "failed", "toolName": "before", "prompt": "prompt"}
# A field's name with its value if that is plain text, any other text, or a bracket that opens or closes.
_TOKEN = r'"(\w++)"\s*+:\s*+(?:"([^"\\]*+)")?|"(?:[^"\\]++|\\.)*+"?|([\[{])|([\]}])'


class Event(NamedTuple):
    host: str
    name: str
    phase: Phase
    source: str  # which of the user's hooks this is, as one call may reach several
    fields: Json
    fault: str = ""  # why it could not be read in full

    @property
    def dialect(self) -> Dialect:
        dialect = DIALECTS[self.host]
        if self.name == "beforeShellExecution":
            return dialect._replace(asks=True)
        if self.host == "cursor" and self.tool.startswith("MCP:"):
            return dialect._replace(replaces="shape")
        if self.name == "PreSkillShellCommand":  # it takes `ask` for a refusal
            return dialect._replace(asks=False)
        # Some versions of Claude Code answer their own prompts in this mode.
        return dialect._replace(asks=False) if self.text("permission_mode") == "bypassPermissions" else dialect

    @property
    def via(self) -> Literal["hook", "proxy"]:
        return "proxy" if self.host == "proxy" else "hook"

    @property
    def agent(self) -> str:
        """The host's name for the journal."""
        return self.host

    @property
    def replaces_output(self) -> bool:
        return self.phase == "after" and bool(self.dialect.replaces)

    @property
    def session(self) -> str:
        return self.text("conversation_id", "session_id", "sessionId")

    @property
    def cwd(self) -> str:
        roots = self.fields.get("workspace_roots")
        folder = self.text("cwd") or (str(roots[0]) if roots and isinstance(roots, list) else "")
        return folder.removeprefix("/") if folder[2:4] in (":", ":/", ":\\") else folder  # Cursor sends /c:/work

    @property
    def tool(self) -> str:
        return "Shell" if self.name == "beforeShellExecution" else self.text("tool_name", "toolName")

    @property
    def arguments(self) -> Json:
        if self.name == "beforeShellExecution":
            return {"command": self.fields.get("command")}
        given = decoded(self.first("tool_input", "toolArgs", "toolInput") or {})
        return given if isinstance(given, dict) else {"command": given}  # a patch may come as bare text

    def first(self, *names: str) -> Any:
        return next(filter(None, map(self.fields.get, names)), None)

    def text(self, *names: str) -> str:
        value = self.first(*names)
        return value if isinstance(value, str) else ""


def arriving(stream: io.BufferedIOBase, hint: str, already_read: bytes = b"") -> Iterator[Event]:
    """The event as far as its start tells, and last the whole of it, without waiting for the stream to be closed."""
    data = bytearray()
    yield read_event(b"", hint)
    while len(data) <= MAX_EVENT_BYTES and (chunk := already_read or stream.read1(_CHUNK_BYTES)):
        already_read = b""
        at_the_start = len(data) < _CHUNK_BYTES
        data += chunk
        if chunk.rstrip().endswith(b"}") and len(data) <= MAX_EVENT_BYTES and (fields := _whole(data)) is not None:
            yield _event(fields, "", hint)
            return
        if at_the_start:
            yield read_event(data, hint)
    yield read_event(data, hint)


def read_event(data: bytes | bytearray, hint: str = "") -> Event:
    """Never raises. `hint` names the host whose settings hold this hook, which another host may have loaded."""
    if len(data) > MAX_EVENT_BYTES:
        return _event(_salvaged(data), f"the event is larger than {MAX_EVENT_BYTES >> 20} MiB", hint)
    if (fields := _whole(data)) is None:
        return _event(_salvaged(data), "the event is not a JSON object that can be read", hint)
    return _event(fields, "", hint)


def tool_event_name(hint: str, *, after: bool = False) -> str:
    names = {
        "gemini": ("BeforeTool", "AfterTool"),
        "cursor": ("preToolUse", "postToolUse"),
        "opencode": ("tool.execute.before", "tool.execute.after"),
        "windsurf": ("pre_mcp_tool_use", "post_mcp_tool_use"),
    }
    return names.get(hint, ("PreToolUse", "PostToolUse"))[after]


def _event(fields: Json, fault: str, hint: str) -> Event:
    if "agent_action_name" in fields:
        from jev_mcp.hosts.hooks.windsurf import in_common_fields

        fields, hint = in_common_fields(fields), "windsurf"
    name = str(fields.get("hook_event_name") or fields.get("hookEventName") or "")
    if not name and fields.keys() & {"tool_name", "tool_input"}:  # a call or an output is judged, named or not
        name = tool_event_name(hint, after=bool(fields.keys() & {"tool_response", "tool_output"}))
    unnamed = (phase for field, phase in _UNNAMED.items() if field in fields and not name)
    phase = PHASES.get(name.lower()) or next(unnamed, "unknown")
    hook = "PreToolUse" if name == "PreSkillShellCommand" else name  # no call meets both
    source = f"{hint} {hook}{' plugin' if 'CLAUDE_PLUGIN_ROOT' in caller.environment() else ''}"
    return Event(_host(fields, name, phase, hint), name, phase, source, fields, fault)


def decoded(value: Any) -> Any:
    """Some hosts send an object as the text of its JSON."""
    try:
        return _parsed(value) if isinstance(value, str) and value.lstrip().startswith("{") else value
    except json.JSONDecodeError:
        return value


def _parsed(text: str) -> Any:
    """Neither a raw control character nor a number too long for `int` may keep the rest from being judged."""
    return json.loads(text, strict=False, parse_int=lambda digits: int(digits) if len(digits) < 600 else digits)


def _whole(data: bytes | bytearray) -> Json | None:
    with suppress(ValueError, TypeError, RecursionError):
        return {**_parsed(data.decode(errors="replace").strip("\ufeff \t\r\n"))}
    return None


def _salvaged(data: bytes | bytearray) -> Json:
    """The top level's names and plain texts. An agent can make its call unreadable, and must still be refused."""
    fields, depth = {}, 0
    for token in re.finditer(_TOKEN, data.decode(errors="replace")) if data else ():
        name, value, opens, closes = token.groups()
        depth += bool(opens) - bool(closes)
        if name and depth == 1:
            fields[name] = value
    return fields


def _host(fields: Json, name: str, phase: Phase, hint: str) -> str:
    if name in _OPENCODE or name in _WINDSURF:
        return "opencode" if name in _OPENCODE else "windsurf"
    if fields.keys() & {"cursor_version", "conversation_id"} or name in ("beforeShellExecution", "beforeSubmitPrompt"):
        return "cursor"
    if name in ("BeforeTool", "AfterTool", "BeforeAgent"):
        return "gemini"
    if phase != "unknown" and (not name or fields.keys() & {"toolArgs", "tool_result"}):
        return "copilot"
    if "turn_id" in fields:
        return "codex"
    if phase != "unknown" and name[0].islower():
        return "copilot" if hint == "copilot" else "cursor"
    if "hookEventName" in fields or ("timestamp" in fields and "permission_mode" not in fields):
        # Given another host's settings, Copilot CLI sends VS Code's fields with Claude's tool names.
        return "copilot" if str(fields.get("tool_name", ""))[:1].isupper() else "vscode"
    if hint in DIALECTS and (phase == "unknown" or hint in ("codex", "vscode", "copilot")):
        return hint
    return "codex" if fields.get("tool_name") == "apply_patch" else "claude-code"
