"""Follows a call as it would run, and gives each command in it with its effects. Nothing here proves anything."""

from jev_mcp.local.calls import Call
from jev_mcp.local.notation import Command
from jev_mcp.local.readings import dialects_of
from jev_mcp.local.scene import Scene
from jev_mcp.local.shell import Budget, Shell
from jev_mcp.local.trace.tools import tool_command

CHARS_PER_INPUT_CHAR = 64
SPARE_CHARS = 4_000_000


def trace_call(call: Call, scene: Scene, deadline: float) -> list[Command]:
    """The deadline is on the monotonic clock. A call that cannot be read by then ends with an effect that says so."""
    commands: list[Command] = []
    text = call.shell_text
    budget = Budget(SPARE_CHARS + (len(text) + sum(map(len, call.paths))) * CHARS_PER_INPUT_CHAR, deadline)
    for dialect in dialects_of(call, scene) if text.strip() else ():
        from jev_mcp.local.trace.walker import Walker

        shell = Shell(scene, budget, dialect)
        for folder in call.folders:
            shell.cwd = shell.absolute(folder)
        commands += Walker(shell).walk(text)
    if call.kind != "bash" or not commands:
        commands.append(tool_command(call, Shell(scene, budget)))
    return commands
