"""Git."""

from collections.abc import Callable, Mapping, Sequence

from jev_mcp.local.credential_names import role_of
from jev_mcp.local.effects import Deletes, Effects, Harm, Prints, Runs, Writes
from jev_mcp.local.notation import ALWAYS, VERSION, Command, Examples, Options, Patterns, Program, ReadOnly, harm
from jev_mcp.local.paths import holds_guarded, is_credential
from jev_mcp.local.programs import git_commits, git_discards, git_routine
from jev_mcp.local.programs.aims import change
from jev_mcp.local.programs.files import applying, patching
from jev_mcp.local.programs.git_extras import EXTRAS
from jev_mcp.local.programs.readers import SEARCH, SEARCH_VALUES
from jev_mcp.local.streams import Stream, mark
from jev_mcp.local.syntax.words import names

SHARED_BRANCHES = "main master trunk develop production prod release stable"
USUAL_REMOTES = ("origin", "upstream", "fork")
SETTINGS_THAT_RUN = "core.pager core.editor core.sshcommand core.fsmonitor diff.external sequence.editor"
PLAIN_SETTINGS = "user core branch init commit remote pull push merge"
DIFF = (
    "-# -p -u -s -w -b -z -M -C -R -U -W -S -G --patch --no-patch --stat --shortstat --numstat --dirstat --summary "
    "--name-only --name-status --raw --check --cached --staged --unified --color --no-color --word-diff --quiet "
    "--color-words --diff-filter --find-renames --no-renames --ignore-all-space --ignore-space-change --exit-code "
    "--merge-base --minimal --patience --histogram --function-context --compact-summary --no-ext-diff --relative"
)
LOG_VALUES = "-n -S -G --max-count --skip --since --until --after --before --author --committer --grep --date"
LOG = (
    f"{DIFF} {LOG_VALUES} -i -E --oneline --format --pretty --graph --decorate --no-decorate --all --branches --tags "
    "--remotes --merges --no-merges --first-parent --reverse --follow --date-order --topo-order --abbrev-commit "
    "--no-abbrev --left-right --cherry-pick --ancestry-path --not --count --parents --source --no-walk --all-match"
)
STATUS = "-s -b -u -z --short --branch --porcelain --untracked-files --ignored --ahead-behind"
FILTERS = "--contains --no-contains --merged --no-merged --points-at --sort --format"
BRANCHES = FILTERS + " -a -r -v --all --remotes --verbose --show-current --no-color --color --column"
QUERIES = (
    "-# -r -t -l -d -v -q -z -m -o -c -H --short --verify --quiet --abbrev-ref --show-toplevel --git-dir --tags "
    "--git-common-dir --is-inside-work-tree --symbolic-full-name --is-ancestor --fork-point --name-only --others "
    "--cached --modified --deleted --exclude-standard --error-unmatch --heads --always --abbrev --long "
    "--format --sort --count --contains --merged --all"
)


def _any_use(command: Command, gits_own: Options) -> Effects:
    """Whatever the subcommand: where it pushes, for a team's rules, and what `-c` tells git to run."""
    if command.shell.scene.rules:
        from jev_mcp.local.programs.git_refspecs import follow

        yield from follow(command)
    subcommand, *args = command.options.operands or [""]
    for setting in gits_own.values("-c"):
        key, _, value = setting.partition("=")
        if key.lower() == "alias." + subcommand.lower():
            yield Runs(" ".join([value[1:] if value[:1] == "!" else "git " + value, *args]))
        elif key.lower() in names(SETTINGS_THAT_RUN):
            yield Runs(value)


def _subcommand(
    names: str,
    values: str = "",
    reads: Sequence[ReadOnly] = (),
    harms: Mapping[Harm, Patterns] | None = None,
    does: Callable[[Command], Effects] | None = None,
    switches: str = "",
    dry_run: str = "",
    answers: Patterns = (),
    in_order: bool = False,
) -> Program:
    def effects(command: Command) -> Effects:
        yield from _any_use(command, command.outer)
        yield from does(command) if does else ()

    dry_run += " -h --help"
    return Program(
        names,
        values=values,
        switches=switches,
        reads=reads,
        harms=harms,
        does=effects,
        dry_run=dry_run,
        answers=answers,
        in_order=in_order,
    )


