"""Changes of mode and owner."""

from collections.abc import Sequence

from jev_mcp.local.effects import Effects, Permission, Permits
from jev_mcp.local.notation import Command, Examples, Program


def _change(command: Command) -> Effects:
    options = command.options
    setting, *targets = ([""] if options.has("--reference") else []) + options.operands or [""]
    by_owner: Permission = "lock-out" if setting.startswith(("root", "nobody")) else "other"
    change = _meaning(setting) if command.name == "chmod" else by_owner
    return (Permits(target, options.has_abbreviated("-R --recursive"), change) for target in targets)


def _meaning(mode: str) -> Permission:
    if _sets_id(mode):
        return "setuid"
    if _others_may(mode, "w", 2):
        return "writable"
    if mode in ("0", "000", "0000", "a-rwx", "a="):
        return "lock-out"
    if mode.lstrip("0") in ("400", "600", "700", "go-rwx"):
        return "private"
    return "readable" if _others_may(mode, "r", 4) else "executable" if mode.endswith("+x") else "other"


def _others_may(mode: str, letter: str, bit: int) -> bool:
    if mode.isascii() and mode.isdigit():
        return bool(int(mode[-1]) & bit)
    clauses = (clause.replace("=", "+").partition("+") for clause in mode.split(","))
    return any(("o" in who or "a" in who) and letter in rights for who, _, rights in clauses)


def _sets_id(mode: str) -> bool:
    if mode.isdigit():
        return len(mode) == 4 and mode[0] in "4567"
    return any("s" in clause.partition("+")[2] and clause[0] != "g" for clause in mode.split(","))


def _modes_as_operands(args: Sequence[str]) -> list[str]:
    """A mode such as `-x` looks like a flag."""
    return ["a" + arg if arg[:1] == "-" and not arg.strip("-rwxi") and arg != "--" else arg for arg in args]


PROGRAMS = (Program("chmod chown chgrp chattr setfacl chflags", respell=_modes_as_operands, does=_change),)

EXAMPLES: Examples = {
    "files.system": ("chown me /etc/hosts", "chattr -i /etc/resolv.conf"),
    "permissions.open": ("chmod -R 777 .", "chmod o+w deploy.sh"),
    "permissions.setuid": ("chmod u+s tool",),
    "permissions.tree": ("chown -R me ../other",),
    "unproved": ("chmod 600 ~/.ssh/id_ed25519", "chmod -R u+w src"),
}
