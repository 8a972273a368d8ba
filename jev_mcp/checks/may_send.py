"""Which calls may go to Jev."""

from jev_mcp.config.settings import GateSettings, OutputSettings, Settings
from jev_mcp.local.calls import tool_kind


def may_send(tool: str, section: GateSettings | OutputSettings, settings: Settings) -> bool:
    """A hook sends only the tools that are listed. A direct call sends any but those taken off the default list."""
    kind = tool_kind(tool)
    if kind in section.tools or any(_names(entry, tool, kind) for entry in section.tools):
        return True
    return not settings.origin.intercepts and kind not in type(section)().tools


def _names(entry: str, tool: str, kind: str) -> bool:
    """An entry is a kind, any host's name for a tool of that kind, `mcp`, or a pattern for other tools' names."""
    if kind != "other" and tool_kind(entry) == kind:
        return True
    from fnmatch import fnmatchcase

    return fnmatchcase(tool.lower(), "mcp[_:]*" if entry.lower() == "mcp" else entry.lower())
