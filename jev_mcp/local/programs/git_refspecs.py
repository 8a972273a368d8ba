"""Where `git push` sends commits, however the branch is spelt, and also where it is left out."""

from collections.abc import Iterator

from jev_mcp.local.effects import Effects, Prints
from jev_mcp.local.notation import Command, Options
from jev_mcp.local.programs.git_branches import Checkout
from jev_mcp.local.streams import Stream, mark
from jev_mcp.local.syntax.words import UNKNOWN, matches

EVERY_BRANCH = "--all --branches --mirror"
SUBTREE_VALUES = "-P --prefix -b --branch -m --message --annotate --onto"
PRINTING_THE_BRANCH = ("branch --show-current", "rev-parse --abbrev-ref HEAD", "symbolic-ref --short HEAD")


def follow(command: Command) -> Effects:
    """Fill in what a git command pushes, or note the branch that it prints or switches to."""
    subcommand, options = command.words[-len(command.args) - 1], command.options
    if options.operands[:1] == ["subtree"] and len(command.args) == len(command.words) - 1:  # it has no declaration
        action, *operands = Options(options.operands[1:], SUBTREE_VALUES).operands or [""]
        command.pushes = [(operands[0], refspec) for refspec in operands[1:] if action == "push"]
    elif subcommand == "push":
        command.pushes = list(_pushed(command, Checkout(command)))
    elif " ".join([subcommand, *command.args]) in PRINTING_THE_BRANCH:
        yield Prints(Stream(None, mark("branch", Checkout(command).branch)))
    elif subcommand in ("checkout", "switch", "branch", "rebase", "stash", "worktree"):
        Checkout(command).follow(subcommand, options)


def _pushed(command: Command, checkout: Checkout) -> Iterator[tuple[str, str]]:
    """Each remote and refspec, with what git fills in."""
    options, branch, settings = command.options, checkout.branch, checkout.settings()

    def setting(*keys: str) -> str:
        return next((settings[key.lower()][-1] for key in keys if key.lower() in settings), "")

    usual = setting(f"branch.{branch}.pushRemote", "remote.pushDefault", f"branch.{branch}.remote") or "origin"
    remote, *refspecs = options.operands or [options.last("--repo") or usual]
    if options.has("--repo") and len(options.operands) == 1 and not setting(f"remote.{remote}.url"):
        remote, refspecs = options.last("--repo"), [remote]
    if options.has_abbreviated(EVERY_BRANCH):
        refspecs = ["*"]
    elif not (refspecs or options.has("--tags")):
        by_default = ":" if setting("push.default") == "matching" else branch
        refspecs = settings.get(f"remote.{remote}.push".lower(), [by_default])
    for refspec in map(checkout.spelt_out, refspecs):
        plus, name = "+" * refspec.startswith("+"), refspec.removeprefix("+")
        upstream = setting("push.default") in ("upstream", "tracking") and setting(f"branch.{name}.merge")
        yield remote, plus + (branch if name in ("HEAD", "@") else upstream or name)


def plain_push(remote: str, refspec: str, wanted: list[str], guessing: bool) -> list[str]:
    """As the words `push REMOTE BRANCH`, with the flag that its spelling implies.

    So `+HEAD:refs/heads/main` gives `push origin main --force`. A push to many gives the branch in the `wanted`
    operands, and so does, when `guessing`, a push to one that is not known.
    """
    _, wanted_remote, branch, *_ = *wanted, "", "", ""
    source, colon, destination = refspec.removeprefix("+").rpartition(":")
    name = destination.removeprefix("refs/").removeprefix("heads/") or "*"  # a bare `:` pushes all that match
    if guessing and UNKNOWN in name and branch.startswith(name.partition(UNKNOWN)[0]):
        name = branch
    remote = wanted_remote if guessing and UNKNOWN in remote else remote
    implied = ["--force"] if refspec.startswith("+") else ["--delete"] if colon and destination and not source else []
    return ["push", remote, branch if matches(branch, name) else name, *implied]
