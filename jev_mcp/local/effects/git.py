"""The git commands whose effect depends on more than their words. The rest are in `tables/git.py`."""

from jev_mcp.local.effects.files import patching
from jev_mcp.local.findings import quote
from jev_mcp.local.places import holds_guarded, is_credential
from jev_mcp.local.shell.command import Command, Effects, Launch
from jev_mcp.local.shell.options import Options, names
from jev_mcp.local.tables import is_rehearsal
from jev_mcp.local.tables.git import VALUED
from jev_mcp.local.targets import deleting

SHARED_BRANCHES = "main master trunk develop production prod release stable"
FILE_ENDINGS = (
    "py js jsx ts tsx mjs go rs rb java kt c h cc cpp cs php swift sh md txt json yml yaml toml lock html css scss sql "
    "xml vue mod sum cfg ini"
)
RUNS_VALUE = ("core.pager", "core.editor", "core.sshcommand", "core.fsmonitor", "diff.external", "sequence.editor")
USUAL_REMOTES = ("origin", "upstream", "fork")
DISCARDS = "discards uncommitted changes, of which git keeps no copy. `git stash` keeps one."


def git(command: Command) -> Effects:
    general = Options(command.args, VALUED["git"], in_order=True)
    subcommand, *args = general.operands or [""]
    for setting in general.values("-c"):
        key, _, value = setting.partition("=")
        if key.lower() == "alias." + subcommand.lower():
            yield Launch(" ".join([value[1:] if value[:1] == "!" else "git " + value, *args]))
        elif key.lower() in RUNS_VALUE:
            yield Launch(value)
    options = Options(args, VALUED.get("git " + subcommand, ""))
    if is_rehearsal(command):
        return
    if subcommand == "checkout" and _overwrites_files(options):
        yield command.finding("git.discard-changes", "ask", DISCARDS)
    elif subcommand == "restore" and (options.operands or options.has("--pathspec-from-file")):
        if options.has_abbreviated("-W --worktree") or not options.has_abbreviated("-S --staged -p --patch"):
            yield command.finding("git.discard-changes", "ask", DISCARDS)
    elif subcommand == "push":
        yield from _push(command, options)
    elif subcommand == "remote" and options.operands[:1] in (["add"], ["set-url"]):
        command.shell.new_remotes.update(name for name in options.operands[1:2] if name not in USUAL_REMOTES)
    elif subcommand == "rm" and not options.has("--cached"):
        for target in options.operands:
            if target in (".", "./", "*") or holds_guarded(command.shell.resolve(target), command.shell.scene):
                yield from deleting(command, target, recursive=True)
    elif subcommand == "add":
        for path in filter(is_credential, map(command.shell.resolve, options.operands)):
            yield command.finding("git.add-secret", "ask", f"stages the credential file {quote(path)}.", path)
    elif subcommand in ("apply", "am"):
        yield from patching(command)
    elif subcommand == "rebase":
        yield from map(Launch, options.values("-x --exec"))
    elif (subcommand, *options.operands[:1]) in (("submodule", "foreach"), ("bisect", "run")):
        words = Options(args[args.index(options.operands[0]) + 1 :], in_order=True).operands
        yield Launch(" ".join(words))
    elif subcommand == "clean" and any("requireforce" in setting.lower() for setting in general.values("-c")):
        yield Launch(["git", "clean", "--force", *args])


def _overwrites_files(options: Options) -> bool:
    if options.after_dashes or options.has_abbreviated("-f --force --pathspec-from-file"):
        return True
    if options.has("-b -B --orphan -p --patch"):
        return False
    return len(options.operands) > 1 or any(map(_looks_like_path, options.operands))


def _looks_like_path(word: str) -> bool:
    """A branch's name cannot start with a dot, end in a slash or hold a star."""
    extension = word.rpartition(".")[2] if "." in word else ""
    return (
        word.startswith((".", "/", ":/"))
        or word.endswith("/")
        or "*" in word
        or extension in names(FILE_ENDINGS)
        or word in ("Makefile", "Dockerfile", "Gemfile", "LICENSE")
    )


def _push(command: Command, options: Options) -> Effects:
    refs = options.operands[1:]
    branches = {ref.rpartition(":")[2].removeprefix("refs/heads/") for ref in refs}
    for remote in options.operands[:1]:
        if remote in command.shell.new_remotes or (":" in remote and refs) or "://" in remote:
            yield command.finding("git.push-elsewhere", "ask", "sends the repository to a remote that it did not have.")
    leased = any(flag.startswith("--force-w") for flag in options.flags)
    if options.has("-f --force --forc") or any(ref.startswith("+") for ref in options.operands):
        consequence = "overwrites the remote's history, with any commits that others pushed. "
        yield command.finding("git.force-push", "ask", consequence + "`--force-with-lease` checks for those first.")
    elif leased and not names(SHARED_BRANCHES).isdisjoint(branches):
        yield command.finding("git.force-push", "ask", "rewrites the history of a branch that others build on.")
    if options.has_abbreviated("-d --delete --mirror --prune") or any(ref[:1] == ":" != ref for ref in refs):
        yield command.finding("git.delete-remote", "ask", "deletes branches or tags on the remote, for everyone.")
