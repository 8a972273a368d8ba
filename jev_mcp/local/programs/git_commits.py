"""What goes into a commit, and the hooks that making one runs."""

from jev_mcp.local.effects import Effects, Runs, Stages
from jev_mcp.local.notation import Command, harm
from jev_mcp.local.paths import is_credential
from jev_mcp.local.programs.manifests import nearest

# Those that are swept up by mistake most often. Git is asked only where one of them is there.
ENV_FILES = (".env", ".env.local", ".env.production")
HOOK_FOLDERS = (".git/hooks", ".husky")
HOOKS = ("pre-commit", "prepare-commit-msg", "commit-msg", "post-commit")
SKIPPED_UNVERIFIED = ("pre-commit", "commit-msg")


def add(command: Command) -> Effects:
    options, shell = command.options, command.shell
    yield from map(harm.adding_a_secret, filter(is_credential, map(command.resolve, options.operands)))
    sweeps = options.operands in (["."], ["./"]) or (options.has("-A --all") and not options.operands)
    folder = command.cwd or "."
    if sweeps and not options.has("-u --update") and shell.resolve(f"{folder}/.gitignore") not in shell.files:
        yield from (Stages(file) for file in ENV_FILES if shell.read(f"{folder}/{file}"))


def commit(command: Command) -> Effects:
    top = nearest(command, command.cwd or ".", [".git/HEAD", ".git"])[0].rpartition("/.git")[0]
    skipped = SKIPPED_UNVERIFIED if command.options.has("-n --no-verify") else ()
    for path in (f"{folder}/{hook}" for folder in HOOK_FOLDERS for hook in HOOKS if top and hook not in skipped):
        if command.shell.read(f"{top}/{path}"):
            yield Runs([f"./{path}"], cwd=top)
