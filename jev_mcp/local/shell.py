"""What one command leaves for the next: a folder, variables and files."""

from __future__ import annotations

import time
from collections import ChainMap

from jev_mcp.local.paths import is_credential, on_disk, resolved
from jev_mcp.local.paths.spelling import absolute, is_absolute
from jev_mcp.local.scene import Scene
from jev_mcp.local.streams import Stream, joined
from jev_mcp.local.syntax import Dialect
from jev_mcp.local.syntax.tree import TooComplex
from jev_mcp.local.syntax.words import UNKNOWN


class Budget:
    """Keeps the work linear in the input, whatever its variables, braces and pipes multiply, and ends it in time."""

    __slots__ = ("deadline", "left")

    def __init__(self, chars: int, deadline: float) -> None:
        self.left = chars
        self.deadline = deadline

    def spend(self, chars: int) -> None:
        self.left -= chars
        if self.left < 0 or time.monotonic() > self.deadline:
            raise TooComplex


class Shell:
    __slots__ = ("budget", "cwd", "dialect", "files", "notes", "other_cwds", "scene", "unguarded_cds", "variables")

    def __init__(self, scene: Scene, budget: Budget, dialect: Dialect = "sh") -> None:
        self.scene = scene
        self.budget = budget
        self.dialect = dialect
        self.cwd = scene.cwd
        self.other_cwds: tuple[str, ...] = ()  # where it is instead if a `cd` was skipped
        self.unguarded_cds: dict[str, str] = {}  # for a folder, where the call goes on if a `cd` to it fails
        self.variables: ChainMap[str, list[Stream]] = ChainMap()  # every value that each may hold
        self.files: dict[str, list[Stream]] = {}  # the pieces that this call has written to each
        self.notes: set[tuple[str, str]] = set()  # what a program has set up for its later runs: ("remote", "backup")

    def absolute(self, path: str) -> str:
        return absolute(path, self.cwd, self.scene.home)

    def resolve(self, path: str) -> str:
        self.budget.spend(len(self.cwd) // 8)
        return resolved(path, self.cwd, self.scene)

    def write(self, path: str, content: Stream, appends: bool = False) -> None:
        pieces = self.files.setdefault(self.resolve(path), [])
        pieces[len(pieces) if appends else 0 :] = [content]

    def written(self, path: str) -> Stream:
        """What this call has put into the file."""
        pieces = self.files.get(self.resolve(path)) if self.files else None
        if not pieces:
            return Stream()
        self.budget.spend(sum(len(piece.text or "") + len(piece.marks) + 1 for piece in pieces))
        return joined(pieces)

    def content_of(self, file: str) -> Stream:
        path = self.resolve(file)
        known = Stream("") if path == "/dev/null" else self.written(file)
        if is_credential(path):
            return Stream(known.text, known.marks | {("secret", path)})
        return known if known.text is not None else Stream(None, known.marks | {("file", path)})

    def read(self, path: str) -> str | None:
        """The text of a file on the disk, if the caller is local."""
        path, read_file = on_disk(path, self.cwd, self.scene), self.scene.read_file
        return read_file(path) if read_file and is_absolute(path) and UNKNOWN not in path else None

    def copy(self) -> Shell:
        """A child, whose changes of folder and variables stay its own."""
        child = Shell(self.scene, self.budget, self.dialect)
        child.cwd, child.other_cwds, child.files, child.notes = self.cwd, self.other_cwds, self.files, self.notes
        child.unguarded_cds = self.unguarded_cds
        child.variables = self.variables.new_child()
        return child
