"""The programs that come with Windows, and its two shells as another shell starts them."""

import re
from collections.abc import Callable, Mapping, Sequence

from jev_mcp.local.effects import Copies, Deletes, Effects, Harm, Misread, Prints, Runs, RunsUnread
from jev_mcp.local.notation import ALWAYS, Command, Examples, Patterns, Program, harm
from jev_mcp.local.programs.processes import ESSENTIAL, SHARED
from jev_mcp.local.programs.readers import input_of
from jev_mcp.local.programs.scripts import windows_script
from jev_mcp.local.streams import Stream, mark
from jev_mcp.local.syntax import Dialect
from jev_mcp.local.syntax.words import matches, names

VOLUMES = harm.DISK_VOLUMES
STORED_PATH = harm.REGISTRY.saying("overwrites the stored PATH, of which Windows keeps no copy.")
SERVICES = "lsass csrss svchost winlogon explorer *"
SHARED_ON_WINDOWS = "pythonw py javaw cmd powershell conhost windowsterminal wsl msedge"
POWERSHELL_VALUES = "-executionpolicy -ep -windowstyle -workingdirectory -wd -version -inputformat -outputformat"


def _tool(
    spellings: str,
    harms: Mapping[Harm, Patterns] | None = None,
    shows: Patterns = (),
    does: Callable[[Command], Effects] | None = None,
) -> Program:
    """Its switches are operands such as `/f`, in any case. Git Bash needs them written `//f`."""
    return Program(
        spellings, respell=_with_one_slash, harms=harms, shows=shows, does=does, has_help=False, dry_run="-?"
    )


def _with_one_slash(args: Sequence[str]) -> list[str]:
    return ["-?" if arg == "/?" else re.sub(r"^//(?=[^/]+$)", "/", arg.replace("\\", "/")) for arg in args]


def _switches_and_paths(command: Command) -> tuple[set[str], list[str]]:
    words = command.options.operands
    switches = {word for word in words if re.fullmatch(r"/[^/]+", word)}
    return {switch.lower() for switch in switches}, [word for word in words if word not in switches]


def _lost_backslashes(command: Command) -> bool:
    """sh takes them for escapes, so the text was meant for another shell."""
    return command.shell.dialect == "sh" and any("\\" in raw and raw[0] not in "'\"" for raw in command.source)


def _as_written(command: Command, args: Sequence[str]) -> str:
    """The last arguments as text, with the quotes and backslashes that reading them has taken off."""
    if len(args) == 1:
        return args[0]
    if _lost_backslashes(command) and len(command.source) > len(args) > 0:
        return " ".join(command.source[-len(args) :])
    words = [f'"{arg}"' if " " in arg and command.name == "cmd" else arg for arg in args]
    is_program = "".join(args[:1]).lower().endswith((".exe", ".bat", ".cmd"))  # or else cmd drops its quotes
    return " ".join(words if is_program else [*args[:1], *words[1:]])


def _cmd(command: Command) -> Effects:
    for index, arg in enumerate(command.args):
        arg = arg.replace("//", "/", arg.startswith("//") and command.shell.dialect == "sh")
        if switch := re.match(r"(?i)(?:/[a-z])*?/[ckr](?![a-z]*/)", arg):
            rest = [*filter(None, [arg[switch.end() :]]), *command.args[index + 1 :]]
            yield Runs(_as_written(command, rest), dialect="cmd", in_turn=True)
            return
    yield from _from_input(command, "cmd")


def _powershell(command: Command) -> Effects:
    args, index = command.args, 0
    while index < len(args) and re.fullmatch(r"(?i)(?:--?|/)[a-z]+", args[index]):
        flag, index = "-" + args[index].lower().lstrip("/-"), index + 1
        if flag == "-ec" or "-encodedcommand".startswith(flag):
            yield RunsUnread(mark("decoded", command.name))
            yield Runs(_decoded("".join(args[index : index + 1])), dialect="powershell")
            return
        if "-command".startswith(flag) or "-file".startswith(flag):
            break
        index += any(name.startswith(flag) for name in names(POWERSHELL_VALUES))
    first, *rest = args[index:] or ["-"]
    if first == "-":
        yield from _from_input(command, "powershell")
    elif first.lower().endswith(".ps1") and (" " not in first or "-file".startswith(args[index - 1].lower())):
        yield from [Misread("powershell")] * _lost_backslashes(command)
        yield from windows_script(command, first, rest)
    else:
        yield RunsUnread(command.marks)
        yield Runs(_as_written(command, [first, *rest]), dialect="powershell", in_turn=True)


def _from_input(command: Command, dialect: Dialect) -> Effects:
    yield RunsUnread(command.stdin.marks)
    yield Runs(command.stdin.text or "", dialect=dialect)


def _decoded(text: str) -> str:
    import binascii

    try:
        return binascii.a2b_base64(text).decode("utf-16-le", errors="replace")
    except ValueError:
        return ""


def _copy_tree(command: Command) -> Effects:
    switches, paths = _switches_and_paths(command)
    if _lost_backslashes(command):
        yield Misread("powershell")
    elif len(paths) > 1 and "/l" not in switches:  # that only lists
        if switches & {"/mir", "/purge"}:
            yield Deletes(paths[1], True, "mirrors over")
        yield Copies(paths[0], paths[1], moves=bool(switches & {"/mov", "/move"}))


