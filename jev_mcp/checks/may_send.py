"""Which calls may go to Jev."""

from jev_mcp.config.settings import GateSettings, OutputSettings, Settings
from jev_mcp.local.calls import tool_kind
from jev_mcp.local.calls.host_tools import names_tool


def may_send(tool: str, section: GateSettings | OutputSettings, settings: Settings) -> bool:
    """A hook sends only the tools that are listed. A direct call sends any but those taken off the default list."""
    kind = tool_kind(tool)
    if kind in section.tools or any(names_tool(entry, tool) for entry in section.tools):
        return True
    return not settings.origin.intercepts and kind not in type(section)().tools
