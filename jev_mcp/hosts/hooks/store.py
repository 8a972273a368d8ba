"""What one hook process leaves for the next: small, private JSON files that expire.

A verdict matters more than any of them, so nothing here raises when the disk is full or read-only.
"""

import json
import os
import time
from contextlib import suppress
from hashlib import blake2b
from typing import Any

from jev_mcp.config import places

FORMAT_VERSION = 1
MINUTE, HOUR, DAY = 60, 3600, 86_400

LIFETIMES = {
    "requests": DAY,  # the user's latest words in a conversation
    "notices": DAY,  # waiting for the next event
    "made": DAY,  # the files that the agent made in a conversation
    "told": 7 * DAY,  # what is said once in a conversation
    "heard": 7 * DAY,  # when each host last ran a hook
    "calls": 10 * MINUTE,  # which hook met a call first
    "prompts": DAY,  # the journal's record of each call that the user has not been seen to approve
    "denied": HOUR,  # calls that the user may approve
    "asked": 7 * DAY,  # the exceptions that would end a prompt for good
    "approved": 10 * MINUTE,
    "spent": 10 * MINUTE,
    "turns": MINUTE,  # one for each request to Jev
    "outages": HOUR,
    "swept": 10 * MINUTE,
}


def digest(*parts: Any) -> str:
    """A safe file name for any JSON values."""
    return blake2b(json.dumps(parts, sort_keys=True).encode(), digest_size=16).hexdigest()


def unique_name() -> str:
    """Sorts by time."""
    return f"{time.time_ns()}-{os.urandom(4).hex()}"


def read(kind: str, name: str) -> dict[str, Any]:
    """Empty unless the record is there, whole, of this format and not expired."""
    with suppress(OSError, ValueError, RecursionError):
        if not _expired(kind, name):
            with open(_path(kind, name), "rb") as file:
                record = json.load(file)
            if isinstance(record, dict) and record.get("v") == FORMAT_VERSION:
                return record
    return {}


def write(kind: str, name: str, /, **fields: Any) -> bool:
    try:
        places.write_atomically(_path(kind, name), _encoded(fields))
    except OSError:
        return False
    return True


def claim(kind: str, name: str, /, **fields: Any) -> bool | None:
    """Write a record unless there is one. True for exactly one of the processes that try; None if none can."""
    with suppress(OSError):
        if _expired(kind, name):
            remove(kind, name)
    try:
        with open(places.open_private(_path(kind, name), os.O_WRONLY | os.O_EXCL), "wb") as file:
            file.write(_encoded(fields).encode())
    except OSError as error:
        return False if isinstance(error, FileExistsError) else None
    return True


def remove(kind: str, name: str) -> bool:
    try:
        os.unlink(_path(kind, name))
    except OSError:
        return False
    return True


def names(kind: str) -> list[str]:
    """Those of the records, without drafts and what other programs leave, such as .DS_Store."""
    return sorted(name for name in _files(kind) if name.replace("-", "").isalnum())


def sweep() -> None:
    """Delete what has expired, if that has not been done lately, kept copies included."""
    if claim("swept", "last"):
        from jev_mcp.copies.store import expire

        expire()
        for kind in LIFETIMES:
            for name in _files(kind):
                with suppress(OSError):
                    if _expired(kind, name):
                        remove(kind, name)


def _files(kind: str) -> list[str]:
    try:
        with os.scandir(_path(kind, "")) as entries:
            return [entry.name for entry in entries if entry.is_file()]
    except OSError:
        return []


def _path(kind: str, name: str) -> str:
    return os.path.join(places.state_folder(), "hooks", kind, name)


def _expired(kind: str, name: str) -> bool:
    # A date in the future must not make a record last longer.
    return not -MINUTE < time.time() - os.path.getmtime(_path(kind, name)) < LIFETIMES[kind]


def _encoded(fields: dict[str, Any]) -> str:
    return json.dumps({"v": FORMAT_VERSION, **fields})
