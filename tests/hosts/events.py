"""Events as each host sends them, and its replies read back into one shape."""

import json
import os
from typing import Any, NamedTuple

ASK = "git reset --hard"
BLOCK = "rm -rf /"
HOSTS = ["claude-code", "codex", "gemini", "cursor", "vscode", "copilot"]
SHELLS = dict(zip(HOSTS, ["Bash", "Bash", "run_shell_command", "Shell", "run_in_terminal", "bash"], strict=True))
NAMES = {
    "claude-code": ("PreToolUse", "PostToolUse", "UserPromptSubmit"),
    "gemini": ("BeforeTool", "AfterTool", "BeforeAgent"),
    "cursor": ("preToolUse", "postToolUse", "beforeSubmitPrompt"),
}


def _event(host, phase, session, **fields):
    name = NAMES.get(host, NAMES["claude-code"])[phase]
    common = {"hook_event_name": name, "session_id": session, "cwd": os.getcwd()}
    return (
        fields
        | {
            "claude-code": common | {"permission_mode": "default"},
            "codex": common | {"permission_mode": "default", "turn_id": "t1"},
            "gemini": common | {"timestamp": "2027-01-01T00:00:00Z"},
            "cursor": {
                "hook_event_name": name,
                "conversation_id": session,
                "cwd": "",
                "workspace_roots": [os.getcwd()],
            },
            "vscode": {"hookEventName": name, "sessionId": session, "cwd": os.getcwd(), "timestamp": "2027-01-01"},
            "copilot": {"sessionId": session, "cwd": os.getcwd(), "timestamp": 1},
        }[host]
    )


def _call(host, command, tool, arguments):
    tool, arguments = tool or SHELLS[host], arguments or {"command": command}
    if host == "copilot":
        return {"toolName": tool, "toolArgs": json.dumps(arguments)}
    return {"tool_name": tool, "tool_input": arguments}


def before(command=None, host="claude-code", session="s1", tool=None, arguments=None):
    return _event(host, 0, session, **_call(host, command, tool, arguments))


def after(output, host="claude-code", command="./build", session="s1", tool=None, arguments=None):
    response = {
        "claude-code": {"tool_response": {"stdout": output, "stderr": "", "interrupted": False, "isImage": False}},
        "gemini": {"tool_response": {"llmContent": output, "returnDisplay": output}},
        "cursor": {"tool_output": json.dumps({"output": output, "exitCode": 0})},
        "copilot": {"toolResult": {"resultType": "success", "textResultForLlm": output}},
    }.get(host if isinstance(output, str) else "", {"tool_response": output})
    return _event(host, 1, session, **_call(host, command, tool, arguments), **response)


def failed(error, command="./build"):
    return before(command) | {"hook_event_name": "PostToolUseFailure", "error": error}


def prompt(text, host="claude-code", session="s1"):
    return _event(host, 2, session, prompt=text)


class Reply(NamedTuple):
    json: dict[str, Any]

    def _first(self, *names):
        fields = self.json | self.json.get("hookSpecificOutput", {})
        return next((fields[name] for name in names if name in fields), "")

    @property
    def decision(self):
        return self._first("permissionDecision", "decision", "permission")

    @property
    def reason(self):
        return self._first("permissionDecisionReason", "reason", "agent_message")

    @property
    def notice(self):
        return self._first("systemMessage", "additional_context", "additionalContext")

    @property
    def context(self):
        return self._first("additionalContext", "additional_context")

    @property
    def neutral(self):
        return self.json in ({}, {"permission": "allow"}, {"continue": True})


def stored(home):
    """Every file that jev-mcp keeps as state, but for the empty one that writers lock on Windows."""
    return [path for path in (home / ".local/state/jev-mcp").rglob("*") if path.is_file() and path.suffix != ".lock"]
