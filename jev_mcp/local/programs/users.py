"""Accounts and their rights."""

from jev_mcp.local.notation import ALWAYS, Examples, Password, Program, harm

USERS = harm.USERS
ADMINISTRATORS = "... sudo|wheel|root|admin"
PROGRAMS = (
    Program("userdel deluser groupdel delgroup luserdel rmuser chpasswd visudo", harms={USERS: ["!-c"]}),
    Program("passwd", harms={USERS: ["!-S|--status"]}),
    Program("usermod", harms={USERS: ["-L|--lock|-p|--password|-u|-s", ADMINISTRATORS]}),
    Program("gpasswd adduser useradd", harms={USERS: [ADMINISTRATORS, "-o"]}),
    Program("dscl", harms={USERS: ["... -delete|-passwd"]}, has_help=False),
    Program("sysadminctl", harms={USERS: ["-deleteUser|-resetPasswordFor"]}),
    Program("setcap", harms={USERS: ["* !-v"]}),
    Program("smbpasswd pdbedit", harms={USERS: ["-x"]}),
    Program("htpasswd", harms={USERS: ["-D"]}),
    Program("dseditgroup", values="-o", harms={USERS: ["-o=delete", ADMINISTRATORS + " -o=edit"]}),
    Program(
        "ldapdelete",
        harms={USERS.saying("deletes entries of the directory, for everyone."): ALWAYS},
        dry_run="-n",
        passwords=[Password("-w", after="ldapsearch ldapadd ldapmodify ldapdelete ldapwhoami ldappasswd")],
    ),
    Program("getent", shows=["shadow|gshadow"]),
    Program("login", passwords=[Password("-p")]),  # and so for any program's subcommand of that name
)

EXAMPLES: Examples = {
    "secret.read": ("getent shadow",),
    "system.users": ("userdel -r maria", "usermod -aG sudo guest"),
}
