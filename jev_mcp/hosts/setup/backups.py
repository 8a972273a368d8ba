"""Copies of a host's settings from before jev-mcp changed them. They may hold tokens, so none lies in a project."""

import os

from jev_mcp.config import places
from jev_mcp.hosts.hooks.store import digest
from jev_mcp.hosts.setup.owners import make_folder


def exists_for(path: str) -> bool:
    return os.path.exists(_place(path, "first"))


def keep(path: str, text: str) -> str:
    """Returns the copy's path. A file's first copy stays for good, and each later one replaces the one before it."""
    backup = _place(path, "latest" if exists_for(path) else "first")
    try:
        make_folder(os.path.dirname(backup))
        places.write_atomically(backup, text, owner=os.stat(path))
    except OSError as error:
        raise ValueError(f"no copy of it can be kept in {os.path.dirname(backup)} ({error.strerror})") from None
    return backup


def _place(path: str, which: str) -> str:
    name = f"{os.path.basename(path).lstrip('.')}-{digest(os.path.realpath(path))[:12]}.{which}.bak"
    return os.path.join(places.state_folder(), "backups", name)
