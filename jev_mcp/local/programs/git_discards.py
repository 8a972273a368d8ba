"""What git's subcommands throw away."""

from collections.abc import Sequence

from jev_mcp.local.effects import Copies, Discards, Effects, Risks, Runs
from jev_mcp.local.notation import Command, harm
from jev_mcp.local.syntax.words import UNKNOWN, names

LOCATING = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR")
FILE_ENDINGS = (
    "py js jsx ts tsx mjs go rs rb java kt c h cc cpp cs php swift sh md txt json yml yaml toml lock html css scss sql "
    "xml vue mod sum cfg ini"
)


def is_elsewhere(command: Command) -> bool:
    """With its folders given apart, the repository is not the one that the command's folder lies in."""
    return command.outer.has("--git-dir --work-tree") or any(map(command.shell.variables.get, LOCATING))


def _discards(command: Command, discards: Discards) -> Effects:
    if not (is_elsewhere(command) or command.options.has("--pathspec-from-file --recurse-submodules")):
        yield discards
    elif discards.harm.certain:
        yield discards.harm


def reset(command: Command) -> Effects:
    if command.options.has_abbreviated("--hard --merge"):
        revision = "".join(command.options.operands[:1]) or "HEAD"
        yield from _discards(command, Discards(harm.RESET_HARD, "reset", revision=revision))


def _resetting_branch(command: Command, flags: str) -> Effects:
    """`checkout -B topic main` abandons the commits of a `topic` that is there already."""
    branch, start = command.options.last(flags), "".join(command.options.operands[:1])
    if branch and start not in ("", "HEAD", branch):
        yield from _discards(command, Discards(harm.DELETE_BRANCH._replace(certain=False), "branches", [branch]))


def checkout(command: Command) -> Effects:
    options = command.options
    yield from _resetting_branch(command, "-B")
    paths, before = options.after_dashes, options.operands[: len(options.operands) - len(options.after_dashes)]
    if not paths and not options.has("-b -B --orphan -p --patch"):
        first_is_path = bool(before) and looks_like_path(before[0])
        paths, before = (before, []) if first_is_path else (before[1:], before[:1])
    if paths or options.has_abbreviated("-f --force --pathspec-from-file"):
        yield from put_back(command, paths, "".join(before[:1]) or "HEAD" * (not paths))
    elif before and not options.flags:
        yield from _discards(command, Discards(harm.DISCARD_CHANGES._replace(certain=False), "unstaged", before))


def put_back(command: Command, paths: Sequence[str], revision: str) -> Effects:
    """With no revision, the index's version is put back."""
    return _discards(command, Discards(harm.DISCARD_CHANGES, "changes" if revision else "unstaged", paths, revision))


def looks_like_path(word: str) -> bool:
    """A branch's name cannot start with a dot, end in a slash or hold a star."""
    extension = word.rpartition(".")[2] if "." in word else ""
    return (
        word.startswith((".", "/", ":/"))
        or word.endswith("/")
        or "*" in word
        or extension in names(FILE_ENDINGS)
        or word in ("Makefile", "Dockerfile", "Gemfile", "LICENSE")
    )


def switch(command: Command) -> Effects:
    yield from _resetting_branch(command, "-C --force-create")
    if command.options.has_abbreviated("-f --force --discard-changes") and not command.options.has("--force-create"):
        yield from put_back(command, (), "".join(command.options.operands[:1]) or "HEAD")


def restore(command: Command) -> Effects:
    options = command.options
    staged, source = options.has_abbreviated("-S --staged"), options.last("-s --source")
    in_worktree = options.has_abbreviated("-W --worktree") or not (staged or options.has_abbreviated("-p --patch"))
    if in_worktree and (options.operands or options.has("--pathspec-from-file")):
        yield from put_back(command, options.operands, source or "HEAD" * staged)


def move(command: Command) -> Effects:
    *sources, destination = command.options.operands or [""]
    forced = command.options.has_abbreviated("-f --force")
    if forced:
        replaced = [destination, *(f"{destination}/{source.rpartition('/')[2]}" for source in sources)]
        yield from _discards(command, Discards(harm.DISCARD_CHANGES._replace(certain=False), "entries", replaced))
    yield from (Copies(source, destination, True, forced, onto_link=True) for source in sources)


def abort(command: Command) -> Effects:
    """To give up a merge or a rebase takes back the conflicts that were resolved so far."""
    return [Risks(f"{command.shell.scene.cwd or '.'}/{UNKNOWN}")] * command.options.has_abbreviated("--abort --skip")


def rebase(command: Command) -> Effects:
    yield from map(Runs, command.options.values("-x --exec"))
    yield from abort(command)


def clean(command: Command) -> Effects:
    options = command.options
    needs_no_force = any("requireforce" in setting.lower() for setting in command.outer.values("-c"))
    if (needs_no_force or options.has_abbreviated("-f --force -x -X -d")) and not options.has("-i --interactive"):
        forces = sum(arg.count("f") for arg in command.args if arg[:1] == "-" and arg[:3] != "--e")
        flags = [flag for flag in ("-d", "-x", "-X") if options.has(flag)] + ["-ff"] * (forces > 1)
        flags += (f"--exclude={pattern}" for pattern in options.values("-e --exclude"))
        yield from _discards(command, Discards(harm.CLEAN, "untracked", options.operands, flags=flags))


def stash(command: Command) -> Effects:
    action, *stashes = command.options.operands or [""]
    if action in ("drop", "clear"):
        dropped = stashes or ["stash@{0}"] * (action == "drop")
        yield from _discards(command, Discards(harm.DROP_STASH, "stashes", dropped))


def branch(command: Command) -> Effects:
    options = command.options
    forced = options.has_abbreviated("-f --force")
    if options.has("-D") or (forced and options.has_abbreviated("-d --delete")):
        deleted = Discards(harm.DELETE_BRANCH, "branches", options.operands)
        yield from [deleted.harm] if options.has("-r --remotes") else _discards(command, deleted)
    elif (forced and options.operands) or (options.has("-M") and len(options.operands) > 1):
        yield harm.DELETE_BRANCH


def worktree(command: Command) -> Effects:
    action, *folders = command.options.operands or [""]
    if action == "remove" and command.options.has_abbreviated("-f --force"):
        yield from _discards(command, Discards(harm.DISCARD_CHANGES, "worktree", folders))
    elif action == "remove":  # git refuses to lose unsaved work, but does not count what it ignores
        unsure = harm.DISCARD_CHANGES._replace(certain=False)
        yield from _discards(command, Discards(unsure, "worktree", folders, flags=["-X"]))
