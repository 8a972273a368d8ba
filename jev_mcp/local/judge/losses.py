"""What would be lost, and is there another copy? The disk clears, sharpens or adds to what the text alone says."""

from collections.abc import Iterator, Sequence

from jev_mcp.local.effects import Copies, Deletes, Discards, Effect, Renames, Risks, Writes
from jev_mcp.local.judge import files
from jev_mcp.local.judge.findings import Finding, finding
from jev_mcp.local.judge.guesses import Guesses
from jev_mcp.local.judge.moves import Moves
from jev_mcp.local.judge.order import Earlier, folders_made
from jev_mcp.local.judge.stakes import Look, covers, together
from jev_mcp.local.notation import Command
from jev_mcp.local.paths import in_project, on_disk
from jev_mcp.local.scene import Scene
from jev_mcp.local.syntax.words import UNKNOWN, counted, is_glob, quote, some_of
from jev_mcp.local.workspace import OnlyCopy, Stake, Workspace

ONLY_COPY = "files.only-copy"
# The findings that are about lost content and nothing else, besides git's.
ABOUT_CONTENT = ("files.delete-tree", "files.delete-many", "files.truncate", "files.irreplaceable", "files.shred")
MOST_NAMED = 5
MOST_POPS = 3


class Losses:
    def __init__(self, workspace: Workspace, commands: Sequence[Command], scene: Scene) -> None:
        self._workspace = workspace
        # Only one shell really runs the call, so the steps of one reading do not come before those of another.
        self._readings = {
            reading: (Earlier([each for each in commands if _reading_of(each) == reading]), Moves())
            for reading in set(map(_reading_of, commands))
        }
        self._made = folders_made(commands)
        self.at_stake: dict[str, None] = {}
        self.guesses = Guesses(workspace, scene)

    def _look(self, command: Command, folder: str) -> Look:
        return Look(self._workspace, folder, command.shell.scene, self._made)

    def _cd_fails(self, command: Command, earlier: Earlier) -> bool:
        """After `cd missing; rm notes.md`, the shell is still where it was."""
        folder = command.cwd
        if folder not in command.shell.unguarded_cds or UNKNOWN in folder or is_glob(folder):
            return False
        return not earlier.changed and self._workspace.kind_of(on_disk(folder, "", command.shell.scene)) != "folder"

    def follow(self, command: Command, effect: Copies | Renames) -> None:
        """It may put a file where a later step destroys it. Call this after `weigh`."""
        _, moves = self._readings[_reading_of(command)]
        moves.follow(effect, self._look(command, command.cwd))

    def weigh(self, command: Command, effect: Effect, by_text: list[Finding]) -> list[Finding]:
        """The findings for one effect. Call it in the order of the commands."""
        earlier, moves = self._readings[_reading_of(command)]
        earlier.advance_to(command)
        look, *others = (self._look(command, folder) for folder in (command.cwd, *command.other_cwds))
        if cd_fails := self._cd_fails(command, earlier):
            look = self._look(command, command.shell.unguarded_cds[command.cwd])
        origins = list(moves.origins(effect, look))
        stake, moved = _with_credentials(_stake_of(command, effect, look), look), _moved(effect, origins, look)
        if command.missing:
            stake = stake._replace(files=tuple(f for f in stake.files if command.resolve(f.path) != command.missing))
        settled = command.in_turn and not (others or cd_fails or earlier.may_alter(effect))
        if settled and isinstance(effect, Copies) and (piled_up := look.piling_up(effect)).files:
            stake = stake._replace(files=stake.files + piled_up.files)
        for each in (stake, moved, *(other.stake_of(effect) for other in others)):
            self.at_stake |= dict.fromkeys(file.path for file in each.files + each.lesser)
        targets = [] if settled and stake.certain else [path for at in (look, *others) for path in at.targets(effect)]
        self._keep_too(targets, look, earlier.rewinds)
        if not settled:
            unsaved = tuple(file for file in stake.files if not earlier.may_have_saved(command.resolve(file.path)))
            stake = Stake((() if others else unsaved) + _with_credentials(moved, look).files, certain=False)
        elif isinstance(effect, Deletes) and effect.recursive and stake.files and look.is_one_file(effect.path):
            by_text = list(files.deleting(command, effect._replace(recursive=False)))
        found = _findings(command, effect, stake, by_text)
        if all(each.files for each in found):  # a copy would clear them all
            found += self._out_of_a_stash(command, earlier, targets + origins)
        return found

    def _keep_too(self, targets: list[str], look: Look, saved_ones: bool) -> None:
        for target in targets:
            self.guesses.add(target, look.folder)
            if saved_ones:
                self.at_stake |= dict.fromkeys(path for path in look.found(target) if look.kind_of(path) == "file")

    def _out_of_a_stash(self, command: Command, earlier: Earlier, targets: list[str]) -> Iterator[Finding]:
        """No copy can be made of that, since it is not on the disk yet."""
        for pop in earlier.pops[:MOST_POPS]:
            action, *names = pop.options.operands
            stash = "".join(names[action == "branch" :][:1]) if len(earlier.pops) == 1 else UNKNOWN
            stashed = self._workspace.stashed(self._look(pop, pop.cwd).absolute("."), stash or "0")
            if lost := [path for path in stashed if any(covers(target, path) for target in targets)]:
                named = _named(command, [OnlyCopy(path, 0) for path in lost])
                consequence = f"may destroy the work that {quote(*pop.source)} takes out of git: {named}."
                yield finding(command, ONLY_COPY, "ask", consequence, command.resolve(lost[0]))
                return


