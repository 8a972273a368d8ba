"""The subcommands that git-extras, git-annex and other add-ons give to git."""

from jev_mcp.local.effects import Harm
from jev_mcp.local.notation import ALWAYS, Examples, Patterns, harm

LOSES_CONTENT = harm.CLEAN.saying("deletes content of which git may keep no copy.")
EXTRAS: dict[str, dict[Harm, Patterns]] = {
    "clear clear-soft reset-file": {harm.RESET_HARD: ALWAYS},
    "undo": {harm.RESET_HARD: ["--hard"]},
    "obliterate reauthor": {harm.REWRITE_HISTORY: ALWAYS},
    "delete-branch delete-tag rename-tag": {harm.DELETE_REMOTE: ALWAYS},
    "flow": {harm.DELETE_REMOTE: ["* delete -r|--remote"], harm.DELETE_BRANCH: ["* delete -f|--force"]},
    "town": {harm.DELETE_REMOTE: ["delete|kill"]},
    "magic": {harm.FORCE_PUSH: ["-f -p"]},
    "release": {harm.PUBLISH.saying("tags a release and pushes it, for everyone."): ALWAYS},
    "delete-submodule": {LOSES_CONTENT: ALWAYS},
    "annex": {LOSES_CONTENT: ["drop|dropunused|dropkey --force"]},
}

EXAMPLES: Examples = {
    "git.clean": ("git annex drop --force video.mp4",),
    "git.reset-hard": ("git clear",),
    "unproved": ("git undo", "git delete-merged-branches", "git annex drop video.mp4"),
}
