"""Version control other than git."""

from jev_mcp.local.notation import Examples, Program, harm

PROGRAMS = (
    Program(
        "hg",
        harms={
            harm.DISCARD_CHANGES: ["revert|purge", "update|up -C|--clean"],
            harm.REWRITE_HISTORY: ["strip|rollback"],
        },
    ),
    Program("svn", harms={harm.DISCARD_CHANGES: ["revert"], harm.FORGE_DELETE: ["delete|rm|del *://*"]}),
    Program("jj", harms={harm.DISCARD_CHANGES: ["abandon|restore"]}),
)

EXAMPLES: Examples = {
    "forge.delete": ("svn delete https://example.net/repo/trunk",),
    "git.discard-changes": ("hg purge",),
    "git.rewrite-history": ("hg strip 12",),
    "unproved": ("hg status", "hg log --config hooks.pre-log=./x", "svn diff --diff-cmd ./x"),
}
