"""Making a copy. A file is in it whole and as it now is, or it is left out with the cause."""

import os
import stat
import sys
import time
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from jev_mcp.config import places
from jev_mcp.copies import store
from jev_mcp.copies.content import digest_of, duplicate
from jev_mcp.copies.store import Copy, Entry
from jev_mcp.disk.credentials import UnnamedCredentials
from jev_mcp.local.paths import holds_guarded, is_credential, resolved
from jev_mcp.local.scene import Scene

MOST_FILES = 5000
MOST_BYTES = 200_000_000
SECONDS = 3

_CHANGED = "it changed while it was being copied"
_CREDENTIAL = "it is a credential file"


class Kept(NamedTuple):
    copy: Copy | None
    left_out: dict[str, str]  # for each path as it was given, why


def keep(paths: Iterable[str], cwd: str, call: str, *, all_or_none: bool = False) -> Kept:
    """Never raises. The `call` must be masked already."""
    deadline = time.monotonic() + SECONDS
    real = {path: _with_real_folder(path) for path in paths}
    left_out = dict(never_kept(real.values()))
    wanted = _that_fit([path for path in dict.fromkeys(real.values()) if path not in left_out], left_out)
    copy, draft = None, ""
    if wanted and not (all_or_none and left_out):
        try:
            draft = store.new_draft()
            files = _copied(wanted, draft, deadline, left_out)
            if files and not (all_or_none and left_out):
                copy = store.publish(draft, Copy(os.path.realpath(cwd), call, files, _folders_of(files)))
        except OSError as error:
            left_out = dict.fromkeys(wanted, f"{store.folder()} cannot be written ({error.strerror})") | left_out
    if draft and not copy:
        store.discard(draft)
    return Kept(copy, {path: left_out[place] for path, place in real.items() if place in left_out})


def never_kept(paths: Iterable[str]) -> Iterator[tuple[str, str]]:
    """With the cause. The agent may run `undo`, which must not bring an older state of the guard back."""
    scene = Scene(home=places.home(), guarded=places.guarded(), platform=sys.platform)
    for path in paths:
        if is_credential(spelt := resolved(path, "", scene)):
            yield path, _CREDENTIAL
        elif holds_guarded(spelt, scene):
            yield path, "it controls this guard"


def folders_above(path: str) -> Iterator[str]:
    while path != (path := os.path.dirname(path)):
        yield path


def _with_real_folder(path: str) -> str:
    folder, name = os.path.split(path)
    return os.path.join(os.path.realpath(folder), name)


def _that_fit(paths: list[str], left_out: dict[str, str]) -> dict[str, os.stat_result]:
    """The smallest go first, so that one large file does not cost the others their place."""
    fitting: dict[str, os.stat_result] = {}
    found, size = {}, 0
    for path in paths:
        try:
            found[path] = os.lstat(path)
        except OSError as error:
            left_out[path] = f"it cannot be read ({error.strerror})"
    for path, status in sorted(found.items(), key=lambda item: item[1].st_size):
        size += status.st_size
        if not (stat.S_ISREG(status.st_mode) or stat.S_ISLNK(status.st_mode)):
            left_out[path] = "it is neither a file nor a link"
        elif size > MOST_BYTES or len(fitting) == MOST_FILES:
            left_out[path] = f"a copy holds at most {MOST_FILES:,} files and {MOST_BYTES // 10**6} MB"
        else:
            fitting[path] = status
    return fitting


def _copied(
    wanted: dict[str, os.stat_result], draft: str, deadline: float, left_out: dict[str, str]
) -> tuple[Entry, ...]:
    files, credentials = [], UnnamedCredentials()
    for number, (path, status) in enumerate(wanted.items()):
        try:
            if time.monotonic() > deadline:
                raise OSError(0, f"copying took more than {SECONDS} s")
            if credentials.include(path):
                raise OSError(0, _CREDENTIAL)
            entry = _entry(path, status)._replace(size=status.st_size)
            if stat.S_ISLNK(status.st_mode):
                files.append(entry._replace(link=os.readlink(path)))
            else:
                files.append(entry._replace(content=_store_content(path, os.path.join(draft, f"{number}.part"))))
        except OSError as error:
            left_out[path] = f"copying failed ({error.strerror})" if error.errno else str(error.strerror)
    # Only now, since the first file may change while the last is being copied.
    left_out |= {file.path: _CHANGED for file in files if _has_changed(file.path, wanted[file.path])}
    return tuple(sorted(file for file in files if file.path not in left_out))


def _store_content(path: str, part: str) -> str:
    duplicate(path, part)
    digest = digest_of(part)
    if digest != digest_of(path):  # a file's times are too coarse to show every write
        raise OSError(0, _CHANGED)
    if not os.path.exists(whole := os.path.join(os.path.dirname(part), digest)):
        os.rename(part, whole)  # first, since Windows renames no file that another hook reads through a hard link
        store.share(whole, digest)
    return digest


def _has_changed(path: str, before: os.stat_result) -> bool:
    try:
        now = os.lstat(path)
    except OSError:
        return True
    return any(getattr(now, part) != getattr(before, part) for part in ("st_ino", "st_size", "st_mtime_ns"))


def _folders_of(files: tuple[Entry, ...]) -> tuple[Entry, ...]:
    folders = sorted({folder for file in files for folder in folders_above(file.path)})
    return tuple(_entry(folder, os.stat(folder)) for folder in folders)


def _entry(path: str, status: os.stat_result) -> Entry:
    return Entry(path, stat.S_IMODE(status.st_mode), (status.st_uid, status.st_gid))
