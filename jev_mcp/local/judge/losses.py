"""What would be lost, and is there another copy? The disk clears, sharpens or adds to what the text alone says."""

from collections.abc import Sequence

from jev_mcp.local.effects import Copies, Deletes, Discards, Effect, Writes
from jev_mcp.local.judge import files
from jev_mcp.local.judge.findings import Finding, finding
from jev_mcp.local.judge.moves import Moves
from jev_mcp.local.judge.order import Earlier
from jev_mcp.local.judge.stakes import Look
from jev_mcp.local.notation import Command
from jev_mcp.local.paths import in_project, is_credential, on_disk
from jev_mcp.local.syntax.words import UNKNOWN, is_glob, quote
from jev_mcp.local.workspace import Stake, Workspace

ONLY_COPY = "files.only-copy"
# The findings that are about lost content and nothing else, besides git's.
ABOUT_CONTENT = ("files.delete-tree", "files.delete-many", "files.truncate", "files.irreplaceable", "files.shred")
MOST_NAMED = 5


class Losses:
    def __init__(self, workspace: Workspace, commands: Sequence[Command]) -> None:
        self._workspace = workspace
        # Only one shell really runs the call, so the steps of one reading do not come before those of another.
        self._readings = {
            reading: (Earlier([each for each in commands if _reading_of(each) == reading]), Moves(workspace))
            for reading in set(map(_reading_of, commands))
        }
        self.at_stake: dict[str, None] = {}

    def _cd_fails(self, command: Command, earlier: Earlier) -> bool:
        """After `cd missing; rm notes.md`, the shell is still where it was."""
        folder = command.cwd
        if folder not in command.shell.unguarded_cds or UNKNOWN in folder or is_glob(folder):
            return False
        earlier.advance_to(command)
        return not earlier.changed and self._workspace.kind_of(on_disk(folder, "", command.shell.scene)) != "folder"

    def follow(self, command: Command, copies: Copies) -> None:
        """A move that replaces nothing, such as `git mv`, still puts a file where a later step may destroy it."""
        _, moves = self._readings[_reading_of(command)]
        moves.lost_to(copies, Look(self._workspace, command.cwd, command.shell.scene))

    def weigh(self, command: Command, effect: Effect, by_text: list[Finding]) -> list[Finding]:
        """The findings for one effect. Call it in the order of the commands."""
        scene, (earlier, moves) = command.shell.scene, self._readings[_reading_of(command)]
        look, *others = (Look(self._workspace, folder, scene) for folder in (command.cwd, *command.other_cwds))
        if cd_fails := self._cd_fails(command, earlier):
            look = Look(self._workspace, command.shell.unguarded_cds[command.cwd], scene)
        stake = _with_credentials(look.stake_of(effect), command)
        if command.missing:
            stake = stake._replace(files=tuple(f for f in stake.files if command.resolve(f.path) != command.missing))
        moved = moves.lost_to(effect, look)
        if moved or stake.files or stake.certain or isinstance(effect, Copies):
            earlier.advance_to(command)
        settled = command.in_turn and not (others or cd_fails or earlier.may_alter(effect))
        if settled and isinstance(effect, Copies) and (piled_up := look.piling_up(effect)).files:
            stake = stake._replace(files=stake.files + piled_up.files)
        for each in (stake, Stake(moved), *(other.stake_of(effect) for other in others)):
            self.at_stake |= dict.fromkeys(file.path for file in each.files + each.lesser)
        if not settled:
            unsaved = tuple(file for file in stake.files if not earlier.may_have_saved(command.resolve(file.path)))
            stake = Stake((() if others else unsaved) + moved, certain=False)
        elif isinstance(effect, Deletes) and effect.recursive and stake.files and look.is_one_file(effect.path):
            by_text = list(files.deleting(command, effect._replace(recursive=False)))
        return _findings(command, effect, stake, by_text)


def _with_credentials(stake: Stake, command: Command) -> Stake:
    """No copy of a credential file is kept, and the one line that differs from its template may be the key."""
    precious = tuple(file for file in stake.lesser if file.lines and is_credential(command.resolve(file.path)))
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
        paths = (command.resolve(file.path) for file in sorted(stake.files, key=lambda file: -file.lines)[:MOST_NAMED])
        named = _listed([in_project(path, command.shell.scene) or path for path in paths], len(stake.files))
        amount = f"{_count(lines, 'line')} in " * bool(lines) + _count(len(stake.files), "file")
        losses.append(f"{amount} that git does not hold: {named}")
    if stake.commits:
        named = _listed([commit[:10] for commit in stake.commits[:MOST_NAMED]], len(stake.commits))
        losses.append(f"{_count(len(stake.commits), 'commit')} that nothing else holds: {named}")
    return f"{verb} {'; and '.join(losses)}."


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def _listed(names: list[str], total: int) -> str:
    return ", ".join(map(quote, names)) + f" and {total - len(names):,} more" * (total > len(names))
