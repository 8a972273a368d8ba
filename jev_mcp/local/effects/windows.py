"""PowerShell and cmd. Their text is respelt for the shell parser, which is close enough to find the commands."""

import re

from jev_mcp.local.effects.shells import unseen_code
from jev_mcp.local.paths import UNKNOWN, has_drive
from jev_mcp.local.places import may_show
from jev_mcp.local.shell.command import MANY, Command, Effects, Launch
from jev_mcp.local.shell.options import names
from jev_mcp.local.shell.state import NO_MARKS, Stream, mark
from jev_mcp.local.targets import deleting, write_back, writing

FOLDERS = {
    "userprofile": "~",
    "home": "~",
    "homepath": "~",
    "appdata": "~/AppData/Roaming",
    "localappdata": "~/AppData/Local",
    "temp": "~/AppData/Local/Temp",
    "tmp": "~/AppData/Local/Temp",
    "systemdrive": "C:",
    "systemroot": "C:/Windows",
    "windir": "C:/Windows",
    "programfiles": "C:/ProgramFiles",
    "programdata": "C:/ProgramData",
    "profile": "~/Documents/PowerShell/profile.ps1",
}
READ_ONLY = (
    "get-childitem gci dir get-location get-date get-process get-service get-command get-item test-path resolve-path "
    "write-output write-host get-content select-object measure-object sort-object format-table format-list ls cat "
    "pwd echo cd set-location type select-string"
)
DOWNLOADS = r"(?i)DownloadString|\b(?:iwr|irm|Invoke-WebRequest|Invoke-RestMethod)\b"
VALUED = ("-filter", "-include", "-exclude", "-erroraction", "-ea", "-value", "-encoding")


def is_plain(text: str) -> bool:
    """Whether the text means the same to PowerShell, cmd and the shell parser."""
    return re.fullmatch(r"[\w \t./\\:|;=*-]*", text, re.ASCII) is not None


def as_posix(text: str) -> str:
    def folder(match: re.Match[str]) -> str:
        name = match[1] or match[2] or match[3]
        return FOLDERS.get(name.lower(), "$" + name)

    text = re.sub(r"(?i)\$env:(\w+)\s*=\s*", r"\1=", text)
    text = re.sub(r"(?i)\$\{?env:(\w+)\}?|%(\w+)%|\$(home|profile)\b", folder, text)
    text = re.sub(r"[`^]\r?\n", " ", text).replace("\\", "/").replace("`", "").replace("^", "")
    text = re.sub(r"(?m)^(\s*)\$(\w+)\s*=\s*", r"\1\2=", text)
    # Outside strings, a script block holds commands and a bracketed argument is a substitution.
    respelt = {"{": ";", "}": ";", " (": " $(", ",": " "}
    return re.sub(r"""'[^']*'|"[^"]*"|\$\{\w+\}|[{},]| \(""", lambda match: respelt.get(match[0], match[0]), text)


def only_reads(command: Command) -> bool:
    paths = (command.shell.resolve(arg) for arg in command.args if arg[:1] != "-")
    providers = any(":" in arg and not has_drive(arg) for arg in command.args)  # `env:` lists the environment
    shares = any(arg.startswith("//") for arg in command.args)  # to open one sends the user's login to its host
    return command.words[0].lower() in names(READ_ONLY) and not (providers or shares) and all(map(may_show, paths))


def _has(command: Command, parameter: str, shortest: int = 2) -> bool:
    """PowerShell takes any start of a parameter's name, in any case."""
    given = (arg.lower().removesuffix(":" + UNKNOWN + "{true}") for arg in command.args)
    return any(len(arg) >= shortest and parameter.startswith(arg) for arg in given)


def _paths(command: Command) -> list[str]:
    args = command.args
    return [
        arg
        for before, arg in zip(["", *args], args, strict=False)
        if arg[:1] != "-" and before.lower() not in VALUED and not re.fullmatch(r"(?:/[a-zA-Z](?::\S+)?)+", arg)
    ]


def _as_written(command: Command, args: list[str]) -> str:
    """The last arguments as text. POSIX rules take backslashes for escapes, so those that they read are read anew."""
    misread = not command.shell.windows and len(command.source) > len(args) > 0
    return " ".join(command.source[-len(args) :] if misread else args)


def reread(command: Command) -> Effects:
    if not command.shell.windows:
        yield Launch(f"{command.program} {_as_written(command, command.args)}", windows=True)


def shell(command: Command) -> Effects:
    args = command.args
    if command.program in ("iex", "invoke-expression"):
        fetches = re.search(DOWNLOADS, " ".join(command.source))
        downloads = mark("download", fetches[0]) if fetches else NO_MARKS
        yield from unseen_code(command, command.stdin.marks | command.marks | downloads)
        yield Launch(" ".join(args) or command.stdin.text or "", windows=True)
        return
    if command.program == "start-process":
        yield Launch(" ".join(arg for arg in args if arg[:1] != "-" or " " in arg), windows=True)
        return
    for index, arg in enumerate(args):
        flag = "-" + arg.lower().lstrip("/-") if arg[:1] in ("-", "/") else ""
        if len(flag) > 1 and ("-encodedcommand".startswith(flag) or flag == "-ec") and args[index + 1 :]:
            yield from unseen_code(command, mark("decoded", command.program))
            yield Launch(_decoded(args[index + 1]), windows=True)
            return
        if flag in ("-k", "-r") or (len(flag) > 1 and "-command".startswith(flag)) or " " in arg:
            rest = args[index + (" " not in arg) :]
            yield Launch(_as_written(command, rest) if len(rest) > 1 else "".join(rest), windows=True)
            return
    yield from unseen_code(command, command.stdin.marks)
    yield Launch(command.stdin.text or "", windows=True)


def _decoded(text: str) -> str:
    import binascii

    try:
        return binascii.a2b_base64(text).decode("utf-16-le", errors="replace")
    except ValueError:
        return ""


def remove(command: Command) -> Effects:
    switches = "".join(arg.lower() for arg in command.args if len(arg) < 7 and arg[:1] == "/" and arg[2:3] in "/")
    recursive = "/s" in switches or _has(command, "-recurse") or not names("-rf -fr -s").isdisjoint(command.args)
    paths = _paths(command)
    if not command.shell.windows:
        if command.program == "rm" or (command.program == "rmdir" and not recursive):
            return
        if paths:
            yield from reread(command)
            return
    if _has(command, "-whatif", 3):
        return
    for path in paths or (command.stdin.text or MANY).splitlines():
        if path.upper().startswith(("HKLM:", "HKCU:")):
            yield command.finding("system.registry", "ask", "deletes registry keys.")
        else:
            yield from deleting(command, MANY if path == UNKNOWN + "{_}" else path, recursive)


def write(command: Command) -> Effects:
    if not command.shell.windows:
        yield from reread(command)
    elif not _has(command, "-whatif", 3):
        yield from write_back(command, Stream(" ".join([*command.args, command.stdin.text or ""])))
        paths = _paths(command)
        for path in paths[-1:] if command.program.endswith("-item") else paths[:1]:
            yield from writing(command, path)
