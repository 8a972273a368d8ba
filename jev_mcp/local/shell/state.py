"""What one command leaves for the next: a folder, variables, files and output."""

from __future__ import annotations

from collections import ChainMap
from collections.abc import Sequence

from jev_mcp.local.findings import Scene
from jev_mcp.local.paths import UNKNOWN, absolute, canonical, is_absolute
from jev_mcp.local.shell.syntax import TooComplex

# Where some data has been, as pairs of a kind and a source. The kinds:
#   secret           a credential, in plain view       file      a local file
#   digested         one that a program has taken in   download  from the network
#   secret-variable  a variable named like one         decoded   from base64 or the like
#   environment      all the variables                 shell     the output of an interactive shell
#   placeholder      it holds a masked credential
Marks = frozenset[tuple[str, str]]
NO_MARKS: Marks = frozenset()
CHARS_PER_INPUT_CHAR = 64
SPARE_CHARS = 4_000_000


def mark(kind: str, source: str) -> Marks:
    return frozenset({(kind, source)})


def marked(marks: Marks, *kinds: str) -> str:
    """The source of a mark of one of these kinds, or nothing."""
    return min((source for kind, source in marks if kind in kinds), default="")


class Stream:
    """What is known of some data. Unless it is `exact`, the text is all that it may hold, in some order."""

    __slots__ = ("exact", "marks", "text")

    def __init__(self, text: str | None = None, marks: Marks = NO_MARKS, exact: bool = False) -> None:
        self.text = text
        self.marks = marks
        self.exact = exact


def joined(streams: Sequence[Stream]) -> Stream:
    if len(streams) == 1:
        return streams[0]
    marks = NO_MARKS.union(*(stream.marks for stream in streams))
    if not any(stream.text for stream in streams) and any(stream.text is None for stream in streams):
        return Stream(None, marks)
    return Stream("".join(UNKNOWN + "(...)\n" if stream.text is None else stream.text for stream in streams), marks)


class Budget:
    """Keeps the work linear in the input, whatever its variables, braces and pipes multiply."""

    __slots__ = ("left",)

    def __init__(self, chars: int) -> None:
        self.left = chars

    @classmethod
    def for_text(cls, text: str) -> Budget:
        return cls(SPARE_CHARS + len(text) * CHARS_PER_INPUT_CHAR)

    def spend(self, chars: int) -> None:
        self.left -= chars
        if self.left < 0:
            raise TooComplex


class Shell:
    __slots__ = ("budget", "cwd", "files", "new_remotes", "scene", "variables", "windows")

    def __init__(self, scene: Scene, budget: Budget | None = None, windows: bool = False) -> None:
        self.scene = scene
        self.budget = budget or Budget.for_text("")
        self.windows = windows
        self.cwd = scene.cwd
        self.variables: ChainMap[str, list[Stream]] = ChainMap()  # every value that each may hold
        self.files: dict[str, list[Stream]] = {}  # the pieces that this call has written to each
        self.new_remotes: set[str] = set()

    def absolute(self, path: str) -> str:
        return absolute(path, self.cwd, self.scene.home)

    def resolve(self, path: str) -> str:
        return canonical(self.absolute(path), self.scene.home)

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

    def read(self, path: str) -> str | None:
        """The text of a file on the disk, if the caller is local."""
        path, read_file = self.absolute(path), self.scene.read_file
        return read_file(path) if read_file and is_absolute(path) and UNKNOWN not in path else None

    def copy(self) -> Shell:
        """A child, whose changes of folder and variables stay its own."""
        child = Shell(self.scene, self.budget, self.windows)
        child.cwd, child.files, child.new_remotes = self.cwd, self.files, self.new_remotes
        child.variables = self.variables.new_child()
        return child
