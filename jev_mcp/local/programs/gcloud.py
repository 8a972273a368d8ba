"""Google Cloud."""

from jev_mcp.local.effects import Effects
from jev_mcp.local.notation import Command, Examples, Program, harm
from jev_mcp.local.programs.databases import client
from jev_mcp.local.programs.transfers import to_object_store
from jev_mcp.local.programs.wrappers import in_flags


def _gcloud(command: Command) -> Effects:
    yield from to_object_store(command)
    yield from in_flags("--command", remote=True)(command)


PROGRAMS = (
    Program(
        "gcloud",
        values="--filter --format --project --command",
        subcommands=[
            Program("help"),
            Program(
                "config",
                harms={harm.CLOUD_DELETE: ["configurations delete"]},
                shows=["config-helper"],
                selects=["set project", "configurations activate"],
            ),
        ],
        harms={
            harm.DELETE_STORAGE: ["... storage rm", "storage rsync --delete-unmatched-destination-objects"],
            harm.CLOUD_DELETE: ["... delete|delete-*|purge|destroy|terminate"],
            harm.DATABASE_WIPE: ["sql backups restore"],
            harm.CLOUD_DISRUPT: [
                "... instances stop|reset",
                "... remove-iam-policy-binding|set-iam-policy",
                "services disable",
            ],
        },
        shows=[
            "... print-access-token|print-identity-token",
            "... secrets versions access",
            "... get-key-string|reset-windows-password",
        ],
        changes=["... start|execute|add-iam-policy-binding"],
        selects=["... get-credentials"],
        open_ended=True,
        does=_gcloud,
        dry_run="--dry-run",
    ),
    Program(
        "gsutil",
        harms={harm.DELETE_STORAGE: ["rm|rb", "rsync -d !-n"], harm.CLOUD_DISRUPT: ["iam|acl ch ... allusers*"]},
        open_ended=True,
        does=to_object_store,
    ),
    Program("bq", harms={harm.CLOUD_DELETE: ["rm|truncate", "load|query --replace"]}, does=client),
)

EXAMPLES: Examples = {
    "cloud.delete": ("gcloud --project live compute instances delete web",),
    "cloud.delete-storage": ("gsutil rm -r gs://shop",),
    "cloud.disrupt": ("gcloud compute instances stop web",),
    "database.wipe": ("gcloud sql backups restore 1 --restore-instance shop",),
    "secret.read": ("gcloud auth print-access-token",),
    "sql.drop": ("bq query 'DROP TABLE a.b'",),
    "unproved": ("gcloud compute instances delete --help",),
}
