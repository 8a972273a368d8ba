"""What the scan of a file, or of a piece of one, gives."""

from typing import NamedTuple


class Leak(NamedTuple):
    path: str
    line: int
    kind: str
    commit: str = ""  # that added the line, in a diff of several commits


class Scanned(NamedTuple):
    path: str
    leaks: tuple[Leak, ...] = ()
    binary: bool = False
    error: str = ""  # why it could not be read
