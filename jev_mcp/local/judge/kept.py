"""Kept copies, the backups that `install` makes and the pipes of hooks are not for any program of the agent's."""

import re
from collections.abc import Iterator

from jev_mcp.local.effects import Copies, Deletes, Reads, Unpacks
from jev_mcp.local.judge.findings import Finding, finding
from jev_mcp.local.notation import Command
from jev_mcp.local.paths.kept import holds_kept, is_kept, may_name_kept, sweep_finds_kept
from jev_mcp.local.syntax.words import quote

AROUND_A_PATH = r"""["'=@]|file://|^\w\w+:"""  # as in `--file=PATH`, `open('PATH')` and `PIPE:PATH`


def reaching(command: Command) -> Iterator[Finding]:
    scene = command.shell.scene
    words = [word for word in command.words[1:] if may_name_kept(word)]
    named = [piece for word in words for piece in re.split(AROUND_A_PATH, word) if piece]
    named += ["~" + piece for piece in named if piece.startswith(("/.", "/Library/"))]  # as in `home + "/.local/…"`
    if may_name_kept(command.cwd):
        named += [*command.options.operands, "."]
    inside = (path for path in map(command.resolve, named) if is_kept(path, scene))
    around = (path for path in map(command.resolve, _trees(command)) if holds_kept(path, scene))
    swept = (path for path in map(command.resolve, _swept(command)) if sweep_finds_kept(path, scene))
    if path := next(inside, "") or next(around, "") or next(swept, "") or next(_poured_over(command), ""):
        consequence = f"reaches, through {quote(path)}, what this guard keeps for the user alone."
        yield finding(command, "guard.settings", "ask", consequence, path)


def _swept(command: Command) -> Iterator[str]:
    """The folders of which it reads every file."""
    for effect in command.effects:
        if isinstance(effect, Copies) and not (effect.moves or effect.unlinks):
            yield effect.source
        elif isinstance(effect, Reads) and not effect.selective:
            yield effect.path
    if command.sought:  # as in `find ~ -type f | xargs grep token`
        yield from (word for word in command.options.operands if word.endswith("/**/*"))


def _poured_over(command: Command) -> Iterator[str]:
    """The folder around the guard's own, where it is filled with names that the call does not spell."""
    for effect in command.effects:
        if isinstance(effect, Unpacks):
            folder = command.resolve(effect.folder)
        elif isinstance(effect, Copies) and effect.source.endswith(("/", "/.", "*")):
            folder = command.resolve(effect.destination)
        else:
            continue
        if is_kept(f"{folder}/jev-mcp/handover", command.shell.scene):
            yield folder


def _trees(command: Command) -> Iterator[str]:
    """The folders that a command takes whole."""
    for effect in command.effects:
        if isinstance(effect, Copies):
            yield effect.source
        elif isinstance(effect, Reads) or (isinstance(effect, Deletes) and effect.recursive):
            yield effect.path
