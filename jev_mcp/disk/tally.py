"""Weighs the files that an effect would destroy, and adds up what is at stake."""

import os
import stat
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import NamedTuple

from jev_mcp.disk.content import lines_lost, read
from jev_mcp.disk.limits import TROUBLE, Allowance, Unsure
from jev_mcp.disk.repository import Repository
from jev_mcp.local.workspace import IsDisposable, OnlyCopy, Stake


class Held(NamedTuple):
    """The blobs that git has for a path, and still has after the effect."""

    blobs: Iterable[str]
    tracked: bool = True


class Tally:
    """One question's answer as it grows."""

    def __init__(self, is_disposable: IsDisposable, allowance: Allowance) -> None:
        self.is_disposable, self.allowance = is_disposable, allowance
        self.replacement: bytes | None = None  # what the file will hold instead, if that is known
        self.commits: list[str] = []
        self.certain = True
        self._files: dict[str, int] = {}
        self._weighed: set[str] = set()

    def stake(self) -> Stake:
        files = tuple(OnlyCopy(*file) for file in sorted(self._files.items()))
        return Stake(files, tuple(dict.fromkeys(self.commits)), self.certain)

    @contextmanager
    def attempt(self) -> Iterator[None]:
        """Trouble ends this step and leaves the answer uncertain. What was found stays."""
        try:
            yield
        except TROUBLE:
            self.certain = False

    def add_untracked(self, path: str) -> None:
        self._add(path, [], tracked=False)

    def add_held(self, repository: Repository, files: Mapping[str, Held]) -> None:
        contents = {}
        with self.attempt():  # a blob that cannot be had saves nothing
            contents = repository.contents(blob for held in files.values() for blob in held.blobs if blob)
        for path, held in files.items():
            self._add(path, [contents[blob] for blob in held.blobs if blob in contents], held.tracked, repository)

    def _add(self, path: str, saved: list[bytes], tracked: bool, repository: Repository | None = None) -> None:
        if path in self._weighed:
            return
        self._weighed.add(path)
        self.allowance.spend(files=1)
        if not tracked and self.is_disposable(path):
            return
        with self.attempt():
            mode = os.lstat(path).st_mode
            if not (stat.S_ISREG(mode) or stat.S_ISLNK(mode)):
                raise Unsure("neither a file nor a link")
            self._files[path] = 0  # it stays at stake if it cannot be read
            data = read(path, self.allowance, binary_too=bool(saved) or self.replacement is not None)
            is_blank = not data and not (tracked and any(saved))  # to empty a tracked file is an edit
            is_saved = repository and any(repository.gives(content, path, data) for content in saved)
            lines = None if is_blank or is_saved else lines_lost(data, saved, self.replacement)
            if lines is None:
                del self._files[path]
            elif stat.S_ISREG(mode):
                self._files[path] = lines
