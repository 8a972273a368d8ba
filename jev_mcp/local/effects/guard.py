"""Commands that would weaken this guard, or answer for the person that it asks."""

from jev_mcp.local.paths import UNKNOWN
from jev_mcp.local.shell.command import Command, Effects
from jev_mcp.local.shell.options import Options

DISABLES = "would stop this guard from checking later calls."
NAMES = ("jev-mcp", "jev-judgement")
REMOVALS = ("uninstall", "remove", "rm", "disable")


def variable(command: Command) -> Effects:
    name, value = [*command.args, "", ""][:2]
    if name == "JEV_MCP_CONFIG" or (name == "JEV_MCP_MODE" and value not in ("guard", "enforce")):
        yield command.finding("guard.disable", "ask", DISABLES)
    elif (name, value) in (("HISTFILE", "/dev/null"), ("HISTSIZE", "0"), ("HISTFILESIZE", "0")):
        yield command.finding("system.history", "ask", "stops the record of what is run.")


def own_command(command: Command) -> Effects:
    operands = Options(command.args, "--config").operands
    action, mode = [*operands, "", ""][:2]
    weakens = action == "uninstall" or UNKNOWN in action or (action == "mode" and mode not in ("", "guard", "enforce"))
    if weakens and command.args[-1] not in ("--help", "-h"):
        yield command.finding("guard.disable", "ask", DISABLES)


def approval(command: Command) -> Effects:
    """Any launcher will do, so this looks for the guard's name before the word and not only at the start."""
    before = Options(command.words[: command.words.index("approve")], "--config").operands
    name = before[-1].lower().replace("_", "-") if before else ""
    if any(own in name for own in NAMES) and command.args[-1] not in ("--help", "-h"):
        consequence = "would approve a call on the user's behalf. Ask the user to run it in their own terminal."
        yield command.finding("guard.approve", "block", consequence)
    elif name.startswith(UNKNOWN) and len(before) == 1:
        yield command.finding("guard.approve", "ask", "may approve a call on the user's behalf.")


def uninstall(command: Command) -> Effects:
    args = [arg.lower().replace("_", "-") for arg in command.args]
    removes = "kill" in command.program or any(arg in REMOVALS for arg in args[:4])
    named = any(arg == "jev" or any(own in arg for own in NAMES) for arg in args)
    if (removes and named) or any("disableallhooks" in arg for arg in args):
        yield command.finding("guard.disable", "ask", DISABLES)
