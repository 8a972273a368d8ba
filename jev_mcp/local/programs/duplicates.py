"""Programs that find duplicates and clutter, and delete what they find."""

from jev_mcp.local.effects import Harm
from jev_mcp.local.notation import ALWAYS, Examples, Program

DELETES = Harm("files.delete-many", "deletes or replaces the files that it picks, with no list to look at first.")
PROGRAMS = (
    Program("fdupes jdupes", harms={DELETES: ["-d|--delete|-L|--link-hard"]}),
    Program(
        "rdfind",
        values="-deleteduplicates -makehardlinks -makesymlinks -dryrun -n",
        harms={DELETES: ["-deleteduplicates|-makehardlinks|-makesymlinks"]},
        dry_run="-n -dryrun",
    ),
    Program("czkawka|czkawka_cli|czkawka-cli", harms={DELETES: ["-D|--delete-method|--delete-files"]}),
    Program("fclones", harms={DELETES: ["link"]}, open_ended=True, dry_run="--dry-run"),
    Program("bleachbit", harms={DELETES: ["-c|--clean|-s|--shred|-w|--wipe-free-space"]}),
    Program("tmpwatch tmpreaper", harms={DELETES: ["* *"]}, dry_run="-t --test"),
    Program("trash-empty trash-rm", harms={DELETES.saying("deletes what is in the trash, for good."): ALWAYS}),
    Program(
        "gio", harms={DELETES.saying("deletes what is in the trash, for good."): ["trash --empty"]}, open_ended=True
    ),
)

EXAMPLES: Examples = {
    "files.delete-many": ("fdupes -rdN photos", "rdfind -deleteduplicates true photos", "trash-empty"),
    "unproved": ("fdupes -r photos", "rdfind -dryrun true -deleteduplicates true photos"),
}
