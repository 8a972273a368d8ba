"""Microsoft Azure."""

from jev_mcp.local.notation import Examples, Program, harm
from jev_mcp.local.programs.transfers import to_object_store

PROGRAMS = (
    Program(
        "az",
        harms={
            harm.DELETE_STORAGE: ["storage remove"],
            harm.CLOUD_DELETE: ["... delete|delete-*|purge|destroy|terminate !cache"],
            harm.CLOUD_DISRUPT: ["vm stop|deallocate", "ad ... credential reset"],
        },
        shows=[
            "keyvault secret show|download",
            "account get-access-token",
            "... keys list|renew|regenerate",
            "... list-keys|list-publishing-*|create-for-rbac|generate-sas",
            "... appsettings|connection-string list",
            "acr login --expose-token",
        ],
        changes=["... start|swap"],
        selects=["account set", "aks get-credentials"],
        open_ended=True,
        does=to_object_store,
        dry_run="--dryrun",
    ),
    Program(
        "azcopy",
        harms={harm.DELETE_STORAGE: ["remove|rm", "--delete-destination"]},
        does=to_object_store,
        dry_run="--dry-run",
    ),
)

EXAMPLES: Examples = {
    "cloud.delete": ("az group delete -n live --yes",),
    "cloud.delete-storage": ("azcopy remove https://shop.example.net/files",),
    "cloud.disrupt": ("az vm deallocate -g shop -n web",),
    "secret.read": ("az keyvault secret show --vault-name shop -n db",),
}
