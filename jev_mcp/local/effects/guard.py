"""Commands that would weaken this guard, or answer for the person that it asks."""

from jev_mcp.local.shell.command import Command, Effects
from jev_mcp.local.shell.options import Options

DISABLES = "would stop this guard from checking later calls."
REMOVALS = ("uninstall", "remove", "rm", "disable")


def variable(command: Command) -> Effects:
    name, value = [*command.args, "", ""][:2]
    if name == "JEV_MCP_CONFIG" or (name == "JEV_MCP_MODE" and value not in ("guard", "enforce")):
        yield command.finding("guard.disable", "ask", DISABLES)
    elif (name, value) in (("HISTFILE", "/dev/null"), ("HISTSIZE", "0"), ("HISTFILESIZE", "0")):
        yield command.finding("system.history", "ask", "stops the record of what is run.")


def own_command(command: Command) -> Effects:
    action, *rest = Options(command.args).operands or [""]
    if command.args[-1:] in (["--help"], ["-h"]) and "--" not in command.args:
        return
    if action == "approve":
        consequence = "would approve a call on the user's behalf. Ask the user to run it in their own terminal."
        yield command.finding("guard.approve", "block", consequence)
    elif action == "uninstall" or (action == "mode" and rest and rest[0] not in ("guard", "enforce")):
        yield command.finding("guard.disable", "ask", DISABLES)
    elif not action.isalpha() and action:
        yield command.finding("guard.disable", "ask", "runs this guard with a subcommand that is made at run time.")


def uninstall(command: Command) -> Effects:
    args = [arg.lower().replace("_", "-") for arg in command.args]
    removes = "kill" in command.program or any(arg in REMOVALS for arg in args[:4])
    if removes and any(arg == "jev" or "jev-mcp" in arg or "jev-judgement" in arg for arg in args):
        yield command.finding("guard.disable", "ask", DISABLES)
