"""Where in a call the walk is, and what that says about the commands there."""

from typing import NamedTuple

from jev_mcp.local.effects import Runs
from jev_mcp.local.notation import Command
from jev_mcp.local.scene import Scene
from jev_mcp.local.shell import Shell
from jev_mcp.local.streams import Stream
from jev_mcp.local.syntax.tree import MAX_DEPTH, TooComplex


class Frame(NamedTuple):
    shell: Shell
    parent: Command | None = None  # the command that started these
    in_turn: bool = True  # see `Command.in_turn`
    origin: str = ""  # the file that is being read
    conditional: bool = False  # what runs here might be skipped while later commands still run
    missing: str = ""  # see `Command.missing`
    depth: int = 0
    rounds: int = 1  # how often the loops around it are walked
    following: tuple[object, ...] = ()  # the functions and files that are running

    def deeper(self) -> "Frame":
        if self.depth >= MAX_DEPTH:
            raise TooComplex
        return self._replace(depth=self.depth + 1)

    def subshell(self) -> "Frame":
        return self._replace(shell=self.shell.copy(), conditional=False)

    def started_by(self, command: Command, runs: Runs) -> "Frame":
        return self.deeper()._replace(
            shell=_shell_for(runs, self.shell),
            parent=command,
            in_turn=self.in_turn and runs.in_turn,
            origin=runs.origin or self.origin,
            conditional=self.conditional and runs.where == "same",
        )


def _shell_for(runs: Runs, outer: Shell) -> Shell:
    if runs.where == "remote":
        return Shell(Scene(wrappers=outer.scene.wrappers, rules=outer.scene.rules), outer.budget)
    if runs.where == "same":
        return outer
    shell = outer.copy()
    shell.dialect = runs.dialect or shell.dialect
    shell.cwd = shell.absolute(runs.cwd) if runs.cwd else shell.cwd
    if shell.dialect == "powershell":
        shell.variables["args"] = [Stream(value) for value in runs.parameters]
    elif runs.parameters:
        shell.variables |= {str(index): [Stream(value)] for index, value in enumerate(runs.parameters, 1)}
        shell.variables["@"] = shell.variables["*"] = [Stream(" ".join(runs.parameters))]
    return shell
