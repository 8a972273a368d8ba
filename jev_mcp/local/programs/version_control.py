"""Version control other than git."""

from jev_mcp.local.effects import Runs
from jev_mcp.local.notation import Examples, Program, harm
from jev_mcp.local.programs.databases import client

DISCARDS = harm.DISCARD_CHANGES.saying("discards changes that were never committed.")
PROGRAMS = (
    Program(
        "hg",
        harms={
            DISCARDS: [
                "revert|purge|clean",
                "update|up|goto|checkout|co -C|--clean",
                "remove|rm -f|--force",
                "shelve -d|--delete|--cleanup",
            ],
            harm.FORCE_PUSH.saying("pushes whatever the remote holds, which may split or replace its history."): [
                "push -f|--force"
            ],
            harm.REWRITE_HISTORY: ["strip|rollback"],
        },
    ),
    Program(
        "svn",
        harms={
            DISCARDS: ["revert", "cleanup --remove-unversioned|--remove-ignored", "delete|rm|del|remove --force"],
            harm.FORGE_DELETE: ["delete|rm|del|remove *://*"],
        },
    ),
    Program(
        "jj",
        harms={
            harm.DISCARD_CHANGES.saying("discards changes, which only the log of operations still holds."): [
                "abandon|restore"
            ],
            harm.PRUNE: ["op|operation abandon"],
            harm.DELETE_REMOTE: ["git push --deleted"],
        },
    ),
    Program(
        "fossil",
        subcommands=[Program("rm|delete|forget", harms={harm.DESTRUCTIVE_VERB: ["--hard"]})],
        harms={DISCARDS: ["revert|clean|scrub"]},
        open_ended=True,
        dry_run="-n --dry-run",
    ),
    Program(
        "bzr|brz sl darcs pijul p4 cvs",
        harms={DISCARDS: ["revert|clean-tree|clean|reset", "update -C"]},
        open_ended=True,
        dry_run="-n",
    ),
    Program(
        "dolt",
        harms={DISCARDS: ["reset --hard", "clean"], harm.FORCE_PUSH: ["push -f|--force"]},
        open_ended=True,
        does=client,
    ),
    Program(
        "dvc",
        subcommands=[Program("remove")],
        harms={
            harm.DELETE_STORAGE.saying("deletes stored versions of data."): ["gc"],
            DISCARDS: ["checkout|pull -f|--force"],
        },
        open_ended=True,
        dry_run="--dry",
    ),
    Program("yadm", does=lambda command: [Runs(["git", *command.args])]),
)

EXAMPLES: Examples = {
    "cli.destructive-verb": ("fossil rm --hard notes.txt",),
    "cloud.delete-storage": ("dvc gc -w --cloud",),
    "forge.delete": ("svn delete https://example.net/repo/trunk",),
    "git.delete-remote": ("jj git push --deleted",),
    "git.discard-changes": ("hg purge",),
    "git.force-push": ("hg push -f",),
    "git.prune": ("jj op abandon ..@-",),
    "git.rewrite-history": ("hg strip 12",),
    "unproved": ("fossil rm notes.txt", "hg status", "hg log --config hooks.pre-log=./x", "svn diff --diff-cmd ./x"),
}
