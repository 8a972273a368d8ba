"""The paths that a command reads and writes, and whether one is a path that a rule describes."""

from collections.abc import Iterable, Iterator
from itertools import chain, repeat
from posixpath import basename

from jev_mcp.local.effects import Copies, Deletes, Discards, Permits, Reads, Unpacks, Writes
from jev_mcp.local.judge.order import only_reads
from jev_mcp.local.notation import Command
from jev_mcp.local.paths import in_project, resolved
from jev_mcp.local.paths.spelling import absolute, emptied_folder, is_absolute, is_under
from jev_mcp.local.scene import Scene
from jev_mcp.local.syntax.words import is_glob, matches, names
from jev_mcp.verdicts import Rule

# A program's name, subcommand or flag that says that it rewrites the files that it is given.
REWRITES = "black isort rustfmt gofmt goimports clang-format vi vim nvim nano ed format fmt rm --write --fix --in-place"
ONLY_REPORTS = "--check --check-only --diff --dry-run --cached"
ANY_NAME = "\u2026"  # for what a folder holds; unlike `*`, it stands for no folder that a rule names


def path_under(rule: Rule, command: Command, scene: Scene) -> str | None:
    """The first path that the command uses as the rule says."""
    named = [] if command.is_a_wrapper and rule.access else [command.resolve(word) for word in _named(command)]
    # With no folder in it, a word such as `*.py` is as often a pattern to search for.
    named += _expanded((word for word in command.words[1:] if named and "/" in word), rule, command, scene)
    written = _expanded(_written(command), rule, command, scene)
    searched = [command.resolve(f"{effect.path}/*") for effect in command.effects if isinstance(effect, Reads)]
    if rule.access == "read":
        copied = {command.resolve(effect.source) for effect in command.effects if isinstance(effect, Copies)}
        paths = [path for path in named if path in copied or path not in written] + searched
    else:
        rewritten = [each for path in named for each in (path, f"{path}/*")] if _rewrites(command) else []
        paths = written + rewritten if rule.access else named + written + rewritten + searched
    trees = [] if rule.access == "read" else _expanded(map(emptied_folder, _removed(command)), rule, command, scene)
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
    return any(is_under(_comparable(glob, scene), _comparable(tree, scene)) for glob in _globs(rule, scene))


def _globs(rule: Rule, scene: Scene) -> list[str]:
    return _anchored(rule, scene) or [resolved(rule.path, scene.cwd, scene)]


def _expanded(paths: Iterable[str], rule: Rule, command: Command, scene: Scene) -> list[str]:
    """Each path, and what its wildcards may stand for: `db/*/1.sql` takes in `db/migrations/1.sql`."""
    found = [command.resolve(path) for path in paths]
    patterns = [resolved(path, scene.cwd or rule.project or rule.folder, scene) for path in found if is_glob(path)]
    return found + [_narrowed(pattern, glob) for pattern in patterns for glob in _globs(rule, scene)]


def _narrowed(pattern: str, glob: str) -> str:
    def part(own: str, wanted: str) -> str:
        is_hidden = wanted.startswith(".") and not own.startswith(".")
        return wanted if wanted and not (is_hidden or is_glob(wanted)) and matches(wanted, own) else own

    return "/".join(map(part, pattern.split("/"), chain(glob.split("/"), repeat(""))))


def _named(command: Command) -> Iterator[str]:
    """Its words, and the paths in `--file=a`, `if=a`, `@a` and git's `HEAD:a`."""
    for word in command.words[1:]:
        yield word
        for mark in "=@:" if command.name == "git" else "=@":
            if (path := word.partition(mark)[2]) and not is_glob(path):
                yield path


def _written(command: Command) -> Iterator[str]:
    for effect in command.effects:
        match effect:
            case Writes() | Deletes() | Permits():
                yield effect.path
            case Copies():
                inside = f"{effect.destination}/{basename(effect.source)}"
                yield from (effect.destination, inside, f"{inside}/{ANY_NAME}")
                yield from [effect.source] * effect.moves
            case Unpacks():
                yield from (effect.folder, f"{effect.folder}/{ANY_NAME}")
            case Discards() if effect.what in ("unstaged", "changes", "untracked"):
                yield from (path for name in effect.names for path in (name, f"{name}/{ANY_NAME}"))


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
