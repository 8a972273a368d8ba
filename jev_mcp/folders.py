"""Where an environment puts jev-mcp's own folders. Every hook loads this, so it imports next to nothing."""

import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping

LOCATIONS = ("JEV_MCP_CONFIG", "XDG_CONFIG_HOME", "XDG_STATE_HOME")  # the variables that move jev-mcp's files
UNREADABLE = ("copies", "backups", "handover")  # in the state folder, what the agent may not even read


def variable(environment: "Mapping[str, str]", name: str) -> str:
    """Hosts pass an unset variable as `${NAME}`, which counts as unset."""
    value = environment.get(name, "").strip()
    return "" if value.startswith("${") else value


def config(environment: "Mapping[str, str]") -> str:
    return _folder(environment, "XDG_CONFIG_HOME", "APPDATA", ".config")


def state(environment: "Mapping[str, str]") -> str:
    return _folder(environment, "XDG_STATE_HOME", "LOCALAPPDATA", os.path.join(".local", "state"))


def _folder(environment: "Mapping[str, str]", xdg: str, on_windows: str, on_linux: str) -> str:
    base = variable(environment, xdg)
    # A relative path would land inside whichever project is open.
    if not os.path.isabs(base):
        home = os.path.expanduser("~")
        if sys.platform == "win32":
            base = variable(environment, on_windows) or home
        else:
            base = os.path.join(home, "Library/Application Support" if sys.platform == "darwin" else on_linux)
    return os.path.join(base, "jev-mcp")