def _stake_of(command: Command, effect: Effect, look: Look) -> Stake:
    """In `rm $(ls -a)`, the unknown word stands for what was listed."""
    if isinstance(effect, Deletes) and UNKNOWN in effect.path:
        listed = [path for kind, glob in command.marks if kind == "listed" for path in look.found(glob)]
        return look.risking([path for path in listed if look.is_credential(path)], drops=True)
    return look.stake_of(effect)


def _moved(effect: Effect, origins: list[str], look: Look) -> Stake:
    if not origins:
        return Stake()
    if isinstance(effect, Writes):  # through a link, if that is what was moved
        return together(look.overwriting(path, effect.content) for path in origins)
    if isinstance(effect, Deletes):
        return look.workspace.deleting(origins, recursive=True)
    return look.risking(origins, drops=not isinstance(effect, Risks) or effect.drops)


def _with_credentials(stake: Stake, look: Look) -> Stake:
    """No copy of a credential file is kept, and the one line that differs from its template may be the key."""
    precious = tuple(file for file in stake.lesser if file.lines and look.is_credential(file.path))
    return stake._replace(files=stake.files + precious)


def _findings(command: Command, effect: Effect, stake: Stake, by_text: list[Finding]) -> list[Finding]:
    about_content = [each for each in by_text if each.rule in ABOUT_CONTENT or isinstance(effect, Discards)]
    rest = [each for each in by_text if each not in about_content]
    if not (stake.files or stake.commits):
        return rest if stake.certain else by_text
    if rest and not about_content:
        return by_text
    consequence = _in_figures(command, effect, stake)
    if about_content:
        return rest + [finding(command, each.rule, "ask", consequence, each.path) for each in about_content]
    if isinstance(effect, Discards):
        return [finding(command, effect.harm.rule, "ask", consequence)]
    path = command.resolve(effect.path if isinstance(effect, Writes | Deletes) else stake.files[0].path)
    found = finding(command, ONLY_COPY, "ask", consequence, path)
    return [found._replace(files=tuple(file.path for file in stake.files))]


def _reading_of(command: Command) -> str:
    return _reading_of(command.parent) if command.parent else command.shell.dialect


def _in_figures(command: Command, effect: Effect, stake: Stake) -> str:
    """As in: discards 214 lines in 3 files that git does not hold: `a.py`, `b.py`, `c.py`."""
    verb = "discards" if isinstance(effect, Discards) else "deletes" if isinstance(effect, Deletes) else "overwrites"
    losses = []
    if stake.files:
        lines = sum(file.lines for file in stake.files)
        amount = f"{counted(lines, 'line')} in " * bool(lines) + counted(len(stake.files), "file")
        losses.append(f"{amount} that git does not hold: {_named(command, stake.files)}")
    if stake.commits:
        named = some_of([quote(commit[:10]) for commit in stake.commits[:MOST_NAMED]], len(stake.commits))
        losses.append(f"{counted(len(stake.commits), 'commit')} that nothing else holds: {named}")
    return f"{verb} {'; and '.join(losses)}."


def _named(command: Command, files: Sequence[OnlyCopy]) -> str:
    """The largest first."""
    paths = (command.resolve(file.path) for file in sorted(files, key=lambda file: -file.lines)[:MOST_NAMED])
    return some_of([quote(in_project(path, command.shell.scene) or path) for path in paths], len(files))
