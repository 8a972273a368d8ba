"""Follows a call as it would run, and gives each command in it with its effects. Nothing here proves anything."""

import time
from typing import TYPE_CHECKING

from jev_mcp.local.calls import Call
from jev_mcp.local.calls.commands import line_of
from jev_mcp.local.effects import Runs
from jev_mcp.local.notation import Command, harm
from jev_mcp.local.readings import dialects_of, readings_of
from jev_mcp.local.scene import Scene
from jev_mcp.local.shell import Budget, Shell
from jev_mcp.local.syntax import Dialect
from jev_mcp.local.trace.frame import Frame
from jev_mcp.local.trace.tools import aim, gateway, tool_command
from jev_mcp.local.trace.tools.locality import place_of

if TYPE_CHECKING:
    from jev_mcp.local.trace.walker import Walker

LONGEST_PAST_COMMAND = 8000
CHARS_PER_INPUT_CHAR = 64
SPARE_CHARS = 4_000_000


def trace_call(call: Call, scene: Scene, deadline: float) -> list[Command]:
    """The deadline is on the monotonic clock. A call that cannot be read by then ends with an effect that says so."""
    budget = Budget(SPARE_CHARS + call.size * CHARS_PER_INPUT_CHAR, deadline)
    place = place_of(call)
    # Nothing on this machine's disk says what a command would lose on another.
    known = Scene(wrappers=scene.wrappers) if place == "machine" else scene
    runs = [Runs(text, cwd=folder) for text, folder in dict.fromkeys(call.commands)]
    commands: list[Command] = []
    if not call.command:
        folder = next(iter(call.folders), "")
        commands.append(tool := tool_command(call, _shell_in(folder, known, budget), place))
        runs += (effect._replace(cwd=folder) for effect in tool.effects if isinstance(effect, Runs))
        tool.effects = [effect for effect in tool.effects if not isinstance(effect, Runs)]
    parent = gateway(call, Shell(scene, budget)) if runs and place == "machine" else None
    for each in runs:
        from jev_mcp.local.trace.walker import Walker

        dialects = [each.dialect] if each.dialect else dialects_of(call, scene)
        for dialect, text in readings_of(line_of(each.code), dialects).items():
            # A server, or a shell that is running already, may be in any folder.
            top = Frame(_shell_in(each.cwd, known, budget, dialect), parent, in_turn=bool(call.command))
            commands += Walker(top, text, dialects).commands
        if commands and harm.TOO_DEEP in commands[-1].effects:
            break
    if runs and call.kind == "other":
        aim(call, commands[1:])
    commands = commands or [Command([call.tool], [call.tool], Shell(scene, budget))]
    for command in commands:
        command.tool = call.tool
        if command.parent and command.parent.words[-1] == command.words[-1]:
            command.parent.is_a_wrapper = True
    return commands


def _shell_in(folder: str, scene: Scene, budget: Budget, dialect: Dialect = "sh") -> Shell:
    shell = Shell(scene, budget, dialect)
    shell.cwd = shell.absolute(folder) if folder else shell.cwd
    return shell


def trace_text(text: str) -> "Walker":
    """A command that has already run, followed as far as is quick, to learn what its output is."""
    from jev_mcp.local.trace.walker import Walker

    return Walker(Frame(Shell(Scene(), Budget(SPARE_CHARS // 10, time.monotonic() + 1))), text[:LONGEST_PAST_COMMAND])
