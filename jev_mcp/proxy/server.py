"""What is known of the server behind the proxy: its name, its tools' annotations and the folders that it works in."""

import os
import re
from collections.abc import Sequence

from jev_mcp.config import places
from jev_mcp.hosts.hooks import store
from jev_mcp.hosts.hooks.dialects import Json
from jev_mcp.local.calls import PATHS, parse_call
from jev_mcp.local.paths.spelling import absolute, is_absolute, is_under
from jev_mcp.local.scene import Scene
from jev_mcp.local.trace.tools.files import DESTINATIONS, OUTPUTS, SOURCES
from jev_mcp.local.trace.tools.places import local_path
from jev_mcp.proxy.messages import objects, table


class Server:
    def __init__(self, command: Sequence[str]) -> None:
        self._name = "server"
        self._session, self._digest = store.unique_name(), store.digest(command)
        self._destructive: set[str] = set()
        self._own_folder = os.getcwd()
        self._given = _folders([word.rpartition("=")[2] if word[:1] == "-" else word for word in command[1:]])
        self._roots: list[str] = []

    def learn(self, method: str, result: Json) -> None:
        """From one of its results."""
        stated = table(result, "serverInfo") if method == "initialize" else {}
        if name := (stated or table(result, "_meta", "io.modelcontextprotocol/serverInfo")).get("name"):
            self._name = "-".join(re.findall("[A-Za-z0-9]+", str(name)[:80])) or self._name
        for tool in objects(result.get("tools")) if method == "tools/list" else ():
            if table(tool, "annotations").get("destructiveHint") is True:
                self._destructive.add(str(tool.get("name")))

    def learn_roots(self, result: Json) -> None:
        """From any of the client's answers. A server need not drop a root when the client does."""
        uris = (str(root.get("uri")) for root in objects(result.get("roots")))
        if roots := _folders([local_path(uri, "here", Scene()) for uri in uris]):
            self._roots = list(dict.fromkeys(roots + self._roots))

    def describe(self, name: str, arguments: Json) -> Json:
        """The fields of an event for a call of one of its tools, which is named as hosts name it."""
        tool = f"mcp__{self._name}__{name}"
        folder, *others = self._folders_meant(tool, arguments)
        return {
            "session_id": self._session,
            "server": self._digest,
            "tool_name": tool,
            "tool_input": arguments,
            "cwd": folder,
            "other_folders": others,
            "marked_destructive": name in self._destructive,
        }

    def _folders_meant(self, tool: str, arguments: Json) -> list[str]:
        """All those that hold one of the call's relative paths; or else the one to take for its project."""
        own, offered = self._own_folder, [*self._roots, *self._given]
        # A desktop host starts its servers in home or the root, which says nothing of where they work.
        usual = next(iter(offered), "") if own in places.too_wide() else own
        words = parse_call(tool, arguments).strings(f"{PATHS} {SOURCES} {DESTINATIONS} {OUTPUTS}")
        relative = [word for word in words if not is_absolute(word.replace("\\", "/"))]
        holding = [each for each in (*offered, own) if any(os.path.lexists(os.path.join(each, w)) for w in relative)]
        paths = [absolute(word, "", places.home()) for word in words]
        around = (each for each in offered if any(is_under(path, absolute(each, "", "")) for path in paths))
        return list(dict.fromkeys(holding)) or [next(around, offered[0] if relative and offered else usual)]


def _folders(words: list[str]) -> list[str]:
    return [os.path.abspath(path) for path in map(os.path.expanduser, words) if os.path.isdir(path)]
