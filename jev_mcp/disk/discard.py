"""What goes when git throws work away."""

import os
import posixpath
import re
from collections.abc import Sequence
from contextlib import nullcontext

from jev_mcp.disk import history
from jev_mcp.disk.limits import Unsure
from jev_mcp.disk.listing import is_glob
from jev_mcp.disk.real_paths import is_folder, real, real_entry, roots_around
from jev_mcp.disk.removal import Removal, Repositories, is_only_staged
from jev_mcp.disk.repository import Survey
from jev_mcp.disk.tally import Held, Tally
from jev_mcp.local.effects import Discards

CLEAN_FLAGS = ("-d", "-x", "-X", "-ff", "--exclude")


class Discard:
    def __init__(self, tally: Tally, repositories: Repositories, folder: str) -> None:
        root = next(roots_around(folder), "")
        if not root or not is_folder(folder) or ".git" in folder[len(root) :].split("/"):
            raise Unsure("no working tree")
        self._tally, self._repositories, self._folder = tally, repositories, folder
        self._repository = repositories(root)

    def weigh(self, discards: Discards) -> None:
        match discards.what:
            case "unstaged":
                self._unstaged(discards.names)
            case "changes" | "reset":
                self._changes(discards.names, discards.revision, moves_branch=discards.what == "reset")
            case "untracked":
                self._untracked(discards.names, discards.flags)
            case "entries":
                self._entries(discards.names)
            case "stashes":
                self._stashes(discards.names)
            case "branches":
                self._branches(discards.names)
            case "worktree":
                self._worktrees(discards.names, discards.flags)

    def _unstaged(self, names: Sequence[str]) -> None:
        survey = self._survey(names)
        files = {
            path: Held([versions.head, versions.staged, *versions.conflict])
            for path, versions in survey.suspects.items()
            if versions.unstaged
        }
        self._put_back(survey, files)

    def _entries(self, names: Sequence[str]) -> None:
        """A staged version that differs from the file is in no copy of the file."""
        paths = [real_entry(posixpath.join(self._folder, name)) for name in names]
        suspects = self._repository.survey(self._repository.pathspecs(paths)).suspects
        for path in paths:
            if path in suspects and is_only_staged(suspects[path]):
                self._tally.add_staged(path)

    def _changes(self, names: Sequence[str], revision: str, moves_branch: bool) -> None:
        commit = ""
        if revision != "HEAD":
            with self._tally.attempt():
                commit = history.commit_of(self._repository, revision)
        survey = self._survey(names, commit or "HEAD")
        incoming = self._incoming(survey, commit, names) if commit else {}
        files = {path: Held([blob], tracked=False) for path, blob in incoming.items() if blob}
        for path, versions in survey.suspects.items():
            files[path] = Held([versions.head, incoming.get(path, ""), *versions.conflict])
            self._tally.certain &= not is_only_staged(versions)
        self._put_back(survey, files)
        if names:  # `git rm` has this effect too, and takes a submodule's folder with it
            self._doubt_submodules(survey)
        elif commit:
            gone = [history.current_branch(self._repository)] if moves_branch else []
            kept = [commit, *history.stashes(self._repository)]
            self._tally.commits += history.abandoned(self._repository, ["HEAD"], gone, kept)

    def _survey(self, names: Sequence[str], revision: str = "") -> Survey:
        folder = self._folder if names else ""
        if names:
            # One name that git does not know, such as a branch's in `git checkout main`, leaves nothing to survey.
            with self._tally.attempt() if len(names) > 1 else nullcontext():
                also = [f"--with-tree={revision}"] if revision else []
                self._repository.git.ask("ls-files", "--error-unmatch", *also, "--", *names, folder=folder)
        survey = self._repository.survey(names, folder)
        if self._repository.is_on("submodule.recurse"):
            self._doubt_submodules(survey)
        return survey

    def _incoming(self, survey: Survey, commit: str, names: Sequence[str]) -> dict[str, str]:
        """The commit's blobs for the paths that need a look: those that are not tracked, or are suspect."""
        differences = self._repository.differences("diff-index", "--cached", commit, "--", *names, folder=self._folder)
        survey.suspect_filtered(path for path, _, _ in differences)
        incoming = {path: versions.staged for path, versions in survey.suspects.items()}
        return incoming | {path: blob for path, blob, staged in differences if not staged or path in incoming}

    def _put_back(self, survey: Survey, files: dict[str, Held]) -> None:
        """Git also clears away a folder that stands where a file belongs, and the other way round."""
        overwritten, in_the_way = {}, set()
        for path, held in files.items():
            self._tally.allowance.spend(entries=1)
            if obstacle := self._repository.obstacle(path) or (path if is_folder(path) else ""):
                in_the_way.add(obstacle)
            elif os.path.lexists(path):
                overwritten[path] = held
        self._tally.add_held(self._repository, overwritten)
        if in_the_way:
            Removal(self._tally, self._repositories, in_the_way).sweep(in_the_way, survey.tracked)

    def _doubt_submodules(self, survey: Survey) -> None:
        """The effect may or may not reach into them, which matters only if they hold something."""
        inside = Tally(self._tally.is_disposable, self._tally.allowance)
        Removal(inside, self._repositories, filter(is_folder, survey.submodules)).weigh()
        self._tally.certain &= inside.certain and not inside.stake().files

    def _untracked(self, names: Sequence[str], flags: Sequence[str]) -> None:
        if any(flag.partition("=")[0] not in CLEAN_FLAGS for flag in flags):
            raise Unsure("a flag that could undo the dry run")
        answer = self._repository.git.ask("clean", "--dry-run", *flags, "--", *names, folder=self._folder)
        listed = [_unquoted(name) for name in re.findall(rb"(?m)^Would remove (.+)$", answer)]
        paths = [posixpath.normpath(posixpath.join(self._folder, name)) for name in listed]
        if paths:
            Removal(self._tally, self._repositories, paths).weigh_untracked(self._repository)
        for name in names:
            path = posixpath.join(self._folder, name)
            is_pattern = name.startswith(":") or is_glob(name)  # git matches those at any depth
            self._tally.certain &= is_pattern or os.path.lexists(path)

    def _stashes(self, names: Sequence[str]) -> None:
        stashes = dict(enumerate(history.stashes(self._repository)))
        numbers = set(map(history.stash_number, names)) or set(stashes)
        self._tally.certain &= numbers <= stashes.keys()
        dropped = [stash for number, stash in stashes.items() if number in numbers]
        kept = [stash for number, stash in stashes.items() if number not in numbers]
        if dropped:
            self._tally.commits += history.dropped_with(self._repository, dropped, kept, self._tally.allowance)

    def _branches(self, names: Sequence[str]) -> None:
        branches = history.branches(self._repository)
        gone = [name for name in names if name in branches]
        self._tally.certain &= 0 < len(gone) == len(names)
        if gone:
            tips = [branches[name] for name in gone]
            self._tally.commits += history.abandoned(self._repository, tips, gone, history.stashes(self._repository))

    def _worktrees(self, names: Sequence[str], flags: Sequence[str]) -> None:
        lines = self._repository.git.lines("worktree", "list", "--porcelain")
        trees = [line.removeprefix("worktree ") for line in lines if line.startswith("worktree ")]
        chosen = []
        for name in names:  # as git does: by the end of its path if only one ends so, and else by its path
            by_ending = [tree for tree in trees if tree.endswith("/" + name)]
            chosen.append(real(by_ending[0] if len(by_ending) == 1 else os.path.join(self._folder, name)))
        linked = [tree for tree in chosen if tree in map(real, trees[1:]) and is_folder(tree)]
        self._tally.certain &= 0 < len(linked) == len(names)
        for tree in linked:
            if "-X" in flags:  # what is ignored, and the commits of a detached HEAD
                Discard(self._tally, self._repositories, tree)._untracked((), ["-d", "-X"])
                Removal(self._tally, self._repositories, [tree + "/.git"]).weigh()
            else:
                Removal(self._tally, self._repositories, [tree]).weigh()
            self._tally.spare_twins(tree + "/", real(trees[0]) + "/")  # such as the `.env` that it was set up with


def _unquoted(name: bytes) -> str:
    r"""Git writes an unusual name as C would: `"caf\303\251"`."""
    return os.fsdecode(name[1:-1].decode("unicode_escape").encode("latin-1") if name.startswith(b'"') else name)
