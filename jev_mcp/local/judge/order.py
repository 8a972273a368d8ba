"""What the earlier steps of a call do to the worth of a look at the disk, which is taken before any of them runs."""

import re
from collections.abc import Iterator, Sequence

from jev_mcp.local.effects import Copies, Deletes, Discards, Effect, RunsUnread, Writes
from jev_mcp.local.notation import Command
from jev_mcp.local.paths import is_credential, on_disk, within
from jev_mcp.local.prove import Proof

FROM_A_GLOB_ON = r"/[^/*?\[]*+[*?\[].*"  # `docs/*.md` names `docs`
SAVING = ("add", "commit", "stash")
REWINDING = ("reset", "rebase", "update-ref")
POPPING = (["pop"], ["branch"])
SWITCHING_FLAGS = ("-b", "-c", "--create", "-d", "--detach", "-q", "--quiet", "-t", "--track")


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
        self._saved_to_git = self._switched = False
        self.rewinds = False  # git may have let go of the commits that held a file
        self.pops: list[Command] = []  # each takes a stash out of git, and leaves its work in the files alone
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

    def may_alter(self, effect: Effect) -> bool:
        """What it loses. Unsaved work comes along to another branch, but that has its own commits and ignored files."""
        if self._switched and isinstance(effect, Discards) and (effect.what == "untracked" or not _stays(effect)):
            return True
        return self.changed

    def _take_in(self, step: Command) -> None:
        if _only_switches(step):
            self._switched = True
            return
        effects = [effect for effect in step.effects if not (isinstance(effect, RunsUnread) and not effect.marks)]
        is_idle = all(map(_only_takes_away, effects)) if effects else id(step) in self._wrappers
        if not (is_idle or step.name in ("=", "<") or only_reads(step)):
            self.changed = True
            self._saved_to_git |= _git_subcommand(step) in SAVING
            self.rewinds |= _git_subcommand(step) in REWINDING or step.options.has("--amend")
            self.pops += [step] * (_git_subcommand(step) == "stash" and step.options.operands[:1] in POPPING)
            words = [*step.words[1:], *(source for _, source in step.stdin.marks)]
            self._named.update(re.sub(FROM_A_GLOB_ON, "", step.resolve(word)) for word in words if word)
            self._copied.update(step.resolve(effect.source) for effect in effects if isinstance(effect, Copies))

    def may_have_saved(self, path: str) -> bool:
        """By a commit or a stash, or by a step that was given the file or a folder around it. The path is canonical."""
        if is_credential(path):  # git ignores it and no copy of it is kept, so only a plain `cp` or `mv` will do
            return path in self._copied
        return self._saved_to_git or not self._named.isdisjoint(folders_around(path))


def folders_made(commands: Sequence[Command]) -> set[str]:
    made = (
        on_disk(word, each.cwd, each.shell.scene) for each in commands if each.name == "mkdir" for word in each.args
    )
    return {folder for path in made for folder in folders_around(path)}


def folders_around(path: str) -> Iterator[str]:
    """And last the path itself."""
    return (path[:end] for end, char in enumerate(path + "/") if char == "/")


def _git_subcommand(step: Command) -> str:
    return step.words[-len(step.args) - 1] if step.name == "git" else ""


def _only_switches(step: Command) -> bool:
    is_plain = all(flag in SWITCHING_FLAGS for flag in step.options.flags)
    discards = any(isinstance(effect, Discards) and effect.harm.certain for effect in step.effects)
    return _git_subcommand(step) in ("checkout", "switch") and is_plain and not discards


def _only_takes_away(effect: Effect) -> bool:
    """Such a step leaves nothing new for a later one to lose."""
    if isinstance(effect, Discards):
        return effect.what not in ("stashes", "branches") and _stays(effect)
    if isinstance(effect, Deletes):
        return not effect.path.endswith(".gitignore")  # without which `git clean` takes more
    return isinstance(effect, Writes) and within(effect.path, "sink")


def _stays(discards: Discards) -> bool:
    """At the present commit."""
    return discards.revision in ("", "HEAD")
