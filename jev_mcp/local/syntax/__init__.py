"""Text to words and structure. Nothing here knows a program."""

from typing import Literal

from jev_mcp.local.syntax.tree import Script

Dialect = Literal["sh", "powershell", "cmd"]


def parse(text: str, dialect: Dialect, depth: int = 0) -> tuple[Script, bool]:
    """The commands in a text, and whether some of it is malformed or beyond what is modelled."""
    if dialect == "sh":
        from jev_mcp.local.syntax.sh import parse_sh

        return parse_sh(text, depth)
    if dialect == "cmd":
        from jev_mcp.local.syntax.cmd import parse_cmd

        return parse_cmd(text, depth)
    from jev_mcp.local.syntax.powershell import parse_powershell

    return parse_powershell(text, depth)
