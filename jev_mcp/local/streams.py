"""What is known of the data that a command takes in or gives out."""

import re
from collections.abc import Iterable, Sequence
from typing import Literal

from jev_mcp.local.syntax.words import UNKNOWN

# Where some data has been. Each mark pairs one of these with its source, such as a path or a program.
Kind = Literal[
    "secret",  # a credential, in plain view
    "minted",  # a credential that the program has just made
    "digested",  # a credential that a program has taken in, and may have compressed or encoded
    "secret-variable",  # a variable that is named like a credential
    "picked",  # only one value of a credential's source, by this name
    "split",  # lines that are cut into parts at this text
    "environment",  # all the variables
    "file",  # a local file
    "listed",  # the names that fit a glob
    "dump",  # all that a database or the machine holds of something
    "processes",  # a list of what runs, by the name that has narrowed it, if one has
    "rendered",  # settings that a program has filled in for the target that is the source
    "branch",  # the name of the git branch that was checked out
    "download",
    "decoded",  # from base64 or the like
    "shell",  # the output of an interactive shell
    "placeholder",  # it holds a masked credential
]
Marks = frozenset[tuple[Kind, str]]
NO_MARKS: Marks = frozenset()


class Stream:
    """The text, if it is known, is all that the data may hold."""

    __slots__ = ("marks", "text")

    def __init__(self, text: str | None = None, marks: Marks = NO_MARKS) -> None:
        self.text = text
        self.marks = marks


def mark(kind: Kind, source: str) -> Marks:
    return frozenset({(kind, source)})


def marked(marks: Marks, *kinds: Kind) -> str:
    """The source of a mark of one of these kinds, or nothing."""
    return min((source for kind, source in marks if kind in kinds), default="")


def merged(marks: Iterable[Marks]) -> Marks:
    return NO_MARKS.union(*marks)


def digested(marks: Marks) -> Marks:
    return frozenset(("digested" if kind == "secret" else kind, source) for kind, source in marks)


def without_values(marks: Marks) -> Marks:
    """Of credentials, only their names are left."""
    return frozenset(each for each in marks if each[0] not in ("secret", "secret-variable"))


def joined(streams: Sequence[Stream]) -> Stream:
    if len(streams) == 1:
        return streams[0]
    marks = merged(stream.marks for stream in streams)
    if not any(stream.text for stream in streams) and any(stream.text is None for stream in streams):
        return Stream(None, marks)
    return Stream("".join(UNKNOWN + "(...)\n" if stream.text is None else stream.text for stream in streams), marks)


def placeholder_in(text: str) -> str:
    match = re.search(r"\[masked:[a-z0-9-]+#\d+\]", text) if "[masked:" in text else None
    return match[0] if match else ""
