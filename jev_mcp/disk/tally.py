"""Weighs the files that an effect would destroy, and adds up what is at stake."""

import os
import stat
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from typing import NamedTuple

from jev_mcp.disk.content import lines_lost, read
from jev_mcp.disk.limits import TROUBLE, Allowance, Unsure
from jev_mcp.disk.repository import Repository
from jev_mcp.local.workspace import IsDisposable, OnlyCopy, Stake

BACKUP = ".bak"


class Held(NamedTuple):
    """The blobs that git has for a path, and still has after the effect."""

    blobs: Iterable[str]
    tracked: bool = True
    staged: bool = False  # the index has one that HEAD lacks


class Tally:
    """One question's answer as it grows."""

    def __init__(self, is_disposable: IsDisposable, allowance: Allowance) -> None:
        self.is_disposable, self.allowance = is_disposable, allowance
        self.replacement: bytes | None = None  # what the file will hold instead, if that is known
        self.wanted: Callable[[str], bool] = bool  # other files are passed over
        self.commits: list[str] = []
        self.certain = True
        self.weighed: set[str] = set()
        self._files: dict[str, int] = {}
        self._lesser: dict[str, int] = {}

    def stake(self, named: Iterable[str] = ()) -> Stake:
        """The `named` paths go for sure, even if trouble has kept them from being weighed."""
        if not self.certain:
            with self.attempt():
                unweighed = (path for path in named if path not in self.weighed and os.path.isfile(path))
                self._lesser |= {path: 0 for path in unweighed if not self.is_disposable(path)}
        return Stake(_listed(self._files), tuple(dict.fromkeys(self.commits)), self.certain, _listed(self._lesser))

    @contextmanager
    def attempt(self) -> Iterator[None]:
        """Trouble ends this step and leaves the answer uncertain. What was found stays."""
        try:
            yield
        except TROUBLE:
            self.certain = False

    def add_untracked(self, path: str, is_source: bool = False) -> None:
        """A source file is not disposable, whatever its folder is called."""
        self._add(path, [], tracked=is_source)

    def add_unasked(self, path: str) -> None:
        """Git gave no answer about it. It counts as unsaved, for a copy and not for a finding."""
        if not self.is_disposable(path):
            data = read(path, self.allowance)
            lines, is_most = lines_lost(data, [], self.replacement)
            self._lesser[path] = lines or int(is_most and bool(data))  # what is no text counts as one
            self.weighed.add(path)

    def add_staged(self, path: str) -> None:
        self._files[path] = 0

    def spare_twins(self, top: str, other_top: str) -> None:
        """A file is no only copy if another tree, which stays, has the same bytes under the same name."""
        for path in [path for path in self._files if path.startswith(top)]:
            with suppress(*TROUBLE):
                if read(path, self.allowance) == read(other_top + path.removeprefix(top), self.allowance):
                    del self._files[path]

    def add_held(self, repository: Repository, files: Mapping[str, Held]) -> None:
        contents = {}
        with self.attempt():  # a blob that cannot be had saves nothing
            contents = repository.contents(blob for held in files.values() for blob in held.blobs if blob)
        for path, held in files.items():
            self._add(path, [contents[blob] for blob in held.blobs if blob in contents], held.tracked, repository)
            if held.staged and path not in self._files and self.wanted(path):
                self._lesser.setdefault(path, 0)

    def _add(self, path: str, saved: list[bytes], tracked: bool, repository: Repository | None = None) -> None:
        self.allowance.spend()
        if path in self.weighed or not self.wanted(path):
            return
        self.allowance.spend(files=1)
        self.weighed.add(path)
        original = path.removesuffix(BACKUP)  # a backup is worth what the file beside it no longer holds
        if not tracked and self.is_disposable(path) and self.is_disposable(original):
            return
        with self.attempt():
            mode = os.lstat(path).st_mode
            if not (stat.S_ISREG(mode) or stat.S_ISLNK(mode)):
                raise Unsure("neither a file nor a link")
            self._files[path] = 0  # it stays at stake if it cannot be read
            stays = self.replacement
            if stays is None and original != path and os.path.isfile(original):
                stays = read(original, self.allowance)
            data = read(path, self.allowance, binary_too=bool(saved) or stays is not None)
            is_blank = not data and not (tracked and any(saved))  # to empty a tracked file is an edit
            is_saved = repository and any(repository.gives(content, path, data) for content in saved)
            lines, is_most = (0, False) if is_blank or is_saved else lines_lost(data, saved, stays)
            if not is_most:
                del self._files[path]
                self._lesser |= {path: lines} if lines else {}
            elif stat.S_ISREG(mode):
                self._files[path] = lines


def _listed(lines_by_path: Mapping[str, int]) -> tuple[OnlyCopy, ...]:
    return tuple(OnlyCopy(*file) for file in sorted(lines_by_path.items()))
