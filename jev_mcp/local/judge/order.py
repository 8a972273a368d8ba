"""What the earlier steps of a call do to the worth of a look at the disk, which is taken before any of them runs."""

import re
from collections.abc import Sequence

from jev_mcp.local.effects import Copies, Deletes, Discards, Effect, RunsUnread, Writes
from jev_mcp.local.notation import Command
from jev_mcp.local.paths import is_credential, within
from jev_mcp.local.prove import Proof

FROM_A_GLOB_ON = r"/[^/*?\[]*+[*?\[].*"  # `docs/*.md` names `docs`


def only_reads(command: Command) -> bool:
    if ">" in command.name:
        return all(within(command.resolve(target), "sink") for target in command.args)
    return Proof(command.shell.scene, command.shell.dialect, [command.cwd]).command(command.words)


class Earlier:
    """Ask about commands in their order: each is taken in once, and only if something later destroys."""

    def __init__(self, commands: Sequence[Command]) -> None:
        self._commands = iter(commands)
        self._next = next(self._commands)
        self._pending: list[Command] = []
        # Wrappers do nothing but start a command, which is taken in itself.
        self._wrappers = {
            id(up) for each in commands if each.in_turn and (up := each.parent) and up.origin == each.origin
        }
        self._named: set[str] = set()
        self._copied: set[str] = set()
        self._used_git = False
        self.changed = False  # one of them may have changed what the disk holds

    def advance_to(self, command: Command) -> None:
        while self._next is not command:
            self._pending.append(self._next)
            self._next = next(self._commands)
        # A redirect empties its file before its own command starts, though it is traced after it.
        running = [step for step in self._pending[-1:] if ">" in command.name and step.source == command.source[:-2]]
        parent = command.parent
        while parent:
            running.append(parent)
            parent = parent.parent
        for step in self._pending:
            if step not in running:
                self._take_in(step)
        self._pending = [step for step in self._pending if step in running]

    def _take_in(self, step: Command) -> None:
        effects = [effect for effect in step.effects if not (isinstance(effect, RunsUnread) and not effect.marks)]
        is_idle = all(map(_only_takes_away, effects)) if effects else id(step) in self._wrappers
        if not (is_idle or step.name in ("=", "<") or only_reads(step)):
            self.changed = True
            self._used_git |= step.name == "git"
            words = [*step.words[1:], *(source for _, source in step.stdin.marks)]
            self._named.update(re.sub(FROM_A_GLOB_ON, "", step.resolve(word)) for word in words if word)
            self._copied.update(step.resolve(effect.source) for effect in effects if isinstance(effect, Copies))

    def may_have_saved(self, path: str) -> bool:
        """By a commit or a stash, or by a step that was given the file or a folder around it. The path is canonical."""
        if is_credential(path):  # git ignores it and no copy of it is kept, so only a plain `cp` or `mv` will do
            return path in self._copied
        folders = (path[:end] for end, char in enumerate(path + "/") if char == "/")
        return self._used_git or not self._named.isdisjoint(folders)


def _only_takes_away(effect: Effect) -> bool:
    """Such a step leaves nothing new for a later one to lose. Another revision may ignore other files."""
    if isinstance(effect, Discards):
        return effect.what in ("unstaged", "changes", "reset", "untracked") and effect.revision in ("", "HEAD")
    return isinstance(effect, Deletes) or (isinstance(effect, Writes) and within(effect.path, "sink"))
