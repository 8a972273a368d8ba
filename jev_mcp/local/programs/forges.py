"""GitHub's and GitLab's command lines."""

import re

from jev_mcp.local.effects import Effects, Sends
from jev_mcp.local.notation import VERSION, Command, Examples, Options, Password, Program, ReadOnly, harm
from jev_mcp.local.programs.sed_awk_jq import is_pure_jq
from jev_mcp.local.syntax.words import UNKNOWN

VALUES = (
    "-R --repo -X --method -f -F --field --raw-field -H --header -q --jq -t --template -b --title --body --body-file "
    "--input --desc --visibility --json -L --limit -s --state --base --head --branch --search -S --label --author "
    "--assignee --workflow --job --status --commit --event --cache --interval"
)
VIEWING = (
    "-R --repo --json -q --jq -L --limit -s --state --base --head --branch --search -S --label --author --assignee "
    "--workflow --job --status --commit --event --comments --log --log-failed --watch --exit-status --interval "
    "--name-only --patch --color --required --verbose"
)
GETTING = "-q --jq --paginate --slurp -i --include --cache"


def _stays_on_the_forge(options: Options) -> bool:
    """No other host is named, and jq is not asked for the environment."""
    words = [word.removeprefix("https://github.com/") for word in options.operands]
    addresses = [word for word in words if "//" in word or ("/" in word and "." in word.partition("/")[0])]
    repositories = options.values("-R --repo")
    plain = all(re.fullmatch(r"[\w-]+/[\w.-]+", repository) for repository in repositories)
    if options.operands[0] == "repo":  # `HOST/OWNER/NAME`, where the host needs no dot
        addresses += [word for word in words if word.count("/") > 1]
    return plain and not addresses and is_pure_jq(options.values("-q --jq"))


def _send(command: Command) -> Effects:
    options = command.options
    noun, verb, *files = *options.operands, "", ""
    if (noun, verb) in (("gist", "create"), ("release", "upload"), ("snippet", "create")):
        yield Sends(command.contents(files[:-2] or ["-"]), ["the forge"], routine=noun == "release")
    elif noun in ("issue", "pr", "mr", "api"):
        fields = options.values("-F --field --body-file --input")
        files = [field.rpartition("=@")[2] for field in fields if "=@" in field or "=" not in field]
        yield Sends(command.marks | command.contents(files), ["the forge"], routine=True)
        if verb == "checkout" and command.shell.scene.rules:
            from jev_mcp.local.programs.git_branches import Checkout

            Checkout(command).switch_to(UNKNOWN)


HARMS = {
    harm.FORGE_DELETE: [
        "* delete|delete-asset|item-delete !alias|cache|extension|search",
        "secret|variable remove",
        "repo deploy-key|autolink delete",
        "project field-delete",
        "token revoke",
        "api -X=delete|--method=delete",
    ],
    harm.FORGE_SETTINGS: [
        "repo archive|transfer|rename",
        "repo edit --visibility",
        "repo sync --force",
        "pr merge --admin",
        "workflow disable",
    ],
    harm.PUBLISH.saying("publishes a release, for everyone."): ["release create|new !-d|--draft"],
}
PROGRAMS = (
    Program(
        "gh",
        values=VALUES,
        synonyms="-R|--repo -X|--method",
        portable=True,
        reads=[
            ReadOnly("pr view|list|diff|checks|status", VIEWING, "text", _stays_on_the_forge),
            ReadOnly(
                "issue|run|release|repo|workflow|label view|list|status|watch", VIEWING, "text", _stays_on_the_forge
            ),
            ReadOnly("search prs|issues|repos|code|commits", VIEWING, "text", _stays_on_the_forge),
            ReadOnly("api *", GETTING, "none", _stays_on_the_forge),
            ReadOnly("auth status"),
            *VERSION,
        ],
        harms=HARMS,
        shows=["auth token", "auth status -t|--show-token"],
        changes=["workflow run", "secret|variable set"],
        aimed_by="-e --env -f -F --field --raw-field",
        does=_send,
        passwords=[Password("-b", after="secret"), Password("--body", after="secret")],
    ),
    Program(
        "glab tea",
        values=VALUES,
        harms=HARMS,
        shows=["auth status -t|--show-token", "variable get|export", "config get token", "token create|rotate"],
        does=_send,
    ),
)

EXAMPLES: Examples = {
    "forge.delete": ("gh -R a/b secret delete KEY", "gh api -X DELETE repos/a/b", "glab repo delete a/b"),
    "forge.settings": ("gh repo edit --visibility public",),
    "package.publish": ("gh release create v1.2.0",),
    "secret.read": ("gh auth token",),
    "harmless": (
        "gh pr view 12 --json title --jq .title",
        "gh api repos/a/b/pulls --paginate",
        "gh pr view https://github.com/a/b/pull/1",
        "gh issue list -R a/b.js",
    ),
    "unproved": (
        "gh repo view intranet/a/b",
        "gh api graphql -f query='{ viewer { login } }'",
        "gh pr create --title 'delete old code' --body 'DROP TABLE users'",
        "gh pr review 7 --approve",
        "gh api repos/a/b/issues -f title=x",
        "gh api -XPOST repos/a/b/forks",
        "gh api graphql -f query='mutation { x }'",
        "gh api graphql -F query=@q.graphql",
        "gh pr view --web",
        "gh pr list --json title --jq 'env.GH_TOKEN'",
        "gh pr view 1 -R example.net/a/b",
        "gh pr view https://example.net/a/b/pull/1",
    ),
}
