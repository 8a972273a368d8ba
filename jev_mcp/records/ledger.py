"""A JSON Lines file that is only ever added to, by one run at a time, and that survives being killed."""

import json
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO, Any

from jev_mcp.compact import json_line
from jev_mcp.errors import InputError

FORMAT = "jev-mcp answers"
FORMAT_VERSION = 1

_LONGEST_HEADER = 1000


class Ledger:
    """Read `entries` to the end before the first `append`."""

    def __init__(self, path: str, file: IO[bytes]) -> None:
        self.path = path
        self._file = file
        self._end = 0  # of the last whole entry
        self._opening: bytes | None = json_line({"format": FORMAT, "v": FORMAT_VERSION})

    def entries(self) -> Iterator[tuple[int, dict[str, Any]]]:
        """Each entry with its line number. A last line that was cut short is passed over."""
        self._file.seek(0)
        if not (header := self._file.readline(_LONGEST_HEADER)):
            return
        self._check(_parsed(header) or {})
        self._passed(header)
        for number, line in enumerate(self._file, 2):
            if entry := _parsed(line):
                yield number, entry
            elif not line.endswith(b"\n"):
                return
            elif line.strip():
                raise self.damaged(number)
            self._passed(line)

    def append(self, entry: dict[str, Any]) -> None:
        if self._opening is not None:
            self._file.truncate(self._end)
        self._file.write((self._opening or b"") + json_line(entry))
        self._file.flush()
        self._opening = None

    def damaged(self, line: int) -> InputError:
        return InputError(f"{self.path}: line {line} is not a saved answer. Delete that line, and it is asked again.")

    def _passed(self, line: bytes) -> None:
        self._end += len(line)
        self._opening = b"" if line.endswith(b"\n") else b"\n"

    def _check(self, header: dict[str, Any]) -> None:
        if header.get("format") != FORMAT:
            expected = f'its first line lacks "format": "{FORMAT}"'
            raise InputError(f"{self.path} is not a file of saved answers ({expected}), so it is left alone.")
        if header.get("v") != FORMAT_VERSION:
            versions = f"version {header.get('v')!r} of the format, and this jev-mcp reads version {FORMAT_VERSION}"
            raise InputError(f"{self.path} is in {versions}.")


@contextmanager
def open_ledger(path: str, *, writing: bool) -> Iterator[Ledger]:
    with open(path, "a+b" if writing else "rb") as file:
        if writing:
            _lock(path, file)
        yield Ledger(path, file)


def same_file(first: str, second: str) -> bool:
    if os.path.exists(first) and os.path.exists(second):
        return os.path.samefile(first, second)
    return os.path.realpath(first) == os.path.realpath(second)


def _lock(path: str, file: IO[bytes]) -> None:
    """The system drops the lock when the process ends, however it ends."""
    try:
        if sys.platform == "win32":
            import msvcrt

            file.seek(0)
            msvcrt.locking(file.fileno(), msvcrt.LK_NBLCK, 1)
        else:
            import fcntl

            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except (BlockingIOError, PermissionError):
        raise InputError(f"{path} is in use by another run. Wait for it, or name another file.") from None


def _parsed(line: bytes) -> dict[str, Any] | None:
    try:
        entry = json.loads(line)
    except (ValueError, RecursionError):
        return None
    return entry if isinstance(entry, dict) else None
