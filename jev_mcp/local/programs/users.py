"""Accounts and their rights."""

from jev_mcp.local.notation import Examples, Program, harm

USERS = harm.USERS
ADMINISTRATORS = "... sudo|wheel|root|admin"
PROGRAMS = (
    Program("userdel deluser groupdel delgroup chpasswd visudo", harms={USERS: ["!-c"]}),
    Program("passwd", harms={USERS: ["!-S|--status"]}),
    Program("usermod", harms={USERS: ["-L|--lock|-p|--password|-u|-s", ADMINISTRATORS]}),
    Program("gpasswd adduser useradd", harms={USERS: [ADMINISTRATORS, "-o"]}),
    Program("dscl", harms={USERS: ["... -delete|-passwd"]}, has_help=False),
    Program("sysadminctl", harms={USERS: ["-deleteUser"]}),
    Program("setcap", harms={USERS: ["* !-v"]}),
)

EXAMPLES: Examples = {
    "system.users": ("userdel -r maria", "usermod -aG sudo guest"),
}
