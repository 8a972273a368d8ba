"""The subcommands that only ask: of git, the forges and the like."""

from jev_mcp.local.shell.command import Command
from jev_mcp.local.shell.options import Options, after_leading, names

# Leading words, with `|` between choices, and the flags that would do more than read.
QUERIES = {
    "git": {
        "status|rev-parse|merge-base|ls-files|ls-tree|show-ref|describe|name-rev|check-ignore|check-attr": "",
        "count-objects|cherry|for-each-ref|version|show-branch|verify-pack": "",
        "log|show|diff|shortlog|whatchanged|rev-list|diff-tree|diff-index|diff-files|range-diff": "--output --ext-diff",
        "blame|annotate": "--output --contents",
        "fsck": "--lost-found",
        "notes show": "",
        "cat-file": "--filters",
        "grep": "-O --open-files-in-pager",
        "stash list|show": "--output --ext-diff",
        "reflog show": "--output --ext-diff",
        "worktree|notes|sparse-checkout list": "",
        "remote get-url": "",
        "submodule status": "",
    },
    "gh": {
        "pr view|list|diff|checks|status": "-w --web",
        "issue|run|release|repo|workflow|label|gist view|list|status": "-w --web",
        "run watch": "",
        "search prs|issues|repos|code|commits": "-w --web",
        "auth status": "-t --show-token",
    },
    "glab": {"mr|issue|ci|release view|list|diff": "-w --web"},
    "go": {"version": "", "env": "-w -u"},
    "systemctl": {"status|is-active|is-enabled|list-units|list-timers": "-H --host"},
    "jev-mcp": {"policies|log": ""},
}
# Git subcommands that list when given only these flags, and change something otherwise.
GIT_LISTINGS = {
    "branch": "-a -r -v -vv -l --all --remotes --verbose --list --show-current --no-color --color --column",
    "tag": "-l -n --list --column",
    "remote": "-v --verbose",
    "reflog": "-n --oneline --all --date --no-abbrev",
}
GIT_FILTERS = "--contains --no-contains --merged --no-merged --points-at --sort --format"
GIT_SETTINGS = "user core branch init commit remote pull push merge"
GIT_GLOBAL_FLAGS = "--no-pager -P --no-optional-locks --literal-pathspecs --no-replace-objects"
GH_API_FLAGS = "-q --jq -t --template --paginate --slurp -i --include --silent -H --header -X --method --cache"
VERSIONED = (
    "git gh node npm pnpm bun deno python pip uv ruby perl php java javac rustc cargo gcc g++ clang make cmake "
    "docker terraform bash zsh curl psql tsc ruff brew dotnet swift rustup gem conda jq rg sqlite wget mysql ninja"
)
FORGES = {"gh": "https://github.com/", "glab": "https://gitlab.com/"}
PLAIN_SET = "-e -u -x +e +x -eu -eux -ex -euo -eo -euxo -o pipefail"


def only_asks(command: Command) -> bool:
    program, args = command.program, command.args
    if program in names(VERSIONED) and args in (["--version"], ["--help"]):
        return True
    if program == "git":
        return _git_only_reads(args)
    if program in FORGES and _reaches_further(program, args):
        return False
    if program == "gh" and args[:1] == ["api"]:
        return _is_forge_get(args[1:])
    if program == "date":
        options = Options(args, "-d --date -r")
        return not options.has_abbreviated("-s --set -f --file") and all(arg[:1] == "+" for arg in options.operands)
    if program == "ps":  # `e` adds each process's environment
        options = Options(args, "-o -p -u -U -C --sort --format")
        return (
            not options.has("-E") and not any("e" in word for word in options.operands) and "environ" not in str(args)
        )
    if program == "set":
        return bool(args) and names(PLAIN_SET).issuperset(args)
    if program == "command":
        return args[:1] in (["-v"], ["-V"])
    if program == "export":  # its assignments are proved on their own
        return not args and len(command.source) > 1 and all("=" in word for word in command.source[1:])
    if program == "gofmt":
        return names("-l -d -s -e").issuperset(Options(args).flags)
    if program in QUERIES:
        return _is_query(program, args)
    from jev_mcp.local.readonly.tools import is_plain_use

    return is_plain_use(program, args)


def _reaches_further(program: str, args: list[str]) -> bool:
    """To the environment, or to a host other than the forge."""
    options = Options(args, "-q --jq -R --repo")
    return (
        any("env" in value or "$ENV" in value for value in options.values("-q --jq"))
        or any("." in value.partition("/")[0] or ":" in value for value in options.values("-R --repo"))
        or any("://" in operand and not operand.startswith(FORGES[program]) for operand in options.operands)
    )


def _is_query(program: str, args: list[str]) -> bool:
    for pattern, forbidden in QUERIES.get(program, {}).items():
        if after_leading(pattern, args) is not None:
            # `--` may be a flag's value, so what follows it is searched too.
            return not Options([arg for arg in args if arg != "--"]).has_abbreviated(forbidden)
    return False


def _git_only_reads(args: list[str]) -> bool:
    start = 0
    while start < len(args) and (args[start] == "-C" or args[start] in names(GIT_GLOBAL_FLAGS)):
        start += 2 if args[start] == "-C" else 1
    subcommand, *rest = args[start:] or [""]
    if _is_query("git", args[start:]):
        return True
    options = Options(rest, GIT_FILTERS + " -n" * (subcommand == "reflog"))
    if subcommand == "ls-remote" or args[start : start + 2] == ["remote", "show"]:  # of a remote that is set up
        return names("--heads --tags --refs -h -t -q -n").issuperset(options.flags) and ":" not in "".join(rest)
    if subcommand == "config":
        keys = options.operands[1:] if options.operands[:1] == ["get"] else options.operands
        scoped = names("--get --get-all --global --local --system --show-origin").issuperset(options.flags)
        return scoped and len(keys) == 1 and keys[0].partition(".")[0] in names(GIT_SETTINGS)
    if subcommand == "symbolic-ref":
        return options.operands == ["HEAD"] and names("--short -q --quiet").issuperset(options.flags)
    allowed = names(f"{GIT_LISTINGS.get(subcommand)} {GIT_FILTERS}")
    flags = (flag for flag in options.flags if (flag[1] == "-" or len(flag) == 2) and not flag[1].isdigit())
    if subcommand not in GIT_LISTINGS or not allowed.issuperset(flags):
        return False
    return not options.operands or (subcommand in ("branch", "tag") and options.has("--list -l"))


def _is_forge_get(args: list[str]) -> bool:
    options = Options(args, "-q --jq -t --template -H --header -X --method --cache -f -F")
    # Fields turn a request into a POST, which only reads if it is a GraphQL query.
    fields = " ".join(options.values("-f -F"))
    is_query = options.operands == ["graphql"] and "mutation" not in fields.lower() and "=@" not in fields
    return (
        names(GH_API_FLAGS + " -f -F" * is_query).issuperset(options.flags)
        and all(method.upper() == "GET" for method in options.values("-X --method"))
        and all(header.lower().startswith(("accept:", "x-github-api")) for header in options.values("-H --header"))
        and len(options.operands) == 1
        and "://" not in options.operands[0]
    )
