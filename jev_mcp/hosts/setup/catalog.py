"""Where each host keeps its settings, and the shape that it wants them in. One entry adds a host."""

import os
import sys
from collections.abc import Callable
from typing import Literal, NamedTuple

from jev_mcp.config import places

TIMEOUT_SECONDS = 60  # a host lets the call through when a hook times out, so this is far past its own deadline


class Hooks(NamedTuple):
    file: str
    project_file: str
    events: dict[str, str]  # each with its matcher, if it takes one
    timeout: tuple[str, int] = ("timeout", TIMEOUT_SECONDS)
    nested: bool = True  # handlers stand in groups under a matcher
    versioned: bool = False
    powershell: bool = True  # what runs the command on Windows
    advice: str = ""


class Host(NamedTuple):
    title: str
    folder: Callable[[], str]
    file: str  # in that folder, or from `~`
    project_file: str = ""
    key: str = "mcpServers"
    shape: Literal["plain", "typed", "argv"] = "plain"
    hooks: Hooks | None = None

    def server_file(self, project: bool = False) -> str:
        path = os.path.abspath(self.project_file) if project else self._in_folder(self.file)
        return f"{path}c" if self.shape == "argv" and os.path.exists(f"{path}c") else path  # OpenCode prefers .jsonc

    def hooks_file(self, project: bool = False) -> str:
        assert self.hooks
        return os.path.abspath(self.hooks.project_file) if project else self._in_folder(self.hooks.file)

    def _in_folder(self, name: str) -> str:
        if name == ".claude.json" and not places.variable("CLAUDE_CONFIG_DIR"):
            name = "~/.claude.json"  # beside its folder, until that folder is moved
        return os.path.normpath(os.path.join(self.folder(), os.path.expanduser(name)))


def _home(name: str, variable: str = "") -> Callable[[], str]:
    return lambda: places.variable(variable) or os.path.join(places.home(), name)


def _xdg(name: str) -> str:
    return os.path.join(places.variable("XDG_CONFIG_HOME") or os.path.join(places.home(), ".config"), name)


def _application(name: str) -> str:
    folders = {
        "darwin": os.path.join(places.home(), "Library", "Application Support"),
        "win32": places.variable("APPDATA") or os.path.join(places.home(), "AppData", "Roaming"),
    }
    return os.path.join(folders[sys.platform], name) if sys.platform in folders else _xdg(name)


def _zed() -> str:
    return _application("Zed") if sys.platform.startswith("win") else _xdg("zed")


def _gemini() -> str:
    return os.path.join(places.variable("GEMINI_CLI_HOME") or places.home(), ".gemini")


# Every tool is matched, so that naming one in `gate.tools` takes effect without installing again.
_ALL = ".*"
_CLAUDE_EVENTS = {"PreToolUse": _ALL, "PostToolUse": _ALL, "UserPromptSubmit": ""}
_CURSOR_EVENTS = {
    "beforeShellExecution": "",
    "preToolUse": "Write|Edit|StrReplace|Delete|Read|Grep|Fetch|WebSearch|MCP:.*",
    **dict.fromkeys(("postToolUse", "postToolUseFailure", "beforeSubmitPrompt"), ""),
}

HOSTS = {
    "claude-desktop": Host("Claude Desktop", lambda: _application("Claude"), "claude_desktop_config.json"),
    "claude-code": Host(
        "Claude Code",
        _home(".claude", "CLAUDE_CONFIG_DIR"),
        ".claude.json",
        ".mcp.json",
        shape="typed",
        hooks=Hooks(
            "settings.json", ".claude/settings.json", _CLAUDE_EVENTS | {"PostToolUseFailure": _ALL}, powershell=False
        ),
    ),
    "cursor": Host(
        "Cursor",
        _home(".cursor"),
        "mcp.json",
        ".cursor/mcp.json",
        hooks=Hooks("hooks.json", ".cursor/hooks.json", _CURSOR_EVENTS, nested=False, versioned=True),
    ),
    "vscode": Host(
        "VS Code",
        lambda: _application("Code"),
        "User/mcp.json",
        ".vscode/mcp.json",
        "servers",
        "typed",
        Hooks(
            "~/.copilot/hooks/jev-mcp-vscode.json",
            ".github/hooks/jev-mcp-vscode.json",
            dict.fromkeys(_CLAUDE_EVENTS, ""),
            nested=False,
        ),
    ),
    "copilot": Host(
        "Copilot CLI",
        _home(".copilot"),
        "mcp-config.json",
        ".mcp.json",
        shape="typed",
        hooks=Hooks(
            "hooks/jev-mcp-copilot.json",
            ".github/hooks/jev-mcp-copilot.json",
            dict.fromkeys(("preToolUse", "postToolUse", "postToolUseFailure", "userPromptSubmitted"), ""),
            ("timeoutSec", TIMEOUT_SECONDS),
            nested=False,
            versioned=True,
        ),
    ),
    "windsurf": Host("Windsurf", _home(".codeium/windsurf"), "mcp_config.json"),
    "zed": Host("Zed", _zed, "settings.json", ".zed/settings.json", "context_servers"),
    "codex": Host(
        "Codex",
        _home(".codex", "CODEX_HOME"),
        "config.toml",
        ".codex/config.toml",
        "mcp_servers",
        hooks=Hooks(
            "hooks.json",
            ".codex/hooks.json",
            _CLAUDE_EVENTS,
            advice="Codex skips hooks until you trust them: start it, type /hooks and trust those of jev-mcp.",
        ),
    ),
    "gemini": Host(
        "Gemini CLI",
        _gemini,
        "settings.json",
        ".gemini/settings.json",
        hooks=Hooks(
            "settings.json",
            ".gemini/settings.json",
            {"BeforeTool": _ALL, "AfterTool": _ALL, "BeforeAgent": ""},
            ("timeout", TIMEOUT_SECONDS * 1000),
        ),
    ),
    "opencode": Host("OpenCode", lambda: _xdg("opencode"), "opencode.json", "opencode.json", "mcp", "argv"),
}
