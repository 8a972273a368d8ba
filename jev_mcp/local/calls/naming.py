"""The words of a name, however a host joins and capitalises them."""

import re
from typing import NamedTuple

from jev_mcp.local.syntax.words import names, words_in

# `mcp__SERVER__TOOL`, `mcp_SERVER_TOOL`, `MCP:TOOL` and `SERVER/TOOL`. A plain `_` or `-` does not set a server apart.
SERVER_AND_TOOL = r"(?is)mcp_([^_]+)_(?!_)(.+)|(?:mcp(?:__|:))?(?:(.*?)(?:__|[/:]))?(.*)"


class Name(NamedTuple):
    server: tuple[str, ...]
    own: tuple[str, ...]

    def says(self, words: str) -> bool:
        """Whether the tool's own name has one of these words."""
        return not names(words).isdisjoint(self.own)

    def mentions(self, words: str) -> bool:
        """Whether its own name or its server's has one."""
        return Name((), self.server + self.own).says(words)


def plain_name(name: str) -> str:
    return name.lower().replace("_", "").replace("-", "")


def name_of(tool: str) -> Name:
    server, own, other_server, other_own = re.findall(SERVER_AND_TOOL, tool)[0]
    return Name(tuple(words_in(server or other_server)), tuple(words_in(own or other_own)))
