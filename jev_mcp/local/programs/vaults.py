"""Secret stores, password managers and keyrings."""

from jev_mcp.local.notation import Examples, Program, harm
from jev_mcp.local.programs.archives import transform
from jev_mcp.local.programs.wrappers import RUN_AFTER_DASHES

DELETE = harm.SECRET_DELETE
PROGRAMS = (
    Program(
        "vault bao",
        harms={
            DELETE: [
                "delete",
                "kv ... delete|destroy",
                "secrets|auth|audit disable",
                "token|lease revoke",
                "policy|namespace delete",
                "operator seal|rekey|step-down",
            ]
        },
        shows=["read", "kv get"],
        changes=["write", "kv put|patch"],
    ),
    Program("op", subcommands=[RUN_AFTER_DASHES], harms={DELETE: ["... delete"]}, shows=["read", "item get"]),
    Program(
        "doppler infisical",
        subcommands=[RUN_AFTER_DASHES],
        harms={DELETE: ["... delete"]},
        shows=["secrets !set|delete|--only-names"],
        changes=["secrets set|upload"],
    ),
    Program("pass gopass", harms={DELETE: ["rm|remove|delete"]}, shows=["show"]),
    Program("bw", harms={DELETE: ["rm|remove|delete"]}, shows=["get|export"]),
    Program(
        "security",
        harms={harm.USERS: ["delete-*"]},
        shows=["find-generic-password|find-internet-password -w|-g", "dump-keychain|export"],
    ),
    Program("secret-tool", shows=["lookup"]),
    Program(
        "gpg",
        harms={harm.USERS: ["--delete-secret-keys|--delete-secret-key|--delete-secret-and-public-key"]},
        shows=["--export-secret-keys|--export-secret-subkeys"],
        does=transform,
    ),
    Program("sops", shows=["-d|--decrypt"]),
)

EXAMPLES: Examples = {
    "secret.delete": ("vault kv metadata delete secret/app",),
    "secret.read": ("security find-generic-password -s app -w",),
    "system.users": ("gpg --delete-secret-keys maria",),
}