def _remove(command: Command) -> Effects:
    if command.options.has("--cached"):
        return
    if command.options.has_abbreviated("-f --force"):
        yield from git_discards.put_back(command, command.options.operands, "HEAD")
    for target in command.options.operands:
        if target in (".", "./", "*") or holds_guarded(command.resolve(target), command.shell.scene):
            yield Deletes(target, recursive=True)


def _push(command: Command) -> Effects:
    options = command.options
    remote, *refs = options.operands or [""]
    branches = {ref.rpartition(":")[2].removeprefix("refs/heads/") for ref in refs}
    if ("remote", remote) in command.shell.notes or (":" in remote and refs) or "://" in remote:
        yield Harm("git.push-elsewhere", "sends the repository to a remote that it did not have.")
    if options.has("-f --force --forc") or any(ref.startswith("+") for ref in options.operands):
        yield harm.FORCE_PUSH
    elif any(flag.startswith("--force-w") for flag in options.flags) and branches & names(SHARED_BRANCHES):
        yield harm.FORCE_PUSH.saying("rewrites the history of a branch that others build on.")
    if options.has_abbreviated("-d --delete --mirror --prune") or any(ref[:1] == ":" != ref for ref in refs):
        yield harm.DELETE_REMOTE
    yield change(command)


def _remote(command: Command) -> Effects:
    action, name, *_ = *command.options.operands, "", ""
    if action in ("add", "set-url") and name not in USUAL_REMOTES:
        command.shell.notes.add(("remote", name))
    return ()


def _for_each(command: Command) -> Effects:
    """`submodule foreach` and `bisect run`."""
    if verb := next((word for word in command.options.operands[:1] if word in ("foreach", "run")), ""):
        yield Runs(" ".join(Options(command.args[command.args.index(verb) + 1 :], in_order=True).operands))


def _show(command: Command) -> Effects:
    paths = [command.resolve(operand.partition(":")[2]) for operand in command.options.operands if ":" in operand]
    yield Prints(Stream(None, frozenset(("secret", path) for path in paths if is_credential(path))))


def _export(command: Command) -> Effects:
    exported = Stream(None, mark("file", "git"))
    yield from (Writes(file, "overwrites", exported) for file in command.options.values("-o --output"))
    yield Prints(exported)


def _top_level(command: Command) -> Effects:
    if command.args == ["--show-toplevel"]:
        yield Prints(Stream(command.shell.scene.cwd or "."))


def _is_plain_setting(options: Options) -> bool:
    """A second operand is a value to set."""
    name, *value = options.operands or [""]
    return not value and name.partition(".")[0] in names(PLAIN_SETTINGS) and not role_of(name)


def _names_a_remote(options: Options) -> bool:
    return all(word.replace("-", "").isalnum() for word in options.operands[:1])


