"""Backup tools."""

from jev_mcp.local.notation import Examples, Program, harm

DELETE = harm.BACKUP_DELETE
OVERWRITE = DELETE.saying("puts a backup in place of what is there now, and loses what has changed since.")
PROGRAMS = (
    Program(
        "restic",
        harms={DELETE: ["forget|prune", "rewrite --forget", "key remove"], OVERWRITE: ["restore --delete"]},
        shows=["cat masterkey"],
        dry_run="-n --dry-run",
        switches="--prune",
    ),
    Program(
        "borg",
        harms={DELETE: ["delete|prune|repo-delete|rdelete", "recreate -e|--exclude"]},
        shows=["key export --paper"],
        dry_run="-n --dry-run",
        switches="--list --stats",
    ),
    Program("timeshift", harms={DELETE: ["--delete|--delete-all"], OVERWRITE: ["--restore"]}),
    Program(
        "tmutil",
        harms={
            harm.DISK_VOLUMES.saying("deletes backups, or stops making them."): [
                "delete|deletelocalsnapshots|thinlocalsnapshots|disable|removedestination"
            ]
        },
        has_help=False,
    ),
    Program("tarsnap", harms={DELETE: ["-d|--nuke"]}, dry_run="--dry-run"),
    Program("rustic autorestic resticprofile", harms={DELETE: ["forget"]}, open_ended=True, dry_run="-n --dry-run"),
    Program("rdiff-backup", harms={DELETE: ["--remove-older-than"]}, open_ended=True),
    Program(
        "kopia pgbackrest",
        harms={DELETE: ["... expire"], OVERWRITE: ["restore --delta"]},
        open_ended=True,
        dry_run="--dry-run",
    ),
    Program("snapper", harms={OVERWRITE: ["... rollback|undochange"], DELETE: ["cleanup"]}, open_ended=True),
)

EXAMPLES: Examples = {
    "backup.delete": ("restic -r /backup forget --keep-last 1",),
    "disk.volumes": ("tmutil deletelocalsnapshots /",),
    "secret.read": ("restic cat masterkey",),
}
