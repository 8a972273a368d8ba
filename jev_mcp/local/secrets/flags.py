"""Credentials after a short flag, whose meaning depends on the program."""

from collections.abc import Iterator
from functools import cache
from typing import get_args

from jev_mcp.local.credential_names import PASSWORD, PasswordFlag

from .certainty import judge
from .reading import Value, read_value
from .text import Secret, line_before, regex

_FLAGS = get_args(PasswordFlag)


def find_flagged(text: str) -> Iterator[Secret]:
    # The first test spares a long text a search for each flag, and the second spares a short one the compiling.
    if " -" not in text or (len(text) < 2000 and not any(f" {flag}" in text for flag in _FLAGS)):
        return
    for flag in regex(f" ({'|'.join(_FLAGS)})([ =]?)").finditer(text):
        name, value = flag[1], read_value(text, flag.end())
        if not value or (name.startswith("--") and not flag[2]) or (value.text.startswith("-") and not value.quoted):
            continue
        whole, own = list(judge(PASSWORD, value)), _after_user(value)
        if not (whole or own):  # as in `mkdir -p src/a`, for which no declaration need be loaded
            continue
        words = _words_before(text, flag.start())
        ways = {given for word in words for given in _ways().get((name, word), ())}
        if "after a user" in ways:
            yield from judge(PASSWORD, own) if own else ()
        # Once sshpass has its password, a later -p is the port of ssh.
        elif ("attached" in ways and not flag[2]) or ("apart" in ways and name not in words):
            yield from whole


@cache
def _ways() -> dict[tuple[str, str], list[str]]:
    """How a password is given, by its flag and a word before that."""
    from jev_mcp.local.programs.catalog import GROUPS

    ways: dict[tuple[str, str], list[str]] = {}
    for program in (program for group in GROUPS for program in group()):
        for flag, given, after in program.passwords:
            for word in (after or program.names).replace("|", " ").split():
                ways.setdefault((flag, word), []).append(given)
    return ways


def _words_before(text: str, at: int) -> set[str]:
    """The words of the command so far, across continued lines."""
    line = line_before(text[max(0, at - 300) : at].replace("\\\n", " "), 300)
    for operator in (" && ", "; ", " | "):
        line = line.rpartition(operator)[2]
    for mark in "/\"'(:=":
        line = line.replace(mark, " ")
    return set(line.split())


def _after_user(value: Value) -> Value | None:
    """The password of `user:password`, or the key of `key:`."""
    parts = regex(r"[^:%]*[:%](.+)|(.{20,}):").fullmatch(value.text)
    return parts and Value(parts[parts.lastindex or 0], value.start + parts.start(parts.lastindex or 0), value.quoted)
