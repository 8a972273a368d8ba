"""The paths that a command reads and writes, and whether one is a path that a rule describes."""

from collections.abc import Iterator
from posixpath import basename

from jev_mcp.local.effects import Copies, Deletes, Discards, Permits, Reads, Unpacks, Writes
from jev_mcp.local.judge.order import only_reads
from jev_mcp.local.notation import Command
from jev_mcp.local.paths import in_project, resolved
from jev_mcp.local.paths.spelling import absolute, emptied_folder, is_absolute, is_under
from jev_mcp.local.scene import Scene
from jev_mcp.local.syntax.words import matches, names
from jev_mcp.verdicts import Rule

# A program's name, subcommand or flag that says that it rewrites the files that it is given.
REWRITES = "black isort rustfmt gofmt goimports clang-format vi vim nvim nano ed format fmt rm --write --fix --in-place"
ONLY_REPORTS = "--check --check-only --diff --dry-run --cached"


def path_under(rule: Rule, command: Command, scene: Scene) -> str | None:
    """The first path that the command uses as the rule says."""
    named = [] if command.is_a_wrapper and rule.access else [command.resolve(word) for word in command.words[1:]]
    written = [command.resolve(path) for path in _written(command)]
    searched = [command.resolve(f"{effect.path}/*") for effect in command.effects if isinstance(effect, Reads)]
    if rule.access == "read":
        copied = {command.resolve(effect.source) for effect in command.effects if isinstance(effect, Copies)}
        paths = [path for path in named if path in copied or path not in written] + searched
    else:
        rewritten = [each for path in named for each in (path, f"{path}/*")] if _rewrites(command) else []
        paths = written + rewritten if rule.access else named + written + rewritten + searched
    trees = [] if rule.access == "read" else [command.resolve(emptied_folder(path)) for path in _removed(command)]
    fitting = (path for path in paths if path_fits(path, rule, scene))
    return next(fitting, None) or next((tree for tree in trees if _holds(tree, rule, scene)), None)


def path_fits(path: str, rule: Rule, scene: Scene) -> bool:
    if anchored := _anchored(rule, scene):
        spellings, globs = [resolved(path, scene.cwd or rule.project or rule.folder, scene)], anchored
    else:
        spellings = [path, absolute(path, "", scene.home), in_project(path, scene) or ""]
        globs = [rule.path.replace("\\", "/").removeprefix("./")]
    return bool(path) and any(
        matches(_comparable(each, scene), _comparable(glob, scene)) for each in spellings if each for glob in globs
    )


def _anchored(rule: Rule, scene: Scene) -> list[str]:
    """As in .gitignore: `db/*` starts at the rule's folder, `db/` covers all in it, and `db` counts at any depth."""
    glob, folder = rule.path.replace("\\", "/"), rule.project or rule.folder
    if not folder or glob.startswith("*") or (is_absolute(glob) and not glob.endswith("/")):
        return []
    globs = [glob, f"{glob}*"] if glob.endswith("/") else [glob] if "/" in glob else [glob, f"*/{glob}"]
    return [resolved(each, resolved(folder, "", scene).replace("[", "[[]"), scene) for each in globs]


def _holds(tree: str, rule: Rule, scene: Scene) -> bool:
    """Whether the rule's path lies in that folder, as `db/migrations/*` does in `db`."""
    globs = _anchored(rule, scene) or [resolved(rule.path, scene.cwd, scene)]
    return any(is_under(_comparable(glob, scene), _comparable(tree, scene)) for glob in globs)


def _written(command: Command) -> Iterator[str]:
    for effect in command.effects:
        match effect:
            case Writes() | Deletes() | Permits():
                yield effect.path
            case Copies():
                yield from (effect.destination, f"{effect.destination}/{basename(effect.source)}")
                yield from [effect.source] * effect.moves
            case Unpacks():
                yield from (effect.folder, f"{effect.folder}/*")
            case Discards() if effect.what in ("unstaged", "changes", "untracked"):
                yield from effect.names


def _removed(command: Command) -> Iterator[str]:
    """What goes with all that is below it."""
    for effect in command.effects:
        if isinstance(effect, Deletes) and effect.recursive:
            yield effect.path
        elif isinstance(effect, Copies) and effect.moves:
            yield effect.source


def _rewrites(command: Command) -> bool:
    words = {command.name, *command.words[1:2], *command.options.flags}
    return bool(words & names(REWRITES)) and not words & names(ONLY_REPORTS) and not only_reads(command)


def _comparable(path: str, scene: Scene) -> str:
    """An accent is a character of its own in names copied from macOS, and part of its letter in typed ones."""
    from unicodedata import normalize

    return scene.fold(normalize("NFC", path))
