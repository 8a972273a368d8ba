"""Copies of a host's settings from before jev-mcp changed them. They may hold tokens, so none lies in a project."""

import json
import os
from contextlib import suppress

from jev_mcp.config import places
from jev_mcp.hosts.hooks.store import digest
from jev_mcp.hosts.setup.owners import make_file, make_folder

FORMAT_VERSION = 1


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


def note_install(path: str, text: str, backup: str) -> None:
    """Remember that jev-mcp alone made this text from that backup, or from nothing."""
    with suppress(OSError):  # `uninstall` then restores the values, if not every byte
        make_file(_note(path), json.dumps({"v": FORMAT_VERSION, "written": digest(text), "backup": backup}))


def forget_install(path: str) -> None:
    with suppress(OSError):
        os.unlink(_note(path))


def before_install(path: str, text: str) -> str | None:
    """The backup that this text was made from, or "" if there was no file. None if anyone has changed it since."""
    with suppress(OSError, ValueError):
        note = json.loads(places.read_bytes(_note(path)))
        for backup in ("", *filter(os.path.exists, (_place(path, "first"), _place(path, "latest")))):
            if note == {"v": FORMAT_VERSION, "written": digest(text), "backup": backup}:
                return backup
    return None


def _place(path: str, which: str) -> str:
    return os.path.join(places.state_folder(), "backups", f"{_name(path)}.{which}.bak")


def _note(path: str) -> str:
    return os.path.join(places.state_folder(), "installs", f"{_name(path)}.json")


def _name(path: str) -> str:
    return f"{os.path.basename(path).lstrip('.')}-{digest(os.path.realpath(path))[:12]}"
