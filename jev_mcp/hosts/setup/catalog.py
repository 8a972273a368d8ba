"""Where each host keeps its settings, and the shape that it wants them in. One entry adds a host."""

import os
import sys
from collections.abc import Callable, Mapping
from typing import Literal, NamedTuple

from jev_mcp.config import places

TIMEOUT_SECONDS = 60  # a host lets the call through when a hook times out, so this is far past its own deadline


class Switch(NamedTuple):
    """The setting with which a host skips every hook."""

    key: str
    off: bool
    files: tuple[str, ...]  # in the host's folder
    project_files: tuple[str, ...]  # a later one outranks an earlier one, and any outranks the user's


class Hooks(NamedTuple):
    file: str
    project_file: str
    events: dict[str, str]  # each with its matcher, if it takes one
    fields: Mapping[str, object] = {"type": "command", "timeout": TIMEOUT_SECONDS}  # of a handler, beside its command
    nested: bool = True  # handlers stand in groups under a matcher
    versioned: bool = False
    program_key: str = ""  # where it takes a program with separate `args`, and so needs no shell
    args_since: tuple[str, str] | None = None  # its program, and the first version that is known to take those
    borrowers: tuple[str, ...] = ()  # the hosts that load this file too, and may drop those `args`
    by_exit_code: bool = False  # how it learns of a denial
    switch: Switch | None = None
    advice: str = ""


class Host(NamedTuple):
    title: str
    folder: Callable[[], str]
    file: str  # in that folder, or from `~`
    project_file: str = ""
    key: str = "mcpServers"
    shape: Literal["plain", "typed", "argv"] = "plain"
    hooks: Hooks | None = None
    other_folder: Callable[[], str] | None = None  # of another build of it, which `uninstall` clears too

    def is_present(self) -> bool:
        return os.path.isdir(self.folder()) or os.path.exists(self.server_file())

    def server_file(self, project: bool = False) -> str:
        path = os.path.abspath(self.project_file) if project else self._in_folder(self.file)
        return f"{path}c" if self.shape == "argv" and os.path.exists(f"{path}c") else path  # OpenCode prefers .jsonc

    def hooks_file(self, project: bool = False) -> str:
        assert self.hooks
        return os.path.abspath(self.hooks.project_file) if project else self._in_folder(self.hooks.file)

    def files(self, project: bool = False) -> list[str]:
        """The server's and then the hooks', as far as it has them."""
        server = [self.server_file(project)] if self.project_file or not project else []
        return list(dict.fromkeys([*server, *([self.hooks_file(project)] if self.hooks else [])]))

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


def _claude_desktop() -> str:
    """The MSIX build has a folder of its own, in which a file hides the one in the usual folder."""
    usual = _application("Claude")
    local = places.variable("LOCALAPPDATA") or os.path.join(places.home(), "AppData", "Local")
    packages = os.path.join(local, "Packages")
    for name in sorted(os.listdir(packages)) if sys.platform.startswith("win") and os.path.isdir(packages) else ():
        own = os.path.join(packages, name, "LocalCache", "Roaming", "Claude")
        in_own, in_usual = (os.path.exists(os.path.join(folder, _DESKTOP_FILE)) for folder in (own, usual))
        if name.startswith("Claude_") and (in_own or not in_usual):
            return own
    return usual


def _zed() -> str:
    return _application("Zed") if sys.platform.startswith("win") else _xdg("zed")


def _gemini() -> str:
    return os.path.join(places.variable("GEMINI_CLI_HOME") or places.home(), ".gemini")


# Every tool is matched, so that naming one in `gate.tools` takes effect without installing again.
_ALL = ".*"
_DESKTOP_FILE = "claude_desktop_config.json"
_CLAUDE_EVENTS = {"PreToolUse": _ALL, "PostToolUse": _ALL, "UserPromptSubmit": ""}
_CURSOR_EVENTS = {
    "beforeShellExecution": "",
    "preToolUse": "Write|Edit|StrReplace|Delete|Read|Grep|Fetch|WebSearch|MCP:.*",
    **dict.fromkeys(("postToolUse", "postToolUseFailure", "beforeSubmitPrompt"), ""),
}
_WINDSURF_EVENTS = "pre_run_command pre_write_code pre_read_code pre_mcp_tool_use post_mcp_tool_use pre_user_prompt"
_CLAUDE_PROJECT_FILES = (".claude/settings.json", ".claude/settings.local.json")

HOSTS = {
    "claude-desktop": Host(
        "Claude Desktop", _claude_desktop, _DESKTOP_FILE, other_folder=lambda: _application("Claude")
    ),
    "claude-code": Host(
        "Claude Code",
        _home(".claude", "CLAUDE_CONFIG_DIR"),
        ".claude.json",
        ".mcp.json",
        shape="typed",
        hooks=Hooks(
            "settings.json",
            ".claude/settings.json",
            _CLAUDE_EVENTS | {"PostToolUseFailure": _ALL, "PreSkillShellCommand": ""},
            program_key="command",
            args_since=("claude", "2.1.139"),
            borrowers=("cursor", "vscode", "copilot"),
            switch=Switch("disableAllHooks", True, ("settings.json",), _CLAUDE_PROJECT_FILES),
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
        _home(".copilot", "COPILOT_HOME"),
        "mcp-config.json",
        ".mcp.json",
        shape="typed",
        hooks=Hooks(
            "hooks/jev-mcp-copilot.json",
            ".github/hooks/jev-mcp-copilot.json",
            dict.fromkeys(("preToolUse", "postToolUse", "postToolUseFailure", "userPromptSubmitted"), ""),
            {"type": "command", "timeoutSec": TIMEOUT_SECONDS},
            nested=False,
            versioned=True,
            program_key="exec",
            args_since=("copilot", "1.0.102"),
            borrowers=("vscode",),
            switch=Switch(
                "disableAllHooks",
                True,
                ("config.json", "settings.json"),
                (*_CLAUDE_PROJECT_FILES, ".github/copilot/settings.json", ".github/copilot/settings.local.json"),
            ),
        ),
    ),
    "windsurf": Host(
        "Windsurf",
        _home(".codeium/windsurf"),
        "mcp_config.json",
        hooks=Hooks(
            "hooks.json",
            ".windsurf/hooks.json",
            dict.fromkeys(_WINDSURF_EVENTS.split(), ""),
            {"show_output": True},
            nested=False,
            by_exit_code=True,
        ),
    ),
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
            switch=Switch("features.hooks", False, ("config.toml",), (".codex/config.toml",)),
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
            {"type": "command", "timeout": TIMEOUT_SECONDS * 1000},
            switch=Switch("hooksConfig.enabled", False, ("settings.json",), (".gemini/settings.json",)),
        ),
    ),
    "opencode": Host(
        "OpenCode",
        lambda: _xdg("opencode"),
        "opencode.json",
        "opencode.json",
        "mcp",
        "argv",
        Hooks(
            "plugins/jev-mcp.js",
            ".opencode/plugins/jev-mcp.js",
            dict.fromkeys(("tool.execute.before", "tool.execute.after", "chat.message"), ""),
            {},
            nested=False,
            program_key="command",
        ),
    ),
}
