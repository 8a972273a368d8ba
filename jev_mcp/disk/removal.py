"""What goes when files and folders are deleted."""

import os
import posixpath
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from typing import NamedTuple

from jev_mcp.disk import history
from jev_mcp.disk.limits import Unsure
from jev_mcp.disk.real_paths import entries, is_folder, roots_around, upwards
from jev_mcp.disk.repository import Repository, Survey, Versions
from jev_mcp.disk.tally import Held, Tally

Repositories = Callable[[str], Repository]  # by the top folder


class Untracked(NamedTuple):
    names: dict[str, set[str]]  # in each folder
    repositories: list[str]
    tracked: Mapping[str, set[str]]  # the names beside them


class Removal:
    """The paths exist, and have no link among their folders. They go together, so none can save another."""

    def __init__(self, tally: Tally, repositories: Repositories, paths: Iterable[str]) -> None:
        self._tally, self._repositories, self._paths = tally, repositories, set(paths)

    def weigh(self) -> None:
        by_root: dict[str, list[str]] = {}
        for path in sorted(self._paths):
            self._tally.allowance.spend(entries=1)
            if not self._takes(os.path.dirname(path)) or path == os.path.dirname(path):
                start = path if is_folder(path) else os.path.dirname(path)
                by_root.setdefault(next(roots_around(start), ""), []).append(path)
        for root, paths in by_root.items():
            with self._tally.attempt():
                if root:
                    self._weigh_in(self._repositories(root), paths)
                else:
                    self.sweep(paths, {})
                self._tally.weighed.update(paths)

    def weigh_untracked(self, repository: Repository) -> None:
        """For paths that the index is known not to have, which takes no survey. HEAD may still have them."""
        staged = []
        with suppress(Unsure):  # there is no HEAD before the first commit
            staged = repository.differences("diff-index", "--cached", "--diff-filter=D", "HEAD", "--")
        files = {path: Held([blob], tracked=False) for path, blob, _ in staged if self._takes_file(repository, path)}
        self._tally.add_held(repository, files)
        folders = sorted({folder for path in self._paths if (folder := self._disposable_folder_of(path))})
        self.sweep(self._paths, repository.survey(repository.pathspecs(folders)).tracked if folders else {})

    def sweep(self, paths: Iterable[str], tracked: Mapping[str, set[str]]) -> None:
        """Adds all at or below the paths that is not tracked."""
        self._add(self._walk(paths, tracked))

    def _walk(self, paths: Iterable[str], tracked: Mapping[str, set[str]], root: str = "") -> Untracked:
        """It does not enter other repositories than `root`."""
        found, folders = Untracked({}, [], tracked), []
        for path in paths:
            folder, name = os.path.split(path)
            if is_folder(path):
                folders.append(path)
            elif name not in tracked.get(folder, ()):
                found.names.setdefault(folder, set()).add(name)
        with self._tally.attempt():
            while folders:
                folder = folders.pop()
                if folder not in tracked and self._tally.is_disposable(folder):
                    continue
                try:
                    inner, names = entries(folder, self._tally.allowance)
                except OSError:
                    self._tally.certain = False
                    continue
                if folder != root and (".git" in inner or ".git" in names):
                    found.repositories.append(folder)
                    continue
                folders += [posixpath.join(folder, name) for name in inner if name != ".git"]
                if untracked := set(names).difference(tracked.get(folder, ())):
                    found.names[folder] = untracked
        return found

    def _add(self, found: Untracked) -> None:
        """A folder called `cache` or `build` may hold source: a new file beside tracked ones of its kind."""
        for folder, names in found.names.items():
            may_mislead = folder in found.tracked and self._tally.is_disposable(folder)
            kinds = set(map(_kind_of, found.tracked[folder])) - {""} if may_mislead else set()
            for name in sorted(names - {".git"}):
                self._tally.add_untracked(posixpath.join(folder, name), is_source=_kind_of(name) in kinds)
        for folder in found.repositories:
            with self._tally.attempt():
                self._weigh_in(self._repositories(folder), [folder])

    def _disposable_folder_of(self, file: str) -> str:
        folder = os.path.dirname(file)
        return folder if not is_folder(file) and self._tally.is_disposable(folder) else ""

    def _takes(self, path: str) -> bool:
        return not self._paths.isdisjoint(upwards(path))

    def _takes_file(self, repository: Repository, path: str) -> bool:
        return self._takes(path) and os.path.lexists(path) and not (repository.obstacle(path) or is_folder(path))

    def _weigh_in(self, repository: Repository, paths: list[str]) -> None:
        link = repository.top + ".git"
        loses_history = self._takes(repository.history_folder)
        loses_index = loses_history or self._takes(link)
        working = [path for path in paths if link not in upwards(path)]
        if any(path != link for path in set(paths).difference(working)):
            self._tally.certain = False  # only git knows what its own files are worth
        if not (working or loses_index):
            return
        surveyed = sorted({self._disposable_folder_of(path) or path for path in working})
        head_stays = not loses_history or history.is_head_pushed(repository)
        with repository.surveying([] if loses_index else repository.pathspecs(surveyed)) as survey:
            untracked = self._walk(working, survey.tracked if head_stays and working else {}, repository.root)
        if loses_index:
            with self._tally.attempt():
                self._weigh_commits(repository, loses_history)
            self._tally.certain &= not any(map(is_only_staged, survey.suspects.values()))
        if working:
            self._weigh_suspects(repository, survey, head_stays, index_stays=not loses_index)
            self._add(untracked)

    def _weigh_suspects(self, repository: Repository, survey: Survey, head_stays: bool, index_stays: bool) -> None:
        survey.suspect_filtered()
        files = {}
        for path, versions in survey.suspects.items():
            if self._takes_file(repository, path):
                in_head = [versions.head] if head_stays else []
                in_index = [versions.staged, *versions.conflict] if index_stays else []
                files[path] = Held(in_head + in_index, staged=index_stays and versions.staged != versions.head)
        self._tally.add_held(repository, files)

    def _weigh_commits(self, repository: Repository, loses_history: bool) -> None:
        if not loses_history:
            if repository.git_folder != repository.history_folder:  # a linked worktree, whose HEAD may be detached
                self._tally.commits += history.abandoned(repository, ["HEAD"], [], history.stashes(repository))
        elif not self._tally.is_disposable(repository.root):
            self._tally.commits += history.unpushed(repository)
            if os.path.exists(repository.history_folder + "/modules"):
                raise Unsure("it may hold the history of submodules that are not checked out")


def _kind_of(name: str) -> str:
    return os.path.splitext(name)[1]


def is_only_staged(versions: Versions) -> bool:
    """The index alone holds this version, so no file can be named for it."""
    return versions.unstaged and versions.staged not in ("", versions.head)
