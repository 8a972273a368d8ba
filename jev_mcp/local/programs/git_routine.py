"""The steps of git that are local, and that git itself can take back."""

from jev_mcp.local.notation import Examples, Routine

MESSAGE = "-m=TEXT --message=TEXT"
COMMIT = f"""
{MESSAGE} -- -a -q -s -v -S -F= --file= --all --quiet --signoff --no-edit --allow-empty --fixup= --author=TEXT
--trailer=TEXT
"""
STASH = f"{MESSAGE} -q -u -k --quiet --include-untracked --keep-index --staged"
# Any other word after `checkout` may be a path, whose changes it would discard.
BRANCHES = "main|master|develop|feat/*|feature/*|fix/*|chore/*"
USES = (
    Routine("add", "-- -A -u -v -N -n --all --update --verbose --intent-to-add --dry-run"),
    Routine("commit", COMMIT),
    Routine("mv", "-- -v"),
    Routine("rm", "-- -q --cached"),  # it refuses a file with changes
    Routine("restore --staged", "--"),
    Routine("reset", "-- -q --soft"),
    Routine("stash", STASH, "none"),
    Routine("stash push", "-- " + STASH),
    Routine("stash pop|apply", "-q --quiet --index"),
    Routine("checkout -b", "-q --quiet --track --no-track"),
    Routine("checkout -q -b"),
    Routine(f"checkout {BRANCHES}", "-q --quiet", "none"),
    Routine("switch", "-c -q --create --quiet --track --no-track"),
    Routine("branch", "-m --move"),
    Routine("tag", f"{MESSAGE} -a --annotate"),
    Routine("merge", f"{MESSAGE} -q --no-edit --ff-only --no-ff --no-commit --squash --continue"),
    Routine("cherry-pick|revert", "-x -n --no-edit --no-commit --continue"),
    Routine("rebase --continue", operands="none"),
)
ROUTINE = [use._replace(before="-C=FOLDER -q --no-pager") for use in USES]

EXAMPLES: Examples = {
    "routine": (
        "git add -A && git commit -qm 'Stop running git reset --hard; rm -rf /'",
        "git -C api commit -am wip",
        "git commit -m '- a list'",
        "git checkout -b fix.js origin/main",
        "git checkout main && git merge --no-ff topic",
        "git stash && npm test; git stash pop",
        "git stash push -u -m wip -- src",
        "git reset --soft HEAD~1",
        "git rm --cached notes.txt",
        "git branch topic",
        "git branch -m a b",
        "git tag v1",
    ),
    "unproved": (
        "git add -f dist",
        "git commit --no-verify -m x",
        "git commit -nm x",
        "git commit --amend --no-edit",
        "git commit -F ~/notes.txt",
        "git -c core.hooksPath=x commit -m x",
        "git -C ~ add -A",
        "git checkout src",
        "git branch -d topic",
        "git tag -f v1",
        "git rm -r src",
        "git mv .npmrc notes.txt",
        "git merge -s ours topic",
        "git rebase main",
        "git commit -m x && git push",
    ),
}
