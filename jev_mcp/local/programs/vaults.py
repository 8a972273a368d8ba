"""Secret stores, password managers and keyrings."""

from jev_mcp.local.notation import ALWAYS, Examples, Password, Program, harm
from jev_mcp.local.programs.archives import transform
from jev_mcp.local.programs.wrappers import RUN_AFTER_DASHES

DELETE = harm.SECRET_DELETE
# `pass NAME` shows the entry, unless the name is one of its subcommands.
NO_ENTRY = (
    "!-c|--clip|init|ls|list|find|search|insert|add|edit|generate|rm|remove|delete|mv|rename|cp|copy|git|help|version"
    "|sync|setup|clone|audit|config|recipients|mounts|fsck|completion|import|update"
)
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
        shows=["read|unwrap", "kv get", "print token", "token create", "operator init"],
        changes=["write", "kv put|patch"],
        open_ended=True,
    ),
    Program(
        "op",
        subcommands=[RUN_AFTER_DASHES],
        harms={DELETE: ["... delete"]},
        shows=["read", "item|document get", "get item|document|totp", "inject !-o|--out-file"],
        open_ended=True,
    ),
    Program(
        "doppler infisical",
        subcommands=[RUN_AFTER_DASHES],
        harms={DELETE: ["... delete"]},
        shows=["secrets !set|delete|upload|--only-names", "export"],
        changes=["secrets set|upload"],
        open_ended=True,
    ),
    Program(
        "pass gopass",
        harms={DELETE: ["rm|remove|delete"]},
        shows=["show|grep|otp|cat !-c|--clip", f"* {NO_ENTRY}"],
    ),
    Program("bw", harms={DELETE: ["rm|remove|delete"]}, shows=["get|export", "list items", "unlock"], open_ended=True),
    Program(
        "security",
        harms={harm.KEY_DELETE: ["delete-*"]},
        shows=["find-generic-password|find-internet-password -w|-g", "dump-keychain|export"],
        passwords=[
            Password("-p", after="unlock-keychain create-keychain"),
            Password("-w", after="add-generic-password"),
        ],
    ),
    Program("secret-tool", harms={DELETE: ["clear"]}, shows=["lookup|search"]),
    Program(
        "gpg",
        harms={
            harm.KEY_DELETE: [
                "--delete-secret-keys|--delete-secret-key|--delete-secret-and-public-key|--delete-secret-and-public-keys"
            ]
        },
        shows=["--export-secret-keys|--export-secret-key|--export-secret-subkeys"],
        does=transform,
    ),
    Program("sops", shows=["-d|--decrypt", "decrypt"]),
    # Whatever these get is a secret.
    Program(
        "rbw passage lpass keepassxc-cli secrethub keyring credstash chamber berglas bws dcli keeper prs "
        "pwsafe ansible-vault teller",
        shows=["get|getall|show|read|view|cat|export|code|access|password !-c|--clip|-o|--output|--out-file"],
        open_ended=True,
    ),
    Program("wifi-password kwallet-query blackbox_cat", shows=ALWAYS),
    Program(
        "docker-credential-osxkeychain|docker-credential-desktop|docker-credential-pass", shows=["get"], open_ended=True
    ),
    Program("keyctl", shows=["print|pipe|read"], open_ended=True),
    Program("oathtool", shows=["*"]),
    Program("kubeseal", shows=["--recovery-unseal"]),
    Program("keytool", harms={harm.KEY_DELETE: ["-delete"]}),
    Program("ykman", harms={harm.KEY_DELETE: ["* reset"]}, shows=["oath accounts code"], open_ended=True),
    Program("pwgen", mints=ALWAYS),
)

EXAMPLES: Examples = {
    "secret.delete": ("vault kv metadata delete secret/app",),
    "secret.read": (
        "pass shop/db",
        "rbw get shop",
        "security find-generic-password -s app -w",
    ),
    "system.users": ("gpg --delete-secret-keys maria",),
    "unproved": (
        "pass ls",
        "pass -c shop/db",
    ),
}
