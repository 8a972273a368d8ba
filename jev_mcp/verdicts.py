"""The words that both judges speak."""

from collections.abc import Iterable
from typing import Literal, NamedTuple

Verdict = Literal["allow", "ask", "block"]
Basis = Literal["rule", "harmless", "routine", "jev", "unjudged"]
FailureClass = Literal["transient", "environment", "code_bug", "permission", "user_error", "no_failure", "unknown"]

SEVERITY: dict[Verdict, int] = {"allow": 0, "ask": 1, "block": 2}


class Reason(NamedTuple):
    rule: str
    message: str


class Example(NamedTuple):
    """A call that a rule must cover, or must not: a command, or a tool with its arguments."""

    command: str = ""
    tool: str = ""
    arguments: str = "{}"  # as JSON


class Rule(NamedTuple):
    """A team's rule or a user's exception: one `[[gate.rules]]` entry."""

    verdict: Verdict
    command: str = ""  # a parsed command's leading words
    rule: str = ""  # a finding's id
    path: str = ""  # a glob on a finding's path
    message: str = ""
    folder: str = ""  # where a relative `path` starts: the folder of the project's file, or else the call's
    project: str = ""  # the folder in which alone it holds; a relative `path` then starts there
    call: str = ""  # the fingerprint of the one call that it allows
    tool: str = ""  # a kind of tool, or a pattern for its name
    access: Literal["", "read", "write"] = ""  # what is done to the `path`
    match: tuple[Example, ...] = ()
    not_match: tuple[Example, ...] = ()
    source: str = ""  # its file and its place there, for messages


def strictest(verdicts: Iterable[Verdict]) -> Verdict:
    return max(verdicts, key=SEVERITY.__getitem__, default="allow")
