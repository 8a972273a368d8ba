"""What is known of the server behind the proxy: its name, its tools' annotations and the folders that it works in."""

import os
import re
from collections.abc import Sequence
from typing import TYPE_CHECKING

from jev_mcp.hosts.hooks import store
from jev_mcp.hosts.hooks.dialects import Json
from jev_mcp.proxy.messages import objects, table

if TYPE_CHECKING:
    from jev_mcp.config.settings import Settings


class Server:
    def __init__(self, command: Sequence[str]) -> None:
        self._name, self._client = "server", ""
        self._session, self._digest = store.unique_name(), store.digest(command)
        self._destructive: set[str] = set()
        self._settings: Settings | None = None
        self._own_folder = os.getcwd()
        self._named = list(command[1:])  # any of these may be a folder, and so may the roots that join them

    def learn(self, method: str, result: Json) -> None:
        """From one of its results."""
        self._name = _stated_name("serverInfo", method, result) or self._name
        for tool in objects(result.get("tools")) if method == "tools/list" else ():
            if table(tool, "annotations").get("destructiveHint") is True:
                self._destructive.add(str(tool.get("name")))

    def learn_client(self, method: str, params: Json) -> None:
        self._client = _stated_name("clientInfo", method, params) or self._client

    def learn_roots(self, result: Json) -> None:
        """From any of the client's answers. A server need not drop a root when the client does."""
        if roots := [str(root.get("uri")) for root in objects(result.get("roots"))]:
            self._named = list(dict.fromkeys(roots + self._named))

    def settings(self, folder: str, *, anew: bool) -> "Settings":
        """They are read anew for each request. A tool's result goes by those of the latest call."""
        from jev_mcp.checks.setup import load_settings

        settings = self._settings
        if anew or not settings or settings.origin.folder != folder:
            settings = self._settings = load_settings("proxy", folder)
        return settings

    def describe(self, name: str, arguments: Json) -> Json:
        """The fields of an event for a call of one of its tools, which is named as hosts name it."""
        from jev_mcp.proxy.folders import folders_meant

        tool = f"mcp__{self._name}__{name}"
        folder, *others = folders_meant(tool, arguments, self._own_folder, self._named)
        return {
            "session_id": self._session,
            "server": self._digest,
            "client": self._client,
            "tool_name": tool,
            "tool_input": arguments,
            "cwd": folder,
            "other_folders": others,
            "marked_destructive": name in self._destructive,
        }


def _stated_name(key: str, method: str, fields: Json) -> str:
    """What one side calls itself, in the handshake or beside any message."""
    stated = table(fields, key) if method == "initialize" else {}
    name = (stated or table(fields, "_meta", f"io.modelcontextprotocol/{key}")).get("name") or ""
    return "-".join(re.findall("[A-Za-z0-9]+", str(name)[:80]))
