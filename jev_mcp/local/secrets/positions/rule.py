"""The form of a rule that knows a credential by its position, and the pieces that such rules share."""

from typing import NamedTuple

from jev_mcp.local.credential_names import Role

HERE = "()"  # a quoted or bare word starts here
STRING_HERE = r"""(?=["'])()"""
WORD = r"[^\s;&|]{1,200}+ ++"  # an argument to pass over
FIRST_STRING = r"""["'][^\s"']{1,80}["'], ?"""
SAME_COMMAND = r"[^\n;|&]{1,200}?"


class Position(NamedTuple):
    """The cue is literal text, and `rest` is the pattern that follows it. Both are matched in lower case.

    The pattern's group is the credential. With no group, it is the word that the match ends.
    """

    about: str
    role: Role
    cue: str
    rest: str
    examples: tuple[str, ...]
    unlike: tuple[str, ...] = ()
    only_with: str = ""  # rarer text that must be there too, where the cue is common
    not_after: str = ""  # text earlier on the line that makes it something else


def generated(kind: str) -> Role:
    return Role(kind, "randomness")
