"""The copies on disk, and their expiry.

Each copy is a folder that holds its record and all of its content, and it appears by one rename. Equal content is
shared by hard links, which meet in `content/`. So no copy depends on any name outside its own folder: nothing needs a
lock, and neither a kill nor an expiry can take content from a copy that is being made.
"""

import json
import os
import re
import time
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, NamedTuple

from jev_mcp.config import places
from jev_mcp.copies.content import blake2b, digest_of

FORMAT_VERSION = 1
DAYS = 14
MOST_BYTES = 2_000_000_000
ID_CHARS = 8

_RECORD = "copy.json"
_NAME = r"\d{19}-\d+-[0-9a-f]{32}"  # when it was made, in nanoseconds; the room that it takes; a digest of its record
_DRAFT_NAME = r"\d{19}-[0-9a-f]+\.draft"
_DRAFT_SECONDS = 3600
_IN_USE_SECONDS = 60  # so young a copy never makes room for another, since its call may not have run yet
_EXPIRY_SECONDS = 1  # a hook is waiting; the next expiry does the rest
_BLOCK_BYTES = 4096


class Entry(NamedTuple):
    """A file, a link or a folder, as it was."""

    path: str
    mode: int
    owner: tuple[int, int]
    size: int = 0
    content: str = ""  # of a file: the digest, which names it in the copy's folder
    link: str = ""  # of a link: what it points to


class Copy(NamedTuple):
    cwd: str
    call: str  # masked
    files: tuple[Entry, ...]
    folders: tuple[Entry, ...]  # all those above the files
    name: str = ""  # of its folder, once it is stored

    @property
    def id(self) -> str:
        return _digest_in(self.name)[:ID_CHARS]

    @property
    def time(self) -> float:
        return _time_in(self.name)

    def content_of(self, file: Entry) -> str:
        return _path(self.name, file.content)


def folder() -> str:
    return os.path.join(places.state_folder(), "copies")


def newest_first() -> Iterator[Copy]:
    """Every copy that can be read. Those of a later format are passed over."""
    return filter(None, map(_read, _names()))


def new_draft() -> str:
    """An empty folder, in which a copy is put together."""
    draft = _path(f"{time.time_ns()}-{os.urandom(4).hex()}.draft")
    for each in (places.state_folder(), folder(), _path("content"), draft):
        os.makedirs(each, mode=0o700, exist_ok=True)
    return draft


def share(file: str, digest: str) -> None:
    """Have a draft's file take no room of its own, where equal content is stored and there are hard links."""
    shared, spare = _path("content", digest), file + ".link"
    with suppress(OSError):
        try:
            os.link(file, shared)
        except FileExistsError:
            if digest_of(shared) == digest:
                os.link(shared, spare)
                os.replace(spare, file)


def publish(draft: str, copy: Copy) -> Copy:
    """Turn a draft into a copy, which takes the place of any equal one: two hooks may meet the same call."""
    for unused in {*os.listdir(draft)} - {file.content for file in copy.files}:
        with suppress(PermissionError):  # on Windows, while another hook reads the same content
            os.unlink(os.path.join(draft, unused))
    entries = {part: [entry._asdict() for entry in getattr(copy, part)] for part in ("files", "folders")}
    record = json.dumps({"v": FORMAT_VERSION, "cwd": copy.cwd, "call": copy.call, **entries})
    places.write_atomically(os.path.join(draft, _RECORD), record)
    digest = blake2b([record.encode()], 16)
    name = f"{time.time_ns()}-{sum(_room_by_file(draft).values())}-{digest}"
    try:
        os.rename(draft, _path(name))
    except FileExistsError:  # Windows' clock is coarse enough to give two equal copies one name
        discard(draft)
    names = _names()
    for older in [each for each in names if each.endswith(digest)][1:]:
        _remove(older)
    if _past_the_room(names):
        expire()
    return copy._replace(name=name)


def discard(draft: str) -> None:
    _remove(os.path.basename(draft))
    _drop_unused_content()


def expire() -> None:
    """Delete what is too old, what a killed process has left, and the oldest of what does not fit. Never raises."""
    names, deadline = _names(), time.monotonic() + _EXPIRY_SECONDS
    abandoned = [name for name in _names(_DRAFT_NAME) if _age(name) > _DRAFT_SECONDS]
    too_old = [name for name in names if _age(name) > DAYS * 86_400]
    for name in sorted({*abandoned, *too_old, *_past_the_room(names)}):
        if time.monotonic() < deadline:
            _remove(name)
    _drop_unused_content()


def _past_the_room(names: list[str]) -> list[str]:
    # The names tell the most that it can be, which nearly always spares a look at every file.
    if sum(int(name.split("-")[1]) for name in names) > MOST_BYTES:
        seen: set[tuple[int, int]] = set()
        room = 0
        for position, name in enumerate(names):
            files = _room_by_file(_path(name))
            room += sum(size for file, size in files.items() if file not in seen)
            seen.update(files)
            if room > MOST_BYTES:
                return [older for older in names[position:] if _age(older) > _IN_USE_SECONDS]
    return []


def _room_by_file(place: str) -> dict[tuple[int, int], int]:
    rooms = {}
    with suppress(OSError):
        for status in (os.stat(os.path.join(place, name)) for name in os.listdir(place)):
            rooms[status.st_dev, status.st_ino] = max(status.st_size, _BLOCK_BYTES)
    return rooms


def _remove(name: str) -> None:
    """The record goes first, so that half a copy is never listed."""
    for file in (_RECORD, *_listed(_path(name))):
        with suppress(OSError):
            os.unlink(_path(name, file))
    with suppress(OSError):
        os.rmdir(_path(name))


def _drop_unused_content() -> None:
    for digest in _listed(_path("content")):
        with suppress(OSError):
            if os.stat(_path("content", digest)).st_nlink == 1:
                os.unlink(_path("content", digest))


def _read(name: str) -> Copy | None:
    with suppress(OSError, ValueError, TypeError, KeyError), open(_path(name, _RECORD), "rb") as file:
        data = file.read()
        if blake2b([data], 16) == _digest_in(name):
            record: dict[str, Any] = json.loads(data)
            if record["v"] == FORMAT_VERSION:
                files, folders = (tuple(Entry(**each) for each in record[part]) for part in ("files", "folders"))
                return Copy(record["cwd"], record["call"], files, folders, name)
    return None


def _names(pattern: str = _NAME) -> list[str]:
    """Newest first."""
    names = _listed(folder())
    return sorted(filter(re.compile(pattern).fullmatch, names), reverse=True) if names else []


def _listed(place: str) -> list[str]:
    try:
        return os.listdir(place)
    except OSError:
        return []


def _path(*names: str) -> str:
    return os.path.join(folder(), *names)


def _digest_in(name: str) -> str:
    return name.rpartition("-")[2]


def _time_in(name: str) -> float:
    return int(name.partition("-")[0]) / 1e9


def _age(name: str) -> float:
    return time.time() - _time_in(name)
