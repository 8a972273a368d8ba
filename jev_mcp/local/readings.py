"""Which shells could be the one that runs a call's text."""

from jev_mcp.local.calls import Call, plain_name
from jev_mcp.local.scene import Scene
from jev_mcp.local.syntax import Dialect

NAMED: dict[str, Dialect] = {"powershell": "powershell", "pwsh": "powershell", "cmd": "cmd"}


def dialects_of(call: Call, scene: Scene) -> list[Dialect]:
    return [NAMED.get(plain_name(call.tool), "sh")]