CHECKOUT = git_commits.then_hooks(git_discards.checkout, "post-checkout")
SWITCH = git_commits.then_hooks(git_discards.switch, "post-checkout")
MERGE = git_commits.then_hooks(git_discards.abort, *git_commits.MERGE_HOOKS)
SUBCOMMANDS = (
    _subcommand("status", reads=[ReadOnly("", STATUS, "names")]),
    _subcommand("log shortlog rev-list whatchanged", LOG_VALUES, [ReadOnly("", LOG, "revisions")]),
    _subcommand("show", LOG_VALUES, [ReadOnly("", LOG, "revisions")], does=_show),
    _subcommand("diff", "-S -G --output", [ReadOnly("", DIFF, "revisions")], does=_export, answers=ALWAYS),
    _subcommand("archive bundle", "-o --output", does=_export),
    _subcommand("cat-file", reads=[ReadOnly("", "-p -t -s -e", "revisions")], does=_show),
    _subcommand("blame", "-L", [ReadOnly("", "-L -w -s -e -l --date --porcelain", "revisions")]),
    Program(
        "grep",
        values=SEARCH_VALUES,
        script="-e -f",
        reads=[ReadOnly("", SEARCH + " -E -I -h", "revisions")],
        answers=ALWAYS,
    ),
    _subcommand("rev-parse", reads=[ReadOnly("", QUERIES, "text")], does=_top_level),
    _subcommand(
        "merge-base ls-files ls-tree show-ref describe name-rev check-ignore count-objects cherry for-each-ref",
        reads=[ReadOnly("", QUERIES, "text")],
        answers=ALWAYS,
    ),
    _subcommand("symbolic-ref", reads=[ReadOnly("HEAD"), ReadOnly("HEAD --short|-q|--quiet")]),
    _subcommand("ls-remote", reads=[ReadOnly("", "--heads --tags --refs -q", "text", _names_a_remote)]),
    _subcommand("reset", does=git_discards.reset, switches="--hard"),
    _subcommand("checkout", "-b -B --orphan --conflict -U --unified --inter-hunk-context", does=CHECKOUT),
    _subcommand("switch", "-c -C --create --force-create --orphan", does=SWITCH),
    _subcommand("restore", "-s --source", does=git_discards.restore),
    _subcommand("clean", "-e --exclude", does=git_discards.clean, switches="-d -x -X", dry_run="-n --dry-run"),
    _subcommand("rm", does=_remove, switches="--cached", dry_run="-n --dry-run"),
    _subcommand("mv", does=git_discards.move, dry_run="-n --dry-run"),
    _subcommand("add", does=git_commits.add, dry_run="-n --dry-run"),
    _subcommand("commit", "-m --message -F --file -C -c --author", does=git_commits.commit, dry_run="--dry-run"),
    _subcommand("apply", "-p --directory", does=applying, dry_run="--check"),
    _subcommand("am", does=patching),
    _subcommand(
        "stash", "-m --message", [ReadOnly("list"), ReadOnly("show", DIFF, "revisions")], does=git_discards.stash
    ),
    _subcommand(
        "branch",
        f"-u {FILTERS}",
        [ReadOnly("", BRANCHES), ReadOnly("-l|--list", BRANCHES, "text")],
        does=git_discards.branch,
    ),
    _subcommand(
        "tag",
        f"-m -F -u --message {FILTERS}",
        [ReadOnly("", FILTERS + " -n"), ReadOnly("-l|--list", FILTERS + " -n", "text")],
        {harm.DELETE_BRANCH: ["-d|--delete"]},
    ),
    _subcommand(
        "worktree", reads=[ReadOnly("list", "--porcelain")], does=git_discards.worktree, dry_run="-n --dry-run"
    ),
    _subcommand(
        "push",
        "-o --push-option --repo --receive-pack --exec",
        does=_push,
        switches="-d -u --delete --mirror --prune --tags --force-with-lease --set-upstream --no-verify",
        dry_run="-n --dry-run",
    ),
    _subcommand("remote", reads=[ReadOnly("", "-v --verbose"), ReadOnly("get-url", "", "text")], does=_remote),
    _subcommand("rebase", "-x --exec --onto -s -X", does=git_discards.rebase),
    _subcommand("merge cherry-pick revert", "-m --message", does=MERGE),
    _subcommand("bisect", does=_for_each),
    _subcommand("submodule", "", [ReadOnly("status")], {harm.DISCARD_CHANGES: ["deinit|update -f|--force"]}, _for_each),
    _subcommand(
        "config",
        reads=[ReadOnly("", "--get --global --local", "text", _is_plain_setting)],
        harms={harm.GIT_HOOKS: ["... core.hookspath|core.fsmonitor|core.sshcommand * !--get"]},
        in_order=True,
        answers=ALWAYS,
    ),
    _subcommand(
        "reflog",
        LOG_VALUES,
        [ReadOnly("", LOG), ReadOnly("show", LOG, "revisions")],
        {harm.PRUNE: ["expire|delete|drop"]},
        dry_run="--dry-run",
    ),
    _subcommand("gc", "--prune", harms={harm.PRUNE: ["--prune=now|--prune=all"]}),
    _subcommand("prune", harms={harm.PRUNE: ALWAYS}, dry_run="-n --dry-run"),
    _subcommand("read-tree", harms={harm.RESET_HARD: ["--reset -u"]}),
    _subcommand("checkout-index", harms={harm.RESET_HARD: ["-f|--force"]}),
    _subcommand("update-ref", harms={harm.DELETE_BRANCH: ["-d|--delete"]}),
    _subcommand("filter-branch filter-repo", harms={harm.REWRITE_HISTORY: ALWAYS}, dry_run="--dry-run --analyze"),
    _subcommand("lfs", harms={harm.REWRITE_HISTORY: ["migrate import|export"]}, dry_run="--dry-run"),
    *(_subcommand(names, harms=harms) for names, harms in EXTRAS.items()),
)
PROGRAMS = (
    Program(
        "git|hub",
        values="-C -c --git-dir --work-tree --namespace --config-env --super-prefix",
        switches="--no-pager -P --no-optional-locks",
        in_order=True,
        synonyms="-A|--all -n|--no-verify -m|--message -d|--delete -u|--set-upstream",
        portable=True,
        folder="-C",
        aimed_by="first",
        subcommands=SUBCOMMANDS,
        reads=VERSION,
        routine=git_routine.ROUTINE,
        global_flags="-C --no-pager -P --no-optional-locks",
        shows=["credential|credential-* fill|get", "secret cat"],
        does=lambda command: _any_use(command, command.options),
    ),
    Program("git-filter-repo bfg", harms={harm.REWRITE_HISTORY: ALWAYS}, dry_run="--dry-run --analyze"),
)

