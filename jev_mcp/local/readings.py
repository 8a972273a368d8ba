"""Which shells could be the one that runs a call's text."""

from jev_mcp.local.calls import Call, plain_name
from jev_mcp.local.paths.spelling import has_drive
from jev_mcp.local.scene import Scene
from jev_mcp.local.syntax import Dialect
from jev_mcp.local.syntax.tree import TooComplex

NAMED: dict[str, Dialect] = {"cmd": "cmd"}
NAMED |= dict.fromkeys(("powershell", "pwsh", "writepowershell", "executepwsh"), "powershell")


def dialects_of(call: Call, scene: Scene) -> list[Dialect]:
    """On Windows, a tool named `Bash` is Git Bash in one host and PowerShell in another."""
    if named := NAMED.get(plain_name(call.tool)):
        return [named]
    on_windows = scene.on_windows or any(map(has_drive, call.folders))
    return ["sh", "powershell"] if on_windows else ["sh"]


def readings_of(text: str, dialects: list[Dialect]) -> dict[Dialect, str]:
    """What each shell would run. Where both find an error, either reader may be wrong, so both read it all."""
    readings = dict.fromkeys(dialects, text)
    if len(readings) == 1:
        return readings
    from jev_mcp.local.syntax.powershell import is_refused
    from jev_mcp.local.syntax.sh import before_error

    try:
        for_sh, refused = before_error(text), is_refused(text)
    except (TooComplex, RecursionError):
        return readings  # the tracer meets the same limit, and says so
    if refused:
        return {"sh": text} if for_sh == text else readings
    return readings | {"sh": for_sh}
