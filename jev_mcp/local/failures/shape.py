"""What a command line says about how to read its output and its exit status."""

from typing import NamedTuple

from jev_mcp.local.notation import Command, Program
from jev_mcp.local.notation.patterns import fits_any
from jev_mcp.local.programs import read
from jev_mcp.local.syntax import parse
from jev_mcp.local.syntax.tree import Script, TooComplex
from jev_mcp.local.trace import LONGEST_PAST_COMMAND, trace_text

VERSION_WORDS = ("version", "-version", "--version", "--help")
UNDECLARED = Program("")


class Shape(NamedTuple):
    programs: frozenset[str] = frozenset()
    only_shows: bool = False  # every part merely displays text, so an error in it is someone else's
    complains_namelessly: bool = False  # with `fatal:` or `error:`, as programs with subcommands do
    asks: bool = False  # status 1 may just mean "no"
    hides_status: bool = True  # status 0 does not prove success


def shape_of(text: str) -> Shape:
    commands = trace_text(text).commands
    starters = {command.parent for command in commands}
    uses = [_Use(each) for each in commands if each not in starters and each.name.strip("<>&=")]
    try:
        script = parse(text[:LONGEST_PAST_COMMAND], "sh")[0] if uses else []
    except (TooComplex, RecursionError):
        return Shape()
    return Shape(
        frozenset(use.command.words[0].rpartition("/")[2].lower() for use in uses),
        only_shows=bool(uses) and all(use.displays for use in uses),
        complains_namelessly=any(use.has_subcommand for use in uses) and "logs" not in text and "--log" not in text,
        asks=any(use.answers for use in uses[-2 if "&&" in text else -1 :]),
        hides_status=not _is_one_chain(script) or any(use.program.hides_failure for use in uses),
    )


class _Use:
    def __init__(self, traced: Command) -> None:
        self.command = Command(traced.words, traced.source, traced.shell)
        self.program = read(self.command) or UNDECLARED
        options = self.command.options
        # What only reads also only displays, unless it is merely asked for its version.
        reading = [entry.when for entry in self.program.reads if not entry.when.startswith(VERSION_WORDS)]
        self.answers = fits_any(options, self.program.answers)
        self.displays = self.answers or fits_any(options, [*reading, *self.program.displays])
        is_nested = len(self.command.args) < len(traced.words) - 1
        self.has_subcommand = is_nested or any(when[:1].isalpha() for when in reading)


def _is_one_chain(script: Script) -> bool:
    """Simple commands that only `&&` joins, so that the first to fail gives the status."""
    simple = all(len(each.stages) == 1 and not each.stages[0].keyword and not each.background for each in script)
    return bool(script) and simple and all(pipeline.joint == "&&" for pipeline in script[1:])
