"""What this machine's folders and repositories hold. Looking runs nothing but git itself, and writes nothing."""

import os
import posixpath
import time
from collections.abc import Callable
from contextlib import suppress
from functools import cached_property
from itertools import accumulate

from jev_mcp.disk import history, limits, listing
from jev_mcp.disk.content import read
from jev_mcp.disk.discard import Discard
from jev_mcp.disk.limits import TROUBLE, Allowance, Unsure
from jev_mcp.disk.real_paths import entries, is_folder, real, real_entry, roots_around
from jev_mcp.disk.removal import Removal
from jev_mcp.disk.repository import Repository
from jev_mcp.disk.tally import Tally
from jev_mcp.local.effects import Discards
from jev_mcp.local.workspace import IsDisposable, Stake

__all__ = ["Disk"]


class Disk:
    """The `Workspace` of one judgement. The deadline is on `time.monotonic()`."""

    def __init__(self, is_disposable: IsDisposable, deadline: float) -> None:
        self._is_disposable, self._allowance = is_disposable, Allowance(deadline)
        self._repositories: dict[str, Repository] = {}
        self._discards: dict[str, Stake] = {}

    def kind_of(self, path: str) -> str:
        return "folder" if os.path.isdir(path) else "file" if os.path.exists(path) else "missing"

    def is_link(self, path: str) -> bool:
        return os.path.islink(path)

    def holds_credential(self, path: str) -> bool:
        return time.monotonic() < self._allowance.deadline and self._is_unnamed_credential(path)

    def expand(self, glob: str) -> list[str] | None:
        return self._list(listing.expand, glob)

    def files_in(self, path: str) -> list[str] | None:
        return self._list(listing.files_in, path)

    def deleting(self, paths: list[str], recursive: bool) -> Stake:
        tally = self._tally()
        with tally.attempt():
            present = []
            for path in paths:
                self._allowance.spend(entries=1)
                with tally.attempt():
                    present.append(_to_delete(path, recursive))
            Removal(tally, self._repository, present).weigh()
        return tally.stake(map(real_entry, filter(os.path.lexists, paths)))

    def overwriting(self, path: str, text: str | None) -> Stake:
        return self._overwrite(path, lambda: None if text is None else text.encode(errors="replace"))

    def replacing(self, path: str, source: str) -> Stake:
        return self._overwrite(path, lambda: read(real(source), self._allowance))

    def discarding(self, folder: str, discards: Discards) -> Stake:
        """On Windows, where git is slow to start, the readings of two shells ask the same."""
        if (question := repr((folder, discards))) not in self._discards:
            tally = self._tally()
            with tally.attempt():
                Discard(tally, self._repository, real(folder)).weigh(discards)
            self._discards[question] = tally.stake()
        return self._discards[question]

    def unsaved_in(self, folder: str, fits: Callable[[str], bool]) -> list[str]:
        top = posixpath.join(real(folder), "")
        tally = Tally(self._is_disposable, Allowance(self._allowance.deadline, limits.GUESSED_FILES))
        tally.wanted = lambda path: fits(posixpath.join(folder, path.removeprefix(top)))
        sizes = {}
        with tally.attempt():
            inside = [top + name for names in entries(top, tally.allowance) for name in names if name != ".git"]
            Removal(tally, self._repository, inside).weigh()
        for file in (stake := tally.stake()).files + stake.lesser:
            with suppress(OSError):
                sizes[file.path] = os.lstat(file.path).st_size
        paths = sorted(sizes, key=sizes.__getitem__)
        totals = accumulate(map(sizes.__getitem__, paths))
        return [path for path, total in zip(paths, totals, strict=True) if total <= limits.GUESSED_BYTES]

    def is_untracked(self, path: str) -> bool:
        with suppress(*TROUBLE):
            folder, name = posixpath.split(real_entry(path))
            for root in roots_around(folder):
                git = self._repository(root).git
                return bool(git.ask("ls-files", "--others", "--exclude-standard", "--", name, folder=folder))
        return False

    def stashed(self, folder: str, stash: str) -> list[str]:
        with suppress(*TROUBLE):
            for root in roots_around(top := real(folder)):
                # As the caller spells its folder, which may be through a link.
                paths = history.stashed(self._repository(root), stash)
                return [posixpath.normpath(f"{folder}/{posixpath.relpath(path, top)}") for path in paths]
        return []

    @cached_property
    def _is_unnamed_credential(self) -> Callable[[str], bool]:
        from jev_mcp.disk.credentials import UnnamedCredentials

        return UnnamedCredentials().include

    def _overwrite(self, path: str, replacement: Callable[[], bytes | None]) -> Stake:
        if not os.path.isfile(path):
            return Stake(certain=False)
        tally = self._tally()
        with tally.attempt():
            tally.replacement = replacement()
        with tally.attempt():
            Removal(tally, self._repository, [real(path)]).weigh()
        if real(path) not in tally.weighed:
            with tally.attempt():
                tally.add_unasked(real(path))
        return tally.stake([real(path)])

    def _list(self, lister: Callable[[str, Allowance], list[str]], path: str) -> list[str] | None:
        try:
            return lister(path, self._allowance)
        except TROUBLE:
            return None

    def _tally(self) -> Tally:
        return Tally(self._is_disposable, self._allowance)

    def _repository(self, root: str) -> Repository:
        if root not in self._repositories:
            self._repositories[root] = Repository(root, self._allowance)
        return self._repositories[root]


def _to_delete(path: str, recursive: bool) -> str:
    if not os.path.lexists(path):
        raise Unsure("it is not there")
    path = real_entry(path)
    if not recursive and is_folder(path):
        raise Unsure("some programs refuse a folder, and some delete the files in it")
    return path
