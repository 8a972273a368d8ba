"""The names that a glob finds, and that a folder or an archive holds."""

import os
import posixpath
from collections.abc import Iterator
from fnmatch import fnmatch

from jev_mcp.disk import limits
from jev_mcp.disk.limits import Allowance, Unsure
from jev_mcp.disk.real_paths import entries


def is_glob(text: str) -> bool:
    return any(character in text for character in "*?[")


def expand(glob: str, allowance: Allowance) -> list[str]:
    """A name such as `[id]` also finds itself, since it may have been quoted."""
    if "[:" in glob:
        raise Unsure("a class of characters that only a shell knows")
    drive, rest = os.path.splitdrive(glob)
    parts = rest.rstrip("/").split("/")[1:]
    if parts[-1:] == ["**"]:
        parts.append("*")
    found, hidden_too = {drive + "/"}, False
    for part in parts:
        folders = filter(os.path.isdir, found)
        if part == "**":
            found, hidden_too = {inner for folder in folders for inner, _ in _walk(folder, allowance)}, True
        else:
            found = {posixpath.join(at, name) for at in folders for name in _matches(at, part, hidden_too, allowance)}
    if len(found) > limits.MAX_FILES:
        raise Unsure("too many matches")
    if glob.endswith("/"):
        return sorted(posixpath.join(path, "") for path in found if os.path.isdir(path))
    return sorted(filter(os.path.lexists, found))


def _matches(folder: str, part: str, hidden_too: bool, allowance: Allowance) -> list[str]:
    allowance.spend(entries=1)
    if not is_glob(part):
        return [part]
    folders, others = entries(folder, allowance)
    names = (name for name in folders + others if hidden_too or part[0] == "." or name[0] != ".")
    pattern = part.replace("[^", "[!")
    return [name for name in names if name == part or fnmatch(name, pattern)]


def _walk(top: str, allowance: Allowance) -> Iterator[tuple[str, list[str]]]:
    """Each folder with its files and links."""
    waiting = [top]
    while waiting:
        folder = waiting.pop()
        folders, others = entries(folder, allowance)
        waiting += (posixpath.join(folder, name) for name in folders)
        yield folder, others


def files_in(path: str, allowance: Allowance) -> list[str]:
    if os.path.isdir(path):
        top = posixpath.join(path, "")
        return sorted(posixpath.join(at, name)[len(top) :] for at, names in _walk(top, allowance) for name in names)
    if not os.path.isfile(path):
        raise Unsure("neither a folder nor an archive")
    from jev_mcp.disk.archives import members  # slow to load

    names = {posixpath.normpath(name) for name in members(path, allowance)}
    if any(name.startswith(("/", "../")) for name in names):
        raise Unsure("where it lands depends on the program that unpacks it")
    return sorted(names)
