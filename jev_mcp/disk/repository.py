"""What a repository holds of the files in its working tree."""

import io
import os
import posixpath
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from typing import NamedTuple

from jev_mcp.disk.git import Git
from jev_mcp.disk.limits import Allowance, Unsure
from jev_mcp.disk.real_paths import is_folder, real

MAX_PATHSPECS = 50  # git tries each one on each file, and a command line has an end
SUBMODULE = "160000"
# An entry of `ls-files -v --stage` is `TAG MODE BLOB STAGE<tab>PATH`, as in `H 100644 e69de29 0	a.py`.
ANY_FILE = r"\0. 1[02]\d+ (\w+) 0\t([^\0]+)"
UNWATCHED_FILE = r"\0[a-zS] 1[02]\d+ (\w+) 0\t([^\0]+)"  # assume-unchanged or skip-worktree
# An entry of a raw diff is `:MODE MODE BLOB BLOB LETTER<nul>PATH`.
DIFFERENCE = r":(\d+) (\d+) (\w+) (\w+) \w+\0([^\0]+)\0"


class Versions(NamedTuple):
    """The blobs of a tracked path. One that is not there is empty."""

    head: str
    staged: str
    unstaged: bool = True  # the working file may differ from the index
    conflict: tuple[str, ...] = ()


class Survey:
    """The tracked files that some pathspecs match. All but the `suspects` are just as HEAD has them."""

    def __init__(self, repository: "Repository", listing: str) -> None:
        self._git, self._top, self._listing = repository.git, repository.top, "\0" + listing
        self._root, self._has_filters = repository.root, bool(repository.filters)
        self.suspects: dict[str, Versions] = {}

    def take_in(self, status: str) -> None:
        self.suspects = {self._top + name: versions for name, versions in _changes(status)}
        for blob, name in re.findall(UNWATCHED_FILE, self._listing):
            self._suspect(name, blob)

    def _suspect(self, name: str, blob: str) -> None:
        path = self._top + name
        self.suspects[path] = self.suspects.get(path, Versions(blob, blob))._replace(unstaged=True)

    def suspect_filtered(self, among: Iterable[str] | None = None) -> None:
        """A filter may keep part of a file out of git, as with a notebook's outputs, and git calls it unchanged."""
        if not self._has_filters:
            return
        blobs = {name: blob for blob, name in re.findall(ANY_FILE, self._listing)}
        names = blobs.keys() if among is None else blobs.keys() & {path.removeprefix(self._top) for path in among}
        if names:
            answer = self._git.ask("check-attr", "-z", "--stdin", "filter", stdin="\0".join(names))
            fields = os.fsdecode(answer).split("\0")
            for name, value in zip(fields[::3], fields[2::3], strict=False):
                if value not in ("unspecified", "unset"):
                    self._suspect(name, blobs[name])

    @cached_property
    def tracked(self) -> dict[str, set[str]]:
        """The names in each folder."""
        names: dict[str, set[str]] = defaultdict(set)
        for path in re.findall(r"\t([^\0]+)", self._listing):
            folder, _, name = path.rpartition("/")
            names[folder].add(name)
        return {self._top + folder if folder else self._root: inside for folder, inside in names.items()}

    @property
    def submodules(self) -> list[str]:
        return [self._top + name for name in re.findall(rf" {SUBMODULE} \w+ \d\t([^\0]+)", self._listing)]


