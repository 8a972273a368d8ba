"""What a file holds, and how much of that is nowhere else."""

import os
import stat
from collections import Counter
from collections.abc import Sequence

from jev_mcp.disk import limits
from jev_mcp.disk.limits import Allowance, Unsure

SAMPLE = 8000  # git too takes a file for binary if it has a NUL this early


def is_text(data: bytes) -> bool:
    return b"\0" not in data[:SAMPLE]


def read(path: str, allowance: Allowance, binary_too: bool = True) -> bytes:
    """Of a link, where it points, as git stores it. Without `binary_too`, only the start of what is no text."""
    status = os.lstat(path)
    if stat.S_ISLNK(status.st_mode):
        return os.fsencode(os.readlink(path))
    if not stat.S_ISREG(status.st_mode):
        raise Unsure("opening a pipe or a device could wait for ever")
    with open(path, "rb") as file:
        start = file.read(SAMPLE)
        if len(start) < SAMPLE or not (binary_too or is_text(start)):
            return start
        if status.st_size > limits.MAX_FILE_BYTES:
            raise Unsure("too large to read")
        allowance.spend(size=status.st_size)
        return start + file.read(status.st_size)


def lines_lost(data: bytes, saved: Sequence[bytes], replacement: bytes | None) -> tuple[int, bool]:
    """The unsaved lines that go, and whether that is most of what is unsaved."""
    if not is_text(data):
        return 0, data != replacement
    if not saved and replacement is None:
        return data.count(b"\n") + (data[-1:] not in b"\n"), True
    present = unsaved = _lines(data)
    for version in saved:
        unsaved = unsaved & (present - _lines(version))
    if replacement is None:
        return unsaved.total(), True
    dropped = (unsaved & (present - _lines(replacement))).total()
    return dropped, 2 * dropped > unsaved.total()


def _lines(data: bytes) -> Counter[bytes]:
    return Counter(data.splitlines())
