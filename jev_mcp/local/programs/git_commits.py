"""What goes into a commit, and the hooks that git runs."""

import re
from collections.abc import Callable, Sequence

from jev_mcp.local.effects import Effects, Runs, Stages
from jev_mcp.local.notation import Command, harm
from jev_mcp.local.paths import is_credential
from jev_mcp.local.paths.spelling import absolute
from jev_mcp.local.programs.manifests import nearest

# Those that are swept up by mistake most often. Git is asked only where one of them is there.
ENV_FILES = (".env", ".env.local", ".env.production")
HOOKS_PATH = r"(?im)^[ \t]*+hookspath[ \t]*+=([^#;\r\n]+)"  # hooksPath = "ci/hooks" ; a comment
HOOKS = ("pre-commit", "prepare-commit-msg", "commit-msg", "post-commit")
MERGE_HOOKS = (*HOOKS, "pre-merge-commit", "post-merge")
ON_ANY_CHANGE = ("reference-transaction", "post-index-change")
SKIPPED_UNVERIFIED = ("pre-commit", "commit-msg")


def add(command: Command) -> Effects:
    options, shell = command.options, command.shell
    yield from map(harm.adding_a_secret, filter(is_credential, map(command.resolve, options.operands)))
    sweeps = options.operands in (["."], ["./"]) or (options.has("-A --all") and not options.operands)
    folder = command.cwd or "."
    if sweeps and not options.has("-u --update") and shell.resolve(f"{folder}/.gitignore") not in shell.files:
        yield from (Stages(file) for file in ENV_FILES if shell.read(f"{folder}/{file}"))


def commit(command: Command) -> Effects:
    skipped = SKIPPED_UNVERIFIED if command.options.has("-n --no-verify") else ()
    return _hooks(command, [hook for hook in HOOKS if hook not in skipped])


def then_hooks(does: Callable[[Command], Effects], *hooks: str) -> Callable[[Command], Effects]:
    return lambda command: [*does(command), *_hooks(command, hooks)]


def _hooks(command: Command, hooks: Sequence[str]) -> Effects:
    path, text = nearest(command, command.cwd or ".", [".git/HEAD", ".git"])
    if not (top := path.rpartition("/.git")[0]):
        return
    shell = command.shell
    own = text.removeprefix("gitdir:").partition("/worktrees/")[0].strip() if path.endswith(".git") else "./.git"
    chosen = re.findall(HOOKS_PATH, shell.read(absolute(f"{own}/config", top, shell.scene.home)) or "")
    # Husky's folder `_` only holds launchers for the hooks beside it.
    chosen = [folder.strip(' \t"').removesuffix("/_") for folder in chosen[-1:]]
    folders = [f"{own}/hooks", "./.husky", *(folder for folder in chosen if folder != ".husky")]
    for file in (f"{folder}/{hook}" for folder in folders for hook in (*hooks, *ON_ANY_CHANGE)):
        if shell.read(absolute(file, top, shell.scene.home)):
            yield Runs([file], cwd=top)