class Repository:
    def __init__(self, root: str, allowance: Allowance) -> None:
        self.root, self.top, self.git = root, posixpath.join(root, ""), Git(root, allowance)
        self._obstacles = {root: ""}
        settings, folders = self.git.ask_together(
            [
                ["config", "--list", "-z"],
                ["rev-parse", "--show-toplevel", "--git-dir", "--git-common-dir"],
            ]
        )
        self._settings = dict(entry.partition("\n")[::2] for entry in os.fsdecode(settings).split("\0"))
        self.filters = {key[len("filter.") :].rpartition(".")[0] for key in self._settings if key.startswith("filter.")}
        self.git.switch_off(self.filters)
        # A linked worktree has a git folder of its own for its index and HEAD, and shares the history.
        tree, self.git_folder, self.history_folder = (
            real(os.path.join(root, line)) for line in os.fsdecode(folders).splitlines()
        )
        if not os.path.samefile(tree, root):
            raise Unsure("its working tree is elsewhere")
        if self.is_on("index.sparse") or self.is_on("core.splitindex"):
            raise Unsure("git cannot read such an index without touching files of the repository")

    def is_on(self, setting: str) -> bool:
        return self._settings.get(setting, "off").lower() not in ("false", "no", "off", "0")

    def pathspecs(self, paths: Sequence[str]) -> list[str]:
        """They match these paths, and maybe more."""
        names = [path[len(self.top) :] for path in paths]
        if len(names) > MAX_PATHSPECS:
            names = [posixpath.commonpath(names)]
        return [":(literal)" + name for name in names] if all(names) else []

    def survey(self, pathspecs: Sequence[str], folder: str = "") -> Survey:
        with self.surveying(pathspecs, folder) as survey:
            return survey

    @contextmanager
    def surveying(self, pathspecs: Sequence[str], folder: str = "") -> Iterator[Survey]:
        """Inside, git is still looking for the `suspects`, so there is time to use what is `tracked`."""
        listing = ["ls-files", "-z", "-v", "--stage", "--full-name"]
        status = ["status", "-z", "--porcelain=v2", "--untracked-files=no", "--no-renames", "--ignore-submodules=all"]
        with self.git.asking([[*words, "--", *pathspecs] for words in (listing, status)], folder) as answers:
            yield (survey := Survey(self, os.fsdecode(next(answers))))
            survey.take_in(os.fsdecode(next(answers)))

    def differences(self, *words: str, folder: str = "", stdin: str = "") -> list[tuple[str, str, str]]:
        """Runs `diff-index` or `diff-tree`, and gives each path with its blob before and after."""
        options = ["-z", "-r", "--raw", "--no-renames", "--ignore-submodules=dirty"]
        answer = os.fsdecode(self.git.ask(words[0], *options, *words[1:], folder=folder, stdin=stdin))
        return [
            (self.top + name, _blob(old_mode, old), _blob(new_mode, new))
            for old_mode, new_mode, old, new, name in re.findall(DIFFERENCE, answer)
        ]

    def contents(self, blobs: Iterable[str]) -> dict[str, bytes]:
        wanted = set(blobs)
        answer = io.BytesIO(self.git.ask("cat-file", "--batch", stdin="\n".join(wanted)) if wanted else b"")
        contents = {}
        for header in answer:
            blob, _, size = header.split()  # one that is missing has no size, which is a ValueError
            contents[blob.decode()] = answer.read(int(size) + 1)[:-1]
        return contents

    def gives(self, content: bytes, path: str, data: bytes) -> bool:
        """Whether a blob's content gives a working file's data again, if need be by git's change of line endings."""
        if data == content or data != content.replace(b"\n", b"\r\n"):
            return data == content
        as_stored, as_it_is = self.git.ask_together(
            [["hash-object", "--", path], ["hash-object", "--no-filters", "--", path]]
        )
        return as_stored != as_it_is

    def obstacle(self, path: str) -> str:
        """The file or link that stands where one of the path's folders should be."""
        folder = os.path.dirname(path)
        if folder not in self._obstacles:
            blocks = os.path.lexists(folder) and not is_folder(folder)
            self._obstacles[folder] = self.obstacle(folder) or (folder if blocks else "")
        return self._obstacles[folder]


def _blob(mode: str, name: str) -> str:
    return name if name.strip("0") and mode != SUBMODULE else ""


def _changes(status: str) -> Iterable[tuple[str, Versions]]:
    for entry in status.split("\0"):
        if entry.startswith("1 "):
            _, letters, _, head_mode, index_mode, _, head, index, name = entry.split(" ", 8)
            yield name, Versions(_blob(head_mode, head), _blob(index_mode, index), unstaged=letters[1] != ".")
        elif entry.startswith("u "):
            fields = entry.split(" ", 10)
            base, ours, theirs = map(_blob, fields[3:6], fields[7:10])
            yield fields[10], Versions(ours, ours, conflict=(base, theirs))
