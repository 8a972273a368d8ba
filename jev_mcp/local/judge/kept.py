"""The user's kept copies, and the backups that `install` makes, are not for the agent, whichever program it uses."""

import re
from collections.abc import Iterator

from jev_mcp.local.effects import Copies, Deletes, Reads
from jev_mcp.local.judge.findings import Finding, finding
from jev_mcp.local.notation import Command
from jev_mcp.local.paths.kept import holds_kept, is_kept, may_name_kept
from jev_mcp.local.syntax.words import quote

AROUND_A_PATH = r"""["'=@]|file://"""  # as in `--file=PATH` and `open('PATH')`


def reaching(command: Command) -> Iterator[Finding]:
    scene = command.shell.scene
    words = [word for word in command.words[1:] if may_name_kept(word)]
    named = [piece for word in words for piece in re.split(AROUND_A_PATH, word) if piece]
    if may_name_kept(command.cwd):
        named += [*command.options.operands, "."]
    inside = (path for path in map(command.resolve, named) if is_kept(path, scene))
    around = (path for path in map(command.resolve, _trees(command)) if holds_kept(path, scene))
    if path := next(inside, "") or next(around, ""):
        consequence = f"reaches, through {quote(path)}, the copies that this guard keeps for the user alone."
        yield finding(command, "guard.settings", "ask", consequence, path)


def _trees(command: Command) -> Iterator[str]:
    """The folders that a command takes whole."""
    for effect in command.effects:
        if isinstance(effect, Copies):
            yield effect.source
        elif isinstance(effect, Reads) or (isinstance(effect, Deletes) and effect.recursive):
            yield effect.path
