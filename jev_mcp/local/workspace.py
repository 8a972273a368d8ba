"""What the judge may ask about the disk. A caller on another machine goes without."""

from collections.abc import Callable
from typing import NamedTuple, Protocol

from jev_mcp.local.effects import Discards


class OnlyCopy(NamedTuple):
    """A file or link whose content is neither saved in git nor disposable."""

    path: str  # absolute, with no link among its folders
    lines: int  # those that git does not hold and that the call would lose; 0 if it is no text


class Stake(NamedTuple):
    """What an effect would lose. An uncertain one still names what was found, such as a file too large to read."""

    files: tuple[OnlyCopy, ...] = ()
    commits: tuple[str, ...] = ()  # that no other branch, tag, remote branch or stash holds
    certain: bool = True  # False: a path is missing, git gave no answer, or there was too much to look at
    # Worth a copy, but no finding: files that keep at least half of their unsaved lines, those that git could not be
    # asked about, and, with 0 lines, those that only the index holds, which the next `git add` or `git reset` changes.
    lesser: tuple[OnlyCopy, ...] = ()


class Workspace(Protocol):
    """Paths are absolute and spelt with `/`. No method raises, writes, or runs anything that a repository names."""

    def kind_of(self, path: str) -> str:
        """`file`, `folder` or `missing`, once links are followed."""

    def is_link(self, path: str) -> bool: ...

    def holds_credential(self, path: str) -> bool:
        """Whether it is a credential file although its name does not say so."""

    def expand(self, glob: str) -> list[str] | None:
        """The paths that a glob finds, or None if there is too much to look at. `**` also finds hidden ones."""

    def files_in(self, path: str) -> list[str] | None:
        """The files of a folder, or of a tar or zip archive, as relative paths. None if that cannot be told."""

    def deleting(self, paths: list[str], recursive: bool) -> Stake:
        """A link goes itself, and what it points to stays, unless its path ends in `/`."""

    def overwriting(self, path: str, text: str | None) -> Stake:
        """Through any link. With the new text known, a file is at stake only for the unsaved lines that it drops."""

    def replacing(self, path: str, source: str) -> Stake:
        """As `overwriting`, with what another file holds."""

    def discarding(self, folder: str, discards: Discards) -> Stake: ...

    def unsaved_in(self, folder: str, fits: Callable[[str], bool]) -> list[str]:
        """The only copies below it that fit, or as many of the smallest as a guess is worth."""

    def is_untracked(self, path: str) -> bool:
        """Whether git is sure that it neither holds nor ignores this file."""

    def stashed(self, folder: str, stash: str) -> list[str]:
        """The files of which a stash holds a version of its own."""


IsDisposable = Callable[[str], bool]  # by its absolute path
