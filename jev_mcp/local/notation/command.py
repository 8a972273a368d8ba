"""A command as it would run."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence

from jev_mcp.local.effects import Effect
from jev_mcp.local.notation.options import Options
from jev_mcp.local.paths import resolved
from jev_mcp.local.shell import Shell
from jev_mcp.local.streams import Marks, Stream, merged

NO_OPTIONS = Options(())


class Command:
    def __init__(
        self,
        words: Sequence[str],
        source: Sequence[str],  # the words as they were written, for messages
        shell: Shell,
        parent: Command | None = None,  # the wrapper, shell or script runner that starts this one
        origin: str = "",  # the file in which it was found
    ) -> None:
        self.words, self.source, self.shell, self.parent, self.origin = words, source, shell, parent, origin
        self.cwd, self.other_cwds = shell.cwd, shell.other_cwds
        self.in_turn = True  # it runs once, after the commands that were traced before it, and before the others
        self.missing = ""  # a file that is not there whenever this runs, since a test before it says so
        self.tool = ""  # the one whose call this is a part of
        self.is_a_wrapper = False  # its last words are those of the command that it starts
        self.stdin = Stream()
        self.carried: Mapping[str, Marks] = {}  # where the data in each argument has been
        self.sought: Sequence[str] = ()  # the words that it only searches for, and does not print
        self.effects: list[Effect] = []
        self.files_run: list[str] = []  # the text of each file whose effects count as its own, such as a script of SQL
        self.pushes: Sequence[tuple[str, str]] = ()  # git's remotes and refspecs, where the settings have rules
        # Reading the words by their program's declaration fills these in.
        self.name = words[0]
        self.args: Sequence[str] = words[1:]  # those after its subcommand, if that has a declaration
        self.options = NO_OPTIONS
        self.outer = NO_OPTIONS  # the options before that subcommand
        self.aimed_by = ""  # as its program declares

    @property
    def marks(self) -> Marks:
        return merged(self.carried.values())

    def marks_in(self, values: Iterable[str]) -> Marks:
        """Those of the arguments that end in one of these, as `--data=VALUE` does."""
        endings = tuple(filter(None, values))
        return merged(marks for arg, marks in self.carried.items() if arg.endswith(endings))

    def contents(self, files: Iterable[str]) -> Marks:
        streams = (self.stdin if file in ("-", "/dev/stdin") else self.shell.content_of(file) for file in files)
        return merged(stream.marks for stream in streams)

    def resolve(self, path: str) -> str:
        return resolved(path, self.cwd, self.shell.scene)
