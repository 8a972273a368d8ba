"""How much one judgement may look at."""

import time

MAX_ENTRIES = 500_000  # names read from folders and archives
MAX_FILES = 20_000  # files that are opened, or that a glob finds
MAX_FILE_BYTES = 16 << 20
MAX_BYTES = 128 << 20  # of all files together, of one answer from git, and of an unpacked archive
GUESSED_FILES, GUESSED_BYTES = 1000, 20_000_000  # what is looked at and offered for a path that is not known


class Unsure(Exception):
    """The question cannot be answered, or not within the limits."""


TROUBLE = (Unsure, OSError, ValueError, RuntimeError)  # the last two: an impossible name, too deep a tree


class Allowance:
    def __init__(self, deadline: float, files: int = 0) -> None:
        self.deadline = deadline
        self._entries, self._files, self._size = MAX_ENTRIES, files or MAX_FILES, MAX_BYTES

    def seconds_left(self) -> float:
        left = self.deadline - time.monotonic()
        if left <= 0:
            raise Unsure("out of time")
        return left

    def spend(self, entries: int = 0, files: int = 0, size: int = 0) -> None:
        self.seconds_left()
        if entries > self._entries or files > self._files or size > self._size:
            raise Unsure("too much to look at")
        self._entries -= entries
        self._files -= files
        self._size -= size