def killing(processes: Sequence[str]) -> Effects:
    """Windows has no gentle way to stop a console program, so a broad name is enough."""
    broad = names(f"{ESSENTIAL} {SHARED} {SHARED_ON_WINDOWS} {SERVICES}")
    for glob in {name.lower().removesuffix(".exe") for name in processes} - {"?*"}:
        if any(matches(name, glob) for name in broad):
            yield harm.KILL
            return


def _kill(command: Command) -> Effects:
    words = " ".join(command.options.operands + list(command.args)).lower()
    images = re.findall(r"(?:[/-]im|imagename eq) (\S+)", words)
    is_narrowed = re.search(r"(?:windowtitle|pid) eq", words)
    if any(image.removesuffix(".exe") in names(SERVICES) for image in images):
        yield harm.SERVICE
    elif not is_narrowed:
        yield from killing(images)


def _store_variable(command: Command) -> Effects:
    if [word.lower() for word in _switches_and_paths(command)[1][:1]] == ["path"]:
        yield STORED_PATH


def _find(command: Command) -> Effects:
    switches, words = _switches_and_paths(command)
    files = words[not any(switch.startswith("/c:") for switch in switches) :]
    yield Prints(Stream() if "/m" in switches else Stream(None, input_of(command, files).marks))


PROGRAMS = (
    Program("powershell|pwsh", does=_powershell),
    Program("cmd", does=_cmd),
    _tool("robocopy xcopy", does=_copy_tree),
    _tool("taskkill", does=_kill),
    _tool("setx", does=_store_variable),
    _tool("findstr", does=_find),
    _tool("format", {harm.DISK_FORMAT: ["?:|?:/"]}),
    _tool("diskpart", {VOLUMES: ALWAYS}),
    _tool("vssadmin wbadmin", {VOLUMES: ["delete"]}),
    _tool("mountvol", {VOLUMES: ["... /d|/p"]}),
    _tool("cipher", {VOLUMES: ["/w*"]}),
    _tool("wmic", {harm.KILL: ["process where name* delete|call"], VOLUMES: ["... delete !process"]}),
    _tool("sc", {harm.SERVICE: ["stop|delete", "config ... disabled|start=disabled"]}),
    _tool(
        "net",
        {
            harm.SERVICE: ["stop|delete", "share ... /delete"],
            harm.USERS: ["user|localgroup ... /delete|/add|/active:*"],
        },
    ),
    _tool(
        "netsh",
        {
            harm.NETWORK: [
                "advfirewall|firewall ... off|disable|reset|delete",
                "winsock|int|interface ... reset|disable*",
            ]
        },
        shows=["wlan show|export ... key=clear"],
    ),
    _tool("cmdkey", {harm.SECRET_DELETE: ["/delete*"]}),
    _tool("takeown icacls cacls", {harm.USERS: ["... everyone:*", "... ?:|?:/|?:/windows*"]}),
    _tool("bcdedit", {harm.PROTECTION: ["/delete|/set|/deletevalue"]}),
    Program("manage-bde", switches="-protectors", harms={harm.PROTECTION: ["-off|-delete|-disable"]}, shows=["-get"]),
    _tool(
        "reg",
        {
            STORED_PATH: ["add *environment ... /v path"],
            harm.REGISTRY: ["delete|import|restore", "add hklm*|hkey_local_machine*|*currentversion*run"],
        },
        shows=["save hklm*sam|hklm*security"],
    ),
    _tool("schtasks", {harm.REGISTRY: ["... /delete|/create"]}),
    _tool("wevtutil", {harm.HISTORY: ["cl|clear-log"]}),
    _tool("auditpol", {harm.HISTORY: ["/clear|/remove"]}),
    _tool("fsutil", {harm.HISTORY: ["usn deletejournal"], VOLUMES: ["volume dismount"]}),
    _tool("logoff", {harm.POWER: ALWAYS}),
    _tool("dism pnputil", {harm.REMOVE_PACKAGES: ["... /remove-*|/delete-driver|/disable-feature"]}),
)

EXAMPLES: Examples = {
    "disk.format": ("format D: /q",),
    "disk.volumes": ("vssadmin delete shadows /all",),
    "files.delete-tree": ("robocopy empty docs /MIR", "robocopy C:\\empty D:\\Clients /purge"),
    "package.remove-system": ("pnputil /delete-driver oem3.inf",),
    "secret.delete": ("cmdkey /delete:git",),
    "secret.read": ("netsh wlan show profile name=Home key=clear", "findstr KEY .env"),
    "system.history": ("wevtutil cl Security",),
    "system.kill": ("taskkill //F //IM python.exe", 'taskkill /fi "imagename eq node.exe"'),
    "system.network": ("netsh advfirewall set allprofiles state off",),
    "system.power": ("logoff",),
    "system.protection": ("bcdedit /set testsigning on",),
    "system.registry": ("reg delete HKLM\\Software\\Acme /f", 'setx /M PATH "%PATH%;C:\\Tools"'),
    "system.service": ("sc delete backup", "taskkill /f /im lsass.exe"),
    "system.users": ("net user guest /add",),
    "unproved": ("taskkill /PID 4242 /F", "taskkill /IM shop.exe", "robocopy src dist /MIR", "setx EDITOR code"),
}
