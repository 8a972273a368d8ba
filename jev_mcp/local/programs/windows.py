"""The programs that come with Windows, and its two shells as another shell starts them."""

from collections.abc import Sequence

from jev_mcp.local.effects import Effects, Runs, RunsUnread
from jev_mcp.local.notation import ALWAYS, Command, Examples, Program, harm
from jev_mcp.local.streams import mark
from jev_mcp.local.syntax import Dialect

VOLUMES = harm.DISK_VOLUMES


def as_written(command: Command, args: Sequence[str]) -> str:
    """The last arguments as text. sh takes backslashes for escapes, so those that it read are read anew."""
    misread = command.shell.dialect == "sh" and len(command.source) > len(args) > 0
    return " ".join(command.source[-len(args) :] if misread else args)


def _shell(command: Command) -> Effects:
    args = command.args
    dialect: Dialect = "cmd" if command.name == "cmd" else "powershell"
    for index, arg in enumerate(args):
        flag = "-" + arg.lower().lstrip("/-") if arg[:1] in ("-", "/") else ""
        if len(flag) > 1 and ("-encodedcommand".startswith(flag) or flag == "-ec") and args[index + 1 :]:
            yield RunsUnread(mark("decoded", command.name))
            yield Runs(_decoded(args[index + 1]), dialect=dialect)
            return
        if flag in ("-k", "-r") or (len(flag) > 1 and "-command".startswith(flag)) or " " in arg:
            rest = args[index + (" " not in arg) :]
            yield Runs(as_written(command, rest) if len(rest) > 1 else "".join(rest), dialect=dialect)
            return
    yield RunsUnread(command.stdin.marks)
    yield Runs(command.stdin.text or "", dialect=dialect)


def _decoded(text: str) -> str:
    import binascii

    try:
        return binascii.a2b_base64(text).decode("utf-16-le", errors="replace")
    except ValueError:
        return ""


PROGRAMS = (
    Program("powershell|pwsh cmd", does=_shell),
    Program("format", harms={harm.DISK_FORMAT: ["?:|?:/"]}, has_help=False),
    Program("diskpart", harms={VOLUMES: ALWAYS}, has_help=False),
    Program("vssadmin wbadmin", harms={VOLUMES: ["delete"]}, has_help=False),
    Program("wmic", harms={VOLUMES: ["... delete"]}, has_help=False),
    Program("cipher", harms={VOLUMES: ["/w*"]}, has_help=False),
    Program("robocopy", harms={VOLUMES: ["... /mir|/purge"]}),
    Program("sc", harms={harm.SERVICE: ["stop|delete"]}, has_help=False),
    Program(
        "net", harms={harm.SERVICE: ["stop|delete"], harm.USERS: ["user|localgroup ... /delete|/add"]}, has_help=False
    ),
    Program("taskkill", harms={harm.SERVICE: ["... lsass.exe|csrss.exe|svchost.exe|winlogon.exe|explorer.exe|[*]"]}),
    Program("netsh", harms={harm.NETWORK: ["advfirewall|firewall ... off|disable|reset"]}),
    Program("takeown icacls", harms={harm.USERS: ["... everyone:*", "... ?:|?:/|?:/windows*"]}),
    Program("bcdedit", harms={harm.PROTECTION: ["/delete|/set|/deletevalue"]}, has_help=False),
    Program("manage-bde", harms={harm.PROTECTION: ["-off"]}),
    Program("reg", harms={harm.REGISTRY: ["delete", "add hklm*|hkey_local_machine*"]}, has_help=False),
    Program("schtasks", harms={harm.REGISTRY: ["... /delete|/create"]}),
    Program("wevtutil", harms={harm.HISTORY: ["cl|clear-log"]}),
    Program("findstr"),
)

EXAMPLES: Examples = {
    "disk.format": ("format D: /q",),
    "disk.volumes": ("vssadmin delete shadows /all",),
    "system.history": ("wevtutil cl Security",),
    "system.network": ("netsh advfirewall set allprofiles state off",),
    "system.protection": ("bcdedit /set testsigning on",),
    "system.registry": ("reg delete HKLM\\Software\\Acme /f",),
    "system.service": ("sc delete backup",),
    "system.users": ("net user guest /add",),
}
