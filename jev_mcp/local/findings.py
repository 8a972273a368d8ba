"""What the local judge is given, and what it answers."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from jev_mcp.verdicts import Rule, Verdict

QUOTE_CHARS = 160


class Finding(NamedTuple):
    rule: str
    verdict: Verdict
    message: str
    command: str = ""
    path: str = ""


class Assessment(NamedTuple):
    findings: tuple[Finding, ...]
    harmless: bool
    excepted: bool = False  # the user's allow rules cover all that is not read-only


class Scene(NamedTuple):
    """Where a call would run. Without `cwd` and `home`, paths are judged by their shape alone."""

    cwd: str = ""
    home: str = ""
    read_file: Callable[[str], str | None] | None = None
    wrappers: tuple[str, ...] = ()
    rules: tuple[Rule, ...] = ()
    guarded: tuple[str, ...] = ()


def leading(words: Iterable[str], chars: int = QUOTE_CHARS) -> list[str]:
    """The first words that fit. None is split, so a credential in one can still be recognised and masked."""
    kept = []
    for word in words:
        chars -= len(word) + 1
        if chars < 0:
            break
        kept.append(word)
    return kept


def quote(*words: str) -> str:
    kept = leading(words)
    return "`" + " ".join(kept if len(kept) == len(words) else [*kept, "..."]) + "`"