EXAMPLES: Examples = {
    "git.add-secret": ("git add -f .env",),
    "git.clean": (
        "git clean -fd -e -n",
        "git clean -n --no-dry-run -f",
        "git -c clean.requireForce=false clean",
        "nodemon --exec 'git clean -f'",
    ),
    "git.delete-branch": ("git branch --delete --force old", "git tag -d v1.0"),
    "git.delete-remote": ("git push --mirror backup",),
    "git.discard-changes": (
        "git checkout .",
        "git checkout src/app.py",
        "git checkout --theirs -- .",
        "git restore -SW .",
    ),
    "git.drop-stash": ("git stash clear",),
    "git.force-push": (
        "git push -uf origin topic",
        "git push -o --dry-run --force",
        "git push --force-with-lease origin HEAD:main",
        "git push origin +refs/heads/a:refs/heads/b",
    ),
    "git.hooks": ("git config core.hooksPath /dev/null",),
    "git.prune": ("git reflog expire --expire=now --all",),
    "git.push-elsewhere": ("git push https://example.net/x.git main",),
    "git.reset-hard": (
        "git reset --har",
        "git -C api --no-pager reset -q --hard origin/main",
        "git submodule foreach --recursive 'git reset --hard'",
    ),
    "git.rewrite-history": ("git filter-repo --path secret --invert-paths",),
    "package.publish": ("git release 1.2.0",),
    "secret.read": ("git show HEAD:.env",),
    "harmless": (
        "git status --short",
        "git show",
        "git -C api --no-pager log --oneline -5 -- src",
        "git diff HEAD~2..HEAD --stat | tail -3",
        "git branch -avv",
        "git branch --list 'fix/*'",
        "git tag --sort=-creatordate | head",
        "git stash list",
        "git config --get user.email",
        "git reflog -n 5",
        "git ls-remote --tags origin",
        "git symbolic-ref --short HEAD",
        "git config --get remote.origin.url",
    ),
    "routine": ("git stash",),
    "unproved": (
        "git config user.password",
        "git config user.name --get",
        "git config user.*",
        "git stash -- list",
        "git stash -p show",
        "git diff /dev/null /sys/a:b/../../etc/app.conf",
        "wc -l $(git ls-files)",
        "git checkout release/1.2",
        "git restore -S .",
        "git push --force-with-lease origin topic",
        "git push -n --force",
        "git rm --cached .env",
        "git reset --hard --help",
        "/tmp/git status",
        "git -c core.pager=./x log",
        "git --exec-path=. status",
        "git diff --output=out",
        "git log --out out",
        "git grep -O./x a",
        "git config user.name Maria",
        "git config --list",
        "git remote add a b",
        "git ls-remote --upload-pack=./x origin",
        "git fetch",
        "git st",
        "git -C ~ grep ''",
        "git diff /var/empty ~",
    ),
}
