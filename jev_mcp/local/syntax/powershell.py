"""PowerShell and cmd. Their text is respelt for the sh parser, which is close enough to find the commands."""

import re

from jev_mcp.local.syntax.sh import parse_sh
from jev_mcp.local.syntax.tree import Script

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


def parse_powershell(text: str, depth: int) -> tuple[Script, bool]:
    script, doubtful = parse_sh(_as_posix(text), depth)
    return script, doubtful or not re.fullmatch(r"[\w \t./\\:|;=*-]*", text, re.ASCII)


def _as_posix(text: str) -> str:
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
