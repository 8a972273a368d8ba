"""Past verdicts, as JSON Lines in the state folder. Many processes append at once, each record in one write."""

import json
import os
import re
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any, Literal

from jev_mcp.config import places

Outcome = Literal["ran", "asked", "denied", "approved", "kept"]

FORMAT_VERSION = 2  # records of version 1 have no host, project or outcome
SEGMENT_BYTES = 2 << 20
FULL_SEGMENTS_KEPT = 4
TURN_SECONDS = 2

_SEGMENT_NAME = r"journal-\d+-\d+\.jsonl"  # when it was set aside, and by which process


def path() -> str:
    return os.path.join(places.state_folder(), "journal.jsonl")


def timestamp(seconds: float) -> str:
    return time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(seconds))


def append(fields: dict[str, Any]) -> None:
    """Add a record, which must already be masked. A verdict matters more than its record, so this never raises."""
    record = {"v": FORMAT_VERSION, "time": timestamp(time.time()), **fields}
    line = json.dumps(record).encode() + b"\n"
    with suppress(OSError), _turn():
        descriptor = places.open_private(path(), os.O_RDWR | os.O_APPEND)
        try:
            size = os.lseek(descriptor, 0, os.SEEK_END)
            os.lseek(descriptor, max(0, size - 1), os.SEEK_SET)
            torn = os.read(descriptor, 1) not in (b"", b"\n")
            os.write(descriptor, b"\n" + line if torn else line)
        finally:
            os.close(descriptor)
        if size + len(line) >= SEGMENT_BYTES:
            _set_aside()


def settle(record: str, outcome: Outcome) -> None:
    """Say what has since become of the call whose record has this `id`."""
    append({"settles": record, "outcome": outcome})


def newest_first() -> Iterator[dict[str, Any]]:
    """Every readable record, each with its latest outcome."""
    settled: dict[str, dict[str, Any]] = {}
    for line in _lines():
        if "settles" in line:
            settled[str(line["settles"])] = {"outcome": line.get("outcome")}
        else:
            yield line | settled.pop(str(line.get("id")), {})


def _lines() -> Iterator[dict[str, Any]]:
    """Torn ones, and those of a later format, are passed over."""
    for segment in (path(), *_full_segments()):
        try:
            with open(segment, "rb") as file:
                lines = file.readlines()
        except (FileNotFoundError, NotADirectoryError):
            continue
        for line in reversed(lines):
            with suppress(ValueError):
                record = json.loads(line)
                if isinstance(record, dict) and record.get("v") in range(1, FORMAT_VERSION + 1) and "time" in record:
                    yield record


@contextmanager
def _turn() -> Iterator[None]:
    """Windows appends in two steps, a seek and a write, and renames no open file. So writers there take turns."""
    if sys.platform == "win32":
        import msvcrt

        with open(places.open_private(path() + ".lock", os.O_RDWR), "rb") as lock:
            deadline, held = time.monotonic() + TURN_SECONDS, False
            while not held and time.monotonic() < deadline:  # a stuck writer must not hold up a verdict
                try:
                    msvcrt.locking(lock.fileno(), msvcrt.LK_NBLCK, 1)  # LK_LOCK sleeps a second between tries
                    held = True
                except PermissionError:
                    time.sleep(0.001)
            try:
                yield
            finally:
                if held:
                    msvcrt.locking(lock.fileno(), msvcrt.LK_UNLCK, 1)
    else:
        yield


def _set_aside() -> None:
    # Each full segment gets a name of its own, so writers that race here overwrite nothing.
    if os.path.getsize(path()) >= SEGMENT_BYTES:
        os.rename(path(), os.path.join(places.state_folder(), f"journal-{time.time_ns()}-{os.getpid()}.jsonl"))
        for segment in _full_segments()[FULL_SEGMENTS_KEPT:]:
            os.unlink(segment)


def _full_segments() -> list[str]:
    folder = places.state_folder()
    names = os.listdir(folder) if os.path.isdir(folder) else []
    return [os.path.join(folder, name) for name in sorted(names, reverse=True) if re.fullmatch(_SEGMENT_NAME, name)]
