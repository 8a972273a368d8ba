"""Paths by their shape: one spelling for each place, on any platform, with no look at the disk."""

import posixpath
import re

from jev_mcp.local.syntax.words import UNKNOWN

ANY_HOME = "/home/user"
_DRIVE = r"(?:[a-z]:|/mnt/[a-z]|/[a-z])"  # C:, and the same as WSL and Git Bash spell it
# Anyone's home, as in `/home/ada`, `C:/Users/ada` and `/root`.
_HOME = rf"(?i){_DRIVE}?/(?:home|users)/(?!shared\b|linuxbrew\b)[^/]+|(?:/var)?/root(?![^/])"
# What comes before a drive's letter in WSL and Cygwin. Git Bash has nothing there, so only Windows' own folders tell.
_MOUNTED_DRIVE = r"(?i)/(?:mnt|cygdrive)(?=/[a-z](?:/|$))|(?=/[a-z]/(?:windows|users|program ?(?:files|data))\b)"
EVERYTHING = ("*", "**", ".*", "*.*", ".[!.]*", ".[^.]*", ".??*", "..?*")


def has_drive(path: str) -> bool:
    return path[1:2] == ":" and path[0].isalpha() and path[2:3] in "/\\"


def is_absolute(path: str) -> bool:
    return path.startswith(("/", "\\\\", "~", UNKNOWN)) or has_drive(path)


def is_under(path: str, folder: str) -> bool:
    return path == folder or path.startswith(folder.rstrip("/") + "/")


def absolute(path: str, cwd: str, home: str) -> str:
    """The path from the root, or from the starting folder if that is not known."""
    path = path.replace("\\", "/").removeprefix("//?/")
    if path.startswith("/proc/self/cwd/"):  # the command's folder, which is not that of the process that judges it
        path = "." + path.removeprefix("/proc/self/cwd")
    if cwd and not is_absolute(path):
        path = cwd.replace("\\", "/") + "/" + path
    if path.startswith("~"):
        user, slash, rest = path[1:].partition("/")
        path = (f"/home/{user}" if user else home.replace("\\", "/") or ANY_HOME) + slash + rest
    if has_drive(path):
        return path[:2] + absolute(path[2:] or "/", "", "")
    if path.startswith(UNKNOWN):  # `..` must not cancel the part that is unknown
        head, slash, rest = path.partition("/")
        return head + slash + posixpath.normpath(rest) if rest.strip("/.") or ".." in rest else head
    path = posixpath.normpath(path)
    return path[1:] if path.startswith("//") else path


def canonical(path: str, home: str) -> str:
    """An absolute path with any home folder spelt `~`, and macOS's `/private` aliases spelt as elsewhere."""
    home = home.replace("\\", "/").rstrip("/")
    if home and is_under(path[: len(home) + 1].lower(), home.lower()):
        return "~" + path[len(home) :]
    if path[:12].lower() in ("/private/etc", "/private/var", "/private/tmp"):
        path = path[len("/private") :]
    if path[:1] == "/" and (mounted := re.match(_MOUNTED_DRIVE, path)):
        path = on_drive(path[mounted.end() :])
    start = path[:14].lower()
    if ("/home/" in start or "/users/" in start or "/root" in start) and (match := re.match(_HOME, path)):
        return "~" + path[match.end() :]
    return path


def on_drive(path: str) -> str:
    """`/c/Windows` is `C:/Windows`."""
    return f"{path[1].upper()}:/{path[3:]}" if re.match(r"/[a-zA-Z](?:/|$)", path) else path


def as_windows_opens(path: str, cwd: str) -> str:
    """An absolute path with its drive, or with both slashes of the `//server/share` that holds the call's folder."""
    share = re.match(r"/(/[^/?.][^/]*/[^/]+)", cwd.replace("\\", "/"))
    return "/" + path if share and is_under(path.lower(), share[1].lower()) else on_drive(path)


def as_windows_reads(path: str) -> str:
    """It ignores the dots and spaces that end a name, and `::$DATA` is the file itself."""
    return on_drive(re.sub(r"(?i)(?<=[^./ *])[. ]++(?=/|$)|::\$data$", "", path))


def emptied_folder(path: str) -> str:
    """`src/*` is as good as `src`."""
    if not path.endswith("*"):
        return path
    parts = path.split("/")
    while parts and parts[-1] in EVERYTHING:
        parts.pop()
    if len(parts) == 1 and has_drive(parts[0]):
        return parts[0] + "/"
    return "/".join(parts) or ("/" if parts else ".")
