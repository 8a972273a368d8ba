"""Where a path really is, and what is there. Paths are absolute and spelt with `/`."""

import os
import posixpath
import stat
import sys
from collections.abc import Iterator

from jev_mcp.disk.limits import Allowance


def real(path: str) -> str:
    return os.path.realpath(path).replace(os.sep, "/")


def real_entry(path: str) -> str:
    """Follows the links among the folders, but not one that the path itself names."""
    folder, name = posixpath.split(path)
    return posixpath.join(real(folder), name) if name and os.path.islink(path) else real(path)


def upwards(path: str) -> Iterator[str]:
    """The path, and each folder above it."""
    yield path
    while path != (parent := os.path.dirname(path)):
        yield (path := parent)


def is_folder(path: str) -> bool:
    """A link to a folder is none, and neither is a junction."""
    try:
        status = os.lstat(path)
    except (FileNotFoundError, NotADirectoryError):
        return False
    if sys.platform == "win32" and status.st_reparse_tag == stat.IO_REPARSE_TAG_MOUNT_POINT:
        return False
    return stat.S_ISDIR(status.st_mode)


def entries(folder: str, allowance: Allowance) -> tuple[list[str], list[str]]:
    """The names of the folders in it, and of everything else."""
    folders: list[str] = []
    others: list[str] = []
    with os.scandir(folder) as found:
        for count, entry in enumerate(found, 1):
            descends = entry.is_dir(follow_symlinks=False) and (os.name != "nt" or is_folder(entry.path))
            (folders if descends else others).append(entry.name)
            if count % 1000 == 0:
                allowance.spend(entries=1000)
    allowance.spend(entries=(len(folders) + len(others)) % 1000)
    return folders, others


def roots_around(path: str) -> Iterator[str]:
    """The top folders of the repositories that hold the path, the nearest first."""
    return (folder for folder in upwards(path) if os.path.lexists(posixpath.join(folder, ".git")))
