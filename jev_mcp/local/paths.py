"""Paths by their shape: one spelling for each place, on any platform, with no look at the disk."""

import posixpath
import re

UNKNOWN = "\ue000"  # opens the name of a value that the text does not give, such as an outside variable
ANY_HOME = "/home/user"
HOMES = r"(?i)(?:[a-z]:|/mnt/[a-z]|/[a-z])?/(?:home|users)/(?!shared\b|linuxbrew\b)[^/]+|(?:/var)?/root(?![^/])"


def has_drive(path: str) -> bool:
    return path[1:2] == ":" and path[0].isalpha() and path[2:3] in "/"


def is_absolute(path: str) -> bool:
    return path.startswith(("/", "~", UNKNOWN)) or has_drive(path)


def is_glob(path: str) -> bool:
    return "*" in path or "?" in path or "[" in path


def is_under(path: str, folder: str) -> bool:
    return path == folder or path.startswith(folder.rstrip("/") + "/")


def absolute(path: str, cwd: str, home: str) -> str:
    """The path from the root, or from the starting folder if that is not known."""
    path = path.replace("\\", "/").removeprefix("//?/")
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
    if home and is_under(path, home):
        return "~" + path[len(home) :]
    if path.startswith(("/private/etc", "/private/var", "/private/tmp")):
        path = path.removeprefix("/private")
    lowered = path[:14].lower()
    if ("/home/" in lowered or "/users/" in lowered or "/root" in lowered) and (match := re.match(HOMES, path)):
        return "~" + path[match.end() :]
    return path


def matches(name: str, pattern: str) -> bool:
    """Whether the name fits the glob. The common shapes need no regular expression."""
    if not is_glob(pattern):
        return name == pattern
    head, _, tail = pattern.partition("*")
    if not is_glob(head + tail) and "*" in pattern:
        return len(name) >= len(head) + len(tail) and name.startswith(head) and name.endswith(tail)
    from fnmatch import fnmatchcase

    return len(pattern) < 1000 and fnmatchcase(name, pattern)
