"""Backup tools."""

from jev_mcp.local.notation import Examples, Program, harm

PROGRAMS = (
    Program("restic", harms={harm.BACKUP_DELETE: ["forget|prune"]}, dry_run="-n --dry-run", switches="--prune"),
    Program("borg", harms={harm.BACKUP_DELETE: ["delete|prune"]}, dry_run="-n --dry-run", switches="--list --stats"),
    Program("timeshift", harms={harm.BACKUP_DELETE: ["--delete|--delete-all"]}),
    Program("tmutil", harms={harm.DISK_VOLUMES: ["delete|deletelocalsnapshots|disable"]}, has_help=False),
)

EXAMPLES: Examples = {
    "backup.delete": ("restic -r /backup forget --keep-last 1",),
    "disk.volumes": ("tmutil deletelocalsnapshots /",),
}
